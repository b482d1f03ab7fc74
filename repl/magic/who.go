package magic

import (
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

const maxColumn = 60 // characters

func who(c *call) error {
	rows := [][]string{{"name", "type", "structure", "size", "device"}}
	for _, v := range c.session.Engine().Variables() {
		d := describe(v.Value)
		size := ""
		if d.bytes > 0 {
			size = fault.Bytes(d.bytes)
		}
		rows = append(rows, []string{v.Name, abridge(v.Type), abridge(d.structure), size, d.device})
	}
	if len(rows) == 1 {
		rows = [][]string{{"no variables"}}
	}
	c.printf("%s", table(rows))
	return nil
}

func abridge(text string) string {
	if characters := []rune(printable(text)); len(characters) > maxColumn {
		return string(characters[:maxColumn-1]) + "…"
	}
	return printable(text)
}

// description has zero values for what does not apply or is not known.
type description struct {
	structure, device string
	bytes             int
}

// describe calls none of the user's methods, and shows no text, which might be a password.
func describe(value any) description {
	v := reflect.ValueOf(value)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return description{structure: "nil"}
	}
	var d description
	switch value := value.(type) {
	case *ragged.Tensor:
		_ = ragged.Try(func() { // a zero Tensor has nothing to describe
			d = description{device: value.Device().Name(), structure: (*array.Array)(value).Type(), bytes: (*array.Array)(value).Bytes()}
		})
		return d
	case *ragged.List:
		if list := (*array.List)(value).Contents(); list.Device != nil {
			d.structure = fmt.Sprintf("%s of %v, shape %v", fault.Count(list.Len(), "item"), list.DType, list.Shape)
			d.bytes, d.device = listBytes((*array.List)(value), map[*array.List]bool{}), list.Device.Name()
		}
		return d
	case *ops.RankTable:
		_ = ragged.Try(func() { d.structure = fault.Count(value.Len(), "item") })
		return d
	case *mat.Dense, *mat.VecDense, *mat.SymDense, *mat.TriDense:
		rows, columns := value.(mat.Matrix).Dims()
		return description{structure: fmt.Sprintf("%d × %d", rows, columns), bytes: rows * columns * 8}
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Chan, reflect.String:
		d.structure = fmt.Sprint("length ", v.Len())
	}
	d.bytes, _ = dataBytes(v, 2)
	return d
}

// listBytes counts a list that occurs several times once, as memory does.
func listBytes(list *array.List, seen map[*array.List]bool) (bytes int) {
	if list == nil || seen[list] {
		return 0
	}
	seen[list] = true
	for _, item := range list.Contents().Items {
		if item != nil {
			bytes += item.Bytes()
		}
	}
	for _, inner := range list.Contents().Lists {
		bytes += listBytes(inner, seen)
	}
	return bytes
}

// dataBytes adds up the numbers and text in a value, where they lie no more than depth slices deep.
func dataBytes(v reflect.Value, depth int) (bytes int, known bool) {
	switch {
	case isFlat(v.Type()):
		return int(v.Type().Size()), true
	case v.Kind() == reflect.String:
		return v.Len(), true
	case v.Kind() != reflect.Slice || depth == 0:
		return 0, false
	case isFlat(v.Type().Elem()):
		return v.Len() * int(v.Type().Elem().Size()), true
	}
	for i := range v.Len() {
		n, known := dataBytes(v.Index(i), depth-1)
		if !known {
			return 0, false
		}
		bytes += n
	}
	return bytes, true
}

// isFlat reports whether values of a type hold only booleans and numbers.
func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isFlat(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isFlat(field.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128
}
