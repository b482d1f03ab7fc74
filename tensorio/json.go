package tensorio

import (
	"errors"
	"io"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/jsoncol"
)

var errBundleAsJSON = errors.New("JSON would load a bundle back as a record; save each of its tensors, which Field gives")

// readJSON returns the file's value. Spark and pandas give JSON Lines this extension too, so several
// values are items.
func readJSON(r io.Reader) (*array.Array, error) {
	values, err := jsoncol.Read(asUTF8(r))
	switch {
	case err != nil:
		return nil, err
	case values.Len() == 0:
		return nil, errors.New("the file holds no JSON value")
	case values.Len() == 1:
		return values.Item(0), nil
	}
	return values, nil
}

func writeJSON(a *array.Array) ([]byte, error) {
	switch {
	case a.Kind() == array.Bundle:
		return nil, errBundleAsJSON
	case a.IsScalar():
		text, err := jsoncol.Append(nil, a, "")
		return append(text, '\n'), err
	}
	text, err := jsoncol.Append([]byte("["), a, ",\n ")
	return append(text, "]\n"...), err
}
