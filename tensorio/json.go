package tensorio

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/jsoncol"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// readJSON returns the file's value. Spark and pandas give JSON Lines this extension too, so several
// values are items.
func readJSON(f *source.File, s settings) *array.Array {
	values := jsoncol.Read(s.text(f))
	switch values.Len() {
	case 0:
		panic(source.Errorf("the file holds no JSON value"))
	case 1:
		return values.Item(0)
	}
	return values
}

func readJSONLines(f *source.File, s settings) *array.Array { return jsoncol.ReadLines(s.text(f)) }

func refuseBundleAsJSON(a *array.Array) {
	if a.Kind() == array.Bundle {
		panic(column.Refuse("JSON would load a bundle back as a record"))
	}
}

func writeJSON(a *array.Array) []byte {
	if refuseBundleAsJSON(a); a.IsScalar() {
		return append(jsoncol.Append(nil, a, ""), '\n')
	}
	return append(jsoncol.Append([]byte("["), a, ",\n "), "]\n"...)
}

func writeJSONLines(a *array.Array) []byte {
	if refuseBundleAsJSON(a); a.IsScalar() {
		panic(source.Errorf("JSON Lines holds an item a line, and a scalar has no items; a .json file can hold it"))
	}
	if a.Len() == 0 {
		return nil
	}
	return append(jsoncol.Append(nil, a, "\n"), '\n')
}
