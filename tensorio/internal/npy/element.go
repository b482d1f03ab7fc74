package npy

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// element is a NumPy dtype: its size, and how to make a column of n of them from memory that it may keep.
type element struct {
	size   int
	decode func(f *source.File, content []byte, n int) *array.Array
}

// codes are the names of our dtypes in NumPy, without the byte order.
var codes = [...]string{
	dtype.Bool: "b1", dtype.Int8: "i1", dtype.Int16: "i2", dtype.Int32: "i4", dtype.Int64: "i8",
	dtype.Uint8: "u1", dtype.Uint16: "u2", dtype.Uint32: "u4", dtype.Uint64: "u8",
	dtype.Float16: "f2", dtype.Float32: "f4", dtype.Float64: "f8",
}

func parseElement(descr literal) element {
	if descr.opener == '[' {
		return structure(descr.items)
	}
	code := strings.TrimLeft(descr.text, "<>|=")
	if code == "" {
		panic(errHeader())
	}
	order := strings.TrimSuffix(descr.text, code)
	if t := slices.Index(codes[:], code); t >= 0 {
		return number(dtype.DType(t), order)
	}
	count, err := strconv.ParseUint(code[1:], 10, 31)
	switch {
	case code[0] == 'O':
		panic(source.Errorf("it holds pickled Python objects, which only Python can read; save ragged data as values and offsets in an .npz"))
	case code[0] == 'S' && err == nil, code[0] == 'U' && err == nil:
		return text(int(count), code[0] == 'U', order)
	case code == "c8" || code == "c16":
		part := literal{text: fmt.Sprint(order, "f", count/2)}
		return structure([]literal{{items: []literal{{text: "real"}, part}}, {items: []literal{{text: "imag"}, part}}})
	case strings.HasPrefix(code, "M8["):
		return times(code, column.SinceEpoch, order)
	case strings.HasPrefix(code, "m8["):
		return times(code, column.Duration, order)
	}
	panic(source.Errorf("a tensor cannot hold NumPy's dtype %.40q; convert it with astype", descr.text))
}

func number(t dtype.DType, order string) element {
	return element{t.Size(), func(_ *source.File, content []byte, _ int) *array.Array {
		for at := 0; order == ">" && at < len(content); at += t.Size() {
			slices.Reverse(content[at : at+t.Size()])
		}
		return column.Leaf(column.Adopt(t, content))
	}}
}

// text reads strings of bytes or of UTF-32, which are padded with zeros.
func text(length int, wide bool, order string) element {
	size, byteOrder := length, binary.ByteOrder(binary.LittleEndian)
	if wide {
		size *= 4
	}
	if order == ">" {
		byteOrder = binary.BigEndian
	}
	return element{size, func(f *source.File, content []byte, n int) *array.Array {
		f.Spend(n, dtype.Int64.Size())
		var out column.Strings
		var narrow []byte
		for i := range n {
			value := content[i*size:][:size]
			if wide {
				for narrow = narrow[:0]; len(value) > 0; value = value[4:] {
					r := rune(byteOrder.Uint32(value))
					if !utf8.ValidRune(r) {
						panic(source.Errorf("string %d holds %#x, which is no character", i, uint32(r)))
					}
					narrow = utf8.AppendRune(narrow, r)
				}
				value = narrow
			}
			out.Add(bytes.TrimRight(value, "\x00"))
		}
		return out.Array()
	}}
}

func times(code, since, order string) element {
	unit, counts := strings.TrimSuffix(code[len("M8["):], "]"), number(dtype.Int64, order)
	unit = cmp.Or(map[string]string{"Y": "years", "M": "months", "W": "weeks", "D": "days", "h": "hours", "m": "minutes"}[unit], unit)
	return element{counts.size, func(f *source.File, content []byte, n int) *array.Array {
		a := counts.decode(f, content, n)
		const notATime = math.MinInt64
		if valid := device.Map(device.Less, column.Adopt(dtype.Int64, []int{notATime}), a.Data()); !device.All(valid) {
			a = a.WithValid(valid)
		}
		return column.Timed(a, unit, since)
	}}
}

// structure reads records from a list of (name, dtype) and (name, dtype, shape).
func structure(members []literal) element {
	type field struct {
		element
		at    int
		shape []int
	}
	var (
		names  []string
		fields []field
		size   int
	)
	for _, member := range members {
		if len(member.items) < 2 {
			panic(errHeader())
		}
		name, descr := member.items[0], member.items[1]
		if gap, found := strings.CutPrefix(descr.text, "|V"); found && name.text == "" {
			size += parseElement(literal{text: "S" + gap}).size
			continue
		}
		if len(name.items) == 2 { // a title, and then the name
			name = name.items[1]
		}
		next := field{element: parseElement(descr), at: size}
		if len(member.items) > 2 {
			next.shape = member.items[2].shape()
		}
		names, fields = append(names, name.text), append(fields, next)
		size += column.Count(append([]int{next.size}, next.shape...))
	}
	return element{size, func(f *source.File, content []byte, n int) *array.Array {
		columns := make([]*array.Array, len(fields))
		for k, field := range fields {
			shape := append([]int{n}, field.shape...)
			own := column.View[byte](f.Alloc(dtype.Uint8, column.Count(shape)*field.size))
			column.Unstride(own, content, field.at, column.Count(field.shape)*field.size, size)
			columns[k] = array.NewDense(field.decode(f, own, column.Count(shape)), shape)
		}
		return column.Record(n, names, columns)
	}}
}
