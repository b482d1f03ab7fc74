package jsoncol

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// appender writes entry i of a column as JSON on one line.
type appender func(text []byte, i int) []byte

// Append writes the entries of a, with a separator between them.
func Append(text []byte, a *array.Array, separator string) ([]byte, error) {
	var w writer
	text = appendRange(text, w.appender(a, 0), 0, a.Len(), separator)
	return text, w.err
}

func appendRange(text []byte, entry appender, start, end int, separator string) []byte {
	for i := start; i < end; i++ {
		if i > start {
			text = append(text, separator...)
		}
		text = entry(text, i)
	}
	return text
}

type writer struct{ err error }

func (w *writer) appender(a *array.Array, depth int) appender {
	value := w.notNull(a, depth)
	if !a.Valid().Present() {
		return value
	}
	valid := device.Download[bool](a.Valid())
	return func(text []byte, i int) []byte {
		if !valid[i] {
			return append(text, "null"...)
		}
		return value(text, i)
	}
}

func (w *writer) notNull(a *array.Array, depth int) appender {
	switch a.Kind() {
	case array.Leaf:
		return numberAppender(a.Data())
	case array.Text:
		values := a.Values().([]string)
		return func(text []byte, i int) []byte { return w.quote(text, values[i]) }
	}
	if depth++; depth > MaxDepth {
		w.err = fmt.Errorf("it nests more than %d deep, so it could not be loaded again", MaxDepth)
	}
	if a.Kind() == array.Record {
		return w.records(a, depth)
	}
	span, element := a.Span, w.appender(a.Child(), depth)
	if a.Kind() == array.Level {
		offsets := device.Download[int](a.Offsets())
		span = func(i int) (int, int) { return offsets[i], offsets[i+1] }
	}
	return func(text []byte, i int) []byte {
		start, end := span(i)
		return append(appendRange(append(text, '['), element, start, end, ","), ']')
	}
}

func (w *writer) records(a *array.Array, depth int) appender {
	keys, fields := make([][]byte, len(a.Names())), make([]appender, len(a.Names()))
	for k, name := range a.Names() {
		if k > 0 {
			keys[k] = []byte{','}
		}
		keys[k], fields[k] = append(w.quote(keys[k], name), ':'), w.appender(a.Fields()[k], depth)
	}
	return func(text []byte, i int) []byte {
		text = append(text, '{')
		for k, field := range fields {
			text = field(append(text, keys[k]...), i)
		}
		return append(text, '}')
	}
}

func (w *writer) quote(text []byte, s string) []byte {
	text, err := jsontext.AppendQuote(text, s)
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("the string %.40q is not valid UTF-8, which JSON cannot hold", s)
	}
	return text
}

func numberAppender(data device.Buffer) appender {
	switch t := data.DType(); {
	case t == dtype.Bool:
		values := device.Download[bool](data)
		return func(text []byte, i int) []byte { return strconv.AppendBool(text, values[i]) }
	case t == dtype.Uint64:
		values := device.Download[uint64](data)
		return func(text []byte, i int) []byte { return strconv.AppendUint(text, values[i], 10) }
	case t.IsInteger():
		values := device.Download[int64](device.Cast(data, dtype.Int64))
		return func(text []byte, i int) []byte { return strconv.AppendInt(text, values[i], 10) }
	}
	values, bits := device.Download[float64](device.Cast(data, dtype.Float64)), max(8*data.DType().Size(), 32)
	return func(text []byte, i int) []byte { return appendFloat(text, values[i], bits) }
}

// appendFloat writes x as Python does, so that it is read back as a float even when it is whole.
func appendFloat(text []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x):
		return append(text, "NaN"...)
	case math.IsInf(x, 1):
		return append(text, "Infinity"...)
	case math.IsInf(x, -1):
		return append(text, "-Infinity"...)
	case x != 0 && (math.Abs(x) < 1e-4 || math.Abs(x) >= 1e16):
		return strconv.AppendFloat(text, x, 'e', -1, bits)
	}
	start := len(text)
	if text = strconv.AppendFloat(text, x, 'f', -1, bits); bytes.IndexByte(text[start:], '.') < 0 {
		text = append(text, ".0"...)
	}
	return text
}
