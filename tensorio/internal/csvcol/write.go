package csvcol

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/decimal"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Write returns flat records as a table with a header.
func Write(a *array.Array, delimiter byte) (text []byte) {
	nested := func(field *array.Array) bool { return field.Kind() != array.Leaf && field.Kind() != array.Text }
	if a.Kind() != array.Record || a.IsScalar() || !device.All(a.Valid()) || len(a.Fields()) == 0 || slices.ContainsFunc(a.Fields(), nested) {
		panic(column.Refuse("a table holds records of numbers, bools and strings, as ragged.Record makes, and not %s", a.Type()))
	}
	plainNames := !slices.ContainsFunc(a.Names(), func(name string) bool {
		return strings.IndexAny(name, "0123456789+-−.,#") == 0 || isNumber(name)
	})
	printers, valid := make([]func([]byte, int) []byte, len(a.Fields())), make([][]bool, len(a.Fields()))
	for k, field := range a.Fields() {
		if a.Names()[k] == "" {
			panic(column.Refuse("a table's columns need names"))
		}
		text = append(appendString(text, []byte(a.Names()[k]), !plainNames), delimiter)
		if valid[k] = column.View[bool](field.Valid()); field.Kind() == array.Leaf {
			printers[k] = decimal.Printer(field.Data())
		} else {
			at := column.StringAt(field)
			printers[k] = func(text []byte, i int) []byte {
				return appendString(text, at(i), len(printers) == 1 && bytes.IndexByte(at(i), ' ') >= 0)
			}
		}
	}
	text[len(text)-1] = '\n'

	// A row of empty cells counts as a blank line, so one of only nulls spells one of them out.
	spelled := slices.IndexFunc(a.Fields(), func(field *array.Array) bool { return field.Kind() == array.Leaf })
	for i := range a.Len() {
		start := len(text)
		for k, printer := range printers {
			if valid[k] == nil || valid[k][i] {
				text = printer(text, i)
			}
			text = append(text, delimiter)
		}
		if len(text)-start == len(printers) {
			if spelled < 0 {
				panic(column.Refuse("row %d has only null strings, so it would be a blank line", i))
			}
			text = slices.Insert(text, start+spelled, 'N', 'A')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

// needsGuard reports whether a spreadsheet would run text as a formula, or would once its apostrophes were gone.
func needsGuard(text []byte) bool {
	text = bytes.TrimLeft(text, "' ")
	return len(text) > 0 && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0
}

// appendString quotes a string that holds any usual delimiter, since a spreadsheet may split at another than ours.
func appendString(text, s []byte, quote bool) []byte {
	if !source.IsText(s) {
		panic(column.Refuse("the string %.40q is not text", s))
	}
	guard := needsGuard(s)
	if !quote && !guard && len(s) > 0 && len(trim(s)) == len(s) && !bytes.ContainsAny(s, "\",;|\t\r\n") {
		return append(text, s...)
	}
	if text = append(text, '"'); guard {
		text = append(text, '\'')
	}
	return append(append(text, bytes.ReplaceAll(s, []byte(`"`), []byte(`""`))...), '"')
}
