package jsoncol

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/decimal"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// appender writes entry i of a column as JSON on one line.
type appender func(text []byte, i int) []byte

// Append writes the entries of a, with a separator between them.
func Append(text []byte, a *array.Array, separator string) []byte {
	return appendRange(text, entries(a, 0), 0, a.Len(), separator)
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

func entries(a *array.Array, depth int) appender {
	value := notNull(a, depth)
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

func notNull(a *array.Array, depth int) appender {
	switch a.Kind() {
	case array.Leaf:
		return decimal.Printer(a.Data())
	case array.Text:
		values := a.Values().([]string)
		return func(text []byte, i int) []byte { return quote(text, values[i]) }
	}
	if depth++; depth > source.MaxDepth {
		panic(source.Errorf("it nests more than %d deep, so it could not be loaded again", source.MaxDepth))
	}
	if a.Kind() == array.Record {
		return records(a, depth)
	}
	span, element := a.Span, entries(a.Child(), depth)
	if a.Kind() == array.Level {
		offsets := device.Download[int](a.Offsets())
		span = func(i int) (int, int) { return offsets[i], offsets[i+1] }
	}
	return func(text []byte, i int) []byte {
		start, end := span(i)
		return append(appendRange(append(text, '['), element, start, end, ","), ']')
	}
}

func records(a *array.Array, depth int) appender {
	keys, fields := make([][]byte, len(a.Names())), make([]appender, len(a.Names()))
	for k, name := range a.Names() {
		if k > 0 {
			keys[k] = []byte{','}
		}
		keys[k], fields[k] = append(quote(keys[k], name), ':'), entries(a.Fields()[k], depth)
	}
	return func(text []byte, i int) []byte {
		text = append(text, '{')
		for k, field := range fields {
			text = field(append(text, keys[k]...), i)
		}
		return append(text, '}')
	}
}

func quote(text []byte, s string) []byte {
	text, err := jsontext.AppendQuote(text, s)
	if err != nil {
		panic(column.Refuse("the string %.40q is not valid UTF-8, which JSON cannot hold", s))
	}
	return text
}
