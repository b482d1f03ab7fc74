package listing

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Value is something that can be written on one line. The zero Value is an unset item of a list.
type Value struct {
	column *array.Array // with index, an entry; or else a bundle
	index  int
	list   *array.List
}

// Entry returns entry i of a column.
func Entry(column *array.Array, i int) Value { return Value{column: column, index: i} }

func wholeTensor(a *array.Array) Value {
	if a == nil || a.Kind() == array.Bundle {
		return Value{column: a}
	}
	return Entry(a.AsEntry(), 0)
}

func isSequence(a *array.Array) bool { return a.Kind() == array.Level || a.Kind() == array.Axis }

// span returns where sequence i starts, and its length.
func span(a *array.Array, i int) (start, length int) {
	start, end := a.Span(i)
	return start, end - start
}

func (v Value) isNested() bool {
	return v.list != nil || v.column != nil && !v.column.IsNull(v.index) && v.column.Kind() != array.Leaf && v.column.Kind() != array.Text
}

// single writes a value that is not nested. Only a string can be cut.
func (v Value) single(digits Digits, width int) (line styled.Line, whole bool) {
	switch {
	case v.column == nil:
		return styled.Absent.Of("unset"), true
	case v.column.IsNull(v.index):
		return null(), true
	case v.column.Kind() == array.Leaf:
		return digits.number(element(v.column, v.index)), true
	}
	start, size := span(v.column, v.index)
	return styled.Quote(size, width, func(n int) string {
		return string(device.Download[byte](v.column.Child().Data().Slice(start, start+n)))
	})
}

// element returns entry i of a leaf. It widens a 16-bit float here, which spares the device a cast.
func element(leaf *array.Array, i int) any {
	if t := leaf.DType(); t.IsFloat() && t.Size() == 2 {
		return dtype.Widen(t, device.Get[uint16](leaf.Data(), i))
	}
	return leaf.Element(i)
}

func null() styled.Line  { return styled.Absent.Of("null") }
func empty() styled.Line { return styled.Absent.Of("∅") }

// parts is the elements of a sequence or a list, or the fields of a record or a bundle.
type parts struct {
	nameless                  bool // fields are written without their names
	count                     int
	opener, separator, closer string
	names                     []string
	at                        func(k int) Value
}

func (v Value) parts() parts {
	if v.list != nil {
		c := v.list.Contents()
		return parts{count: c.Len(), opener: "list[", separator: " ", closer: "]", at: func(k int) Value {
			if c.Lists != nil {
				return Value{list: c.Lists[k]}
			}
			return wholeTensor(c.Items[k].Paged())
		}}
	}
	a := v.column
	if isSequence(a) {
		start, length := span(a, v.index)
		return parts{count: length, opener: "[", separator: " ", closer: "]", at: func(k int) Value { return Entry(a.Child(), start+k) }}
	}
	return parts{count: len(a.Names()), opener: "{", separator: ", ", closer: "}", names: a.Names(), at: func(k int) Value {
		if a.Kind() == array.Bundle {
			return wholeTensor(a.Fields()[k])
		}
		return Entry(a.Fields()[k], v.index)
	}}
}

// Digits is how many significant digits of a float to print. Whole numbers are never rounded.
type Digits int

// The precisions in use.
const (
	Brief Digits = 4
	Usual Digits = 8
	Exact Digits = 17
)

// number writes a Go number or bool. A float takes the shortest text that identifies it in its type,
// unless that has too many digits.
func (d Digits) number(element any) styled.Line {
	v := reflect.ValueOf(element)
	if !v.CanFloat() {
		return styled.Plain.Of(fmt.Sprint(element))
	}
	x := v.Float()
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return styled.Absent.Of(fmt.Sprint(x))
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return styled.Plain.Of(strconv.FormatFloat(x, 'f', 0, 64))
	}
	text := strconv.FormatFloat(x, 'g', -1, v.Type().Bits())
	if len(text) > int(d) {
		if rounded := strconv.FormatFloat(x, 'g', int(d), 64); len(rounded) < len(text) {
			text = rounded
		}
	}
	return styled.Plain.Of(text)
}

// numberCell returns a Go number or bool, with its value as its heat.
func numberCell(element any) Cell {
	cell := Cell{Text: Usual.number(element), Right: true}
	switch v := reflect.ValueOf(element); {
	case v.CanFloat():
		cell.Heat = v.Float()
	case v.CanInt():
		cell.Heat = float64(v.Int())
	case v.CanUint():
		cell.Heat = float64(v.Uint())
	case v.Bool():
		cell.Heat = 1
	}
	return cell
}
