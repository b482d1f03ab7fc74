package tensorio

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/csvcol"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Option changes how a file is read. One that does not concern the file's format has no effect.
type Option func(*settings)

type settings struct {
	extension string
	columns   []string
	groupings [][]string
	encoding  encoding.Encoding
	maxBytes  int
	csv       csvcol.Options
}

// Format reads a file as if its name ended in extension, such as ".jsonl" or ".csv.gz".
func Format(extension string) Option {
	return func(s *settings) { s.extension = "." + strings.TrimPrefix(extension, ".") }
}

// Columns loads only the named columns of a table, fields of records or arrays of a bundle, in that order.
func Columns(names ...string) Option {
	return func(s *settings) { s.columns = append(s.columns, names...) }
}

// GroupBy makes a sequence of the rows that agree in all the key columns. Groups come in the order of their
// first rows, and rows keep their order and their keys. A second GroupBy adds a level inside the first.
func GroupBy(keys ...string) Option {
	return func(s *settings) {
		if len(keys) == 0 {
			panic(source.Errorf("GroupBy needs the name of a column"))
		}
		s.groupings = append(s.groupings, keys)
	}
}

// Encoding names the encoding of a text file that is not UTF-8 and has no byte-order mark, as a web page
// would: "windows-1252", "latin1", "shift_jis", "utf-16le".
func Encoding(name string) Option {
	return func(s *settings) {
		var err error
		if s.encoding, err = htmlindex.Get(name); err != nil {
			panic(source.Errorf(`the encoding %q is unknown; want a name such as "windows-1252", "shift_jis" or "utf-16le"`, name))
		}
	}
}

// Delimiter sets what separates the cells of a CSV file, or the tokens of plain text, such as ';'.
func Delimiter(delimiter rune) Option {
	return func(s *settings) {
		if delimiter <= 0 || delimiter >= utf8.RuneSelf || strings.ContainsRune("\"\r\n", delimiter) {
			panic(source.Errorf("the delimiter is %q; want an ASCII character other than a quote or a line break", delimiter))
		}
		s.csv.Delimiter = byte(delimiter)
	}
}

// Decimal sets the decimal mark of a CSV file, '.' or ','. The other may then separate thousands.
func Decimal(mark rune) Option {
	return func(s *settings) {
		if mark != '.' && mark != ',' {
			panic(source.Errorf("the decimal mark is %q; want '.' or ','", mark))
		}
		s.csv.Decimal = byte(mark)
	}
}

// Header sets the line of a CSV file, from 1, that names the columns. With 0 there is none, and the columns
// are named column1, column2 and so on.
func Header(line int) Option {
	return func(s *settings) {
		if line < 0 {
			panic(source.Errorf("the header's line is %d; want 1 for the first, or 0 for none", line))
		}
		s.csv.Header = &line
	}
}

// Skip leaves out the rows of a CSV file that start on these lines, from 1, such as units or totals.
func Skip(lines ...int) Option {
	return func(s *settings) { s.csv.Skip = append(s.csv.Skip, lines...) }
}

// Keep loads the rows of a CSV file that start on these lines, from 1, although they look like units, totals or notes.
func Keep(lines ...int) Option {
	return func(s *settings) { s.csv.Keep = append(s.csv.Keep, lines...) }
}

// Strings keeps the named columns of a CSV file as typed, even if they look like numbers.
func Strings(columns ...string) Option {
	return func(s *settings) { s.csv.Strings = append(s.csv.Strings, columns...) }
}

// Missing names words that mean null in every column of a CSV file. Without it, words such as NA are null only
// among numbers and bools.
func Missing(words ...string) Option {
	return func(s *settings) { s.csv.Missing = append(s.csv.Missing, words...) }
}

// Quotes says whether double quotes in a CSV or TSV file enclose cells, or are characters like any other.
func Quotes(enclose bool) Option { return func(s *settings) { s.csv.Quotes = &enclose } }

// MaxBytes sets how much memory a file's contents may take once decompressed. The usual limit is 256 MiB plus
// 100 times the size of the file.
func MaxBytes(n int) Option {
	return func(s *settings) {
		if s.maxBytes = n; n <= 0 {
			panic(source.Errorf("MaxBytes is %d; want a size such as 8<<30", n))
		}
	}
}

func (s settings) text(f *source.File) source.Text {
	// The most, with what is parsed from it, is about what a core's cache holds. A small file is shared out too.
	const least, most, shares = 64 << 10, 512 << 10, 8
	return source.Text{File: f, Encoding: s.encoding, BlockSize: min(max(f.Size()/shares, least), most)}
}

// needed returns the columns that must be read, or nil for all.
func (s settings) needed() []string {
	needed := slices.Clone(s.columns)
	for _, key := range slices.Concat(s.groupings...) {
		if needed != nil && !slices.Contains(needed, key) {
			needed = append(needed, key)
		}
	}
	return needed
}

// arrange applies GroupBy and Columns to what a file holds.
func (s settings) arrange(a *array.Array) *array.Array {
	for _, keys := range s.groupings {
		a = column.GroupBy(a, keys)
	}
	if s.columns == nil {
		return a
	}
	all := a.Elements()
	if all.DType() != dtype.Record {
		panic(source.Errorf("Columns needs a file with columns, but this one holds %s", a.Type()))
	}
	fields := column.Pick(all.Fields(), column.Choose(all.Names(), s.columns))
	if all.Kind() == array.Bundle {
		return column.Bundle(s.columns, fields)
	}
	chosen := column.Record(all.Len(), s.columns, fields).WithValid(all.Valid())
	if all.IsScalar() {
		chosen = chosen.AsScalar()
	}
	return a.WithElements(chosen)
}
