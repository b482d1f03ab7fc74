package tensorio

import (
	"bytes"
	"iter"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// readTokens returns a sequence of strings for each line that is not blank.
func readTokens(f *source.File, s settings) *array.Array {
	split := bytes.FieldsSeq
	if s.csv.Delimiter != 0 {
		split = func(line []byte) iter.Seq[[]byte] { return bytes.SplitSeq(line, []byte{s.csv.Delimiter}) }
	}
	return column.Join(source.Parse(s.text(f), source.WholeLines, func(b source.Block) *array.Array {
		var tokens column.Strings
		offsets := []int{0}
		for line := range bytes.FieldsFuncSeq(b.Text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			for token := range split(line) {
				tokens.Add(token)
			}
			offsets = append(offsets, tokens.Len())
		}
		return array.NewLevel(column.Adopt(dtype.Int64, offsets), tokens.Array())
	}))
}

func writeTokens(a *array.Array) (text []byte) {
	if a.Levels() != 1 || a.Child().Kind() != array.Text || a.HasNulls() {
		panic(column.Refuse("plain text holds sequences of strings without nulls, and not %s", a.Type()))
	}
	at := column.StringAt(a.Child())
	for i := range a.Len() {
		lo, hi := a.Span(i)
		if lo == hi {
			panic(column.Refuse("item %d is empty, and a blank line is skipped when it is loaded", i))
		}
		for k := lo; k < hi; k++ {
			token := at(k)
			if words := bytes.Fields(token); len(words) != 1 || len(words[0]) != len(token) || !source.IsText(token) {
				panic(column.Refuse("item %d holds %.40q, which would not load as one token", i, token))
			}
			text = append(append(text, token...), ' ')
		}
		text[len(text)-1] = '\n'
	}
	return text
}
