package tensorio

import (
	"errors"
	"io"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/jsoncol"
)

func readJSONLines(r io.Reader) (*array.Array, error) { return jsoncol.ReadLines(asUTF8(r)) }

func writeJSONLines(a *array.Array) ([]byte, error) {
	switch {
	case a.Kind() == array.Bundle:
		return nil, errBundleAsJSON
	case a.IsScalar():
		return nil, errors.New("JSON Lines holds an item a line, and a scalar has no items; a .json file can hold it")
	}
	text, err := jsoncol.Append(nil, a, "\n")
	if a.Len() > 0 {
		text = append(text, '\n')
	}
	return text, err
}
