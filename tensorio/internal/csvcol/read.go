// Package csvcol turns CSV and TSV into columns and back.
//
// Blocks are parsed at once, and each reads each of its columns in the first way that fits it, noting which
// others would. That settles one reading for the whole file. The few parts that were read otherwise are then read
// again, so the text never has to stay in memory. The scanner is our own because encoding/csv cannot be
// shared among cores, and does not say which cells were quoted.
package csvcol

import (
	"slices"
	"sync"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Options settle what a file leaves open. Their zero values leave it to the file.
type Options struct {
	Delimiter, Decimal byte
	Header             *int // its line, or 0 for none
	Quotes             *bool
	Strings, Missing   []string
	Skip, Keep         []int // lines on which rows start that are not data, and that are
}

// block is what a piece of the file holds.
type block struct {
	parts    []*part
	lastRows []lastRow
}

var spareCells = sync.Pool{New: func() any { return new([]cell) }}

// Read returns the wanted columns, or all if that is nil, as records.
func Read(t source.Text, usualDelimiter byte, o Options, wanted []string) *array.Array {
	l := findLayout(t, usualDelimiter, o)
	chosen := column.Choose(l.names, wanted)
	allowed := make([]reading, len(l.names))
	for _, k := range chosen {
		allowed[k] = anyReading &^ map[byte]reading{'.': withComma, ',': withPoint}[o.Decimal]
	}
	for _, k := range column.Choose(l.names, append([]string{}, o.Strings...)) {
		allowed[k] = asStrings
	}

	l.checkStart(allowed, o)

	var arena column.Arena
	// parse reads the parts that a block lacks.
	parse := func(b source.Block, parts []*part) block {
		if !slices.Contains(parts, nil) {
			return block{}
		}
		spare := spareCells.Get().(*[]cell)
		defer spareCells.Put(spare)
		s := &scanner{dialect: l.dialect, Block: b, cells: (*spare)[:0]}
		if b.Index == 0 {
			s.at = l.body
		}
		s.table(len(l.names), o.Skip)
		for i, k := range chosen {
			if parts[i] == nil {
				parts[i] = (&cells{s, k, len(l.names), l.names[k], o.Missing, &arena}).read(allowed[k])
			}
		}
		*spare = s.cells
		return block{parts, s.lastRows(len(l.names))}
	}
	t.BlockSize = max(t.BlockSize, l.body+2, bytesPerColumn*len(l.names))
	var blocks [][]*part
	var lastRows []lastRow
	for _, b := range source.Parse(t, l.wholeRows, func(b source.Block) block { return parse(b, make([]*part, len(chosen))) }) {
		blocks, lastRows = append(blocks, b.parts), append(lastRows, b.lastRows...)
	}

	names := column.Pick(l.names, chosen)
	for i, name := range names {
		checkPlaceholders(columnOf(blocks, i), name, o.Keep)
	}
	readings := settle(blocks, names, l.delimiter, o.Decimal != 0)
	const mostPasses = 3 // the others are for the decimal mark, and for numbers that turn out to be strings
	for pass := 2; dropStale(blocks, readings); pass++ {
		for i, k := range chosen {
			allowed[k] = readings[i]
		}
		again := source.Parse(t, l.wholeRows, func(b source.Block) block {
			if b.Index >= len(blocks) {
				return block{}
			}
			return parse(b, blocks[b.Index])
		})
		if len(again) != len(blocks) || pass > mostPasses {
			panic(source.Errorf("the file changed while it was being read"))
		}
	}
	table := assemble(blocks, names, readings, l.spare && wanted == nil)
	l.checkEnd(lastRows, table, o.Keep)
	return table
}

// bytesPerColumn makes the blocks of a wide table large enough that their parts are worth their upkeep.
const bytesPerColumn = 512

// assemble joins the blocks. With a spare last column, it leaves that out if it is empty.
func assemble(blocks [][]*part, names []string, readings []reading, spare bool) *array.Array {
	last := len(names) - 1
	if spare && !slices.ContainsFunc(blocks, func(parts []*part) bool { return parts[last].holds != anyReading }) {
		names = names[:last]
	}
	fields := make([]*array.Array, len(names))
	source.Each(len(names), func(i int) {
		fields[i] = join(columnOf(blocks, i), readings[i])
	})
	return column.Record(fields[0].Len(), names, fields)
}

func join(parts []*part, r reading) *array.Array {
	t := map[reading]dtype.DType{asBools: dtype.Bool, asStrings: dtype.String}[r]
	if t == dtype.Invalid {
		t = numberType(parts)
	}
	pieces := make([]*array.Array, len(parts))
	for b, p := range parts {
		switch pieces[b] = p.values; {
		case t.IsNumber():
			pieces[b] = array.NewLeaf(column.Adopt(t, p.words))
		case p.values == nil: // it holds only nulls
			pieces[b] = array.Empty(cpu.Device, t).Zeros(p.rows)
		}
		if p.valid != nil {
			pieces[b] = pieces[b].WithValid(column.Adopt(dtype.Bool, p.valid))
		}
	}
	return column.Join(pieces)
}

// numberType converts the parts to the dtype that holds all their numbers. That is String if none does.
func numberType(parts []*part) dtype.DType {
	some := func(test func(p *part) bool) bool { return slices.ContainsFunc(parts, test) }
	switch exceeds := some(func(p *part) bool { return p.exceeds }); {
	case some(func(p *part) bool { return p.floats }):
	case !some(func(p *part) bool { return p.holds&asBools == 0 }): // there are only nulls
	case exceeds && some(func(p *part) bool { return p.negative }):
		return dtype.String
	case exceeds:
		return dtype.Uint64
	default:
		return dtype.Int64
	}
	for _, p := range parts {
		if !p.floats {
			p.toFloats(len(p.words))
		}
		if p.inexact {
			return dtype.String
		}
	}
	return dtype.Float64
}
