package jsoncol

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Objects that are really maps, each with keys of its own, would need memory that grows with the square
// of the file. So a file may have only so many keys at one place, and so many missing values for its size.
const (
	maxFields     = 10_000
	freeNulls     = 1 << 24
	nullsEachByte = 8
)

// part is a block's share of a column of the file.
type part struct {
	*node       // nil if the block has nothing there
	entries int // the column's own, and the nulls that it lacks at its end
}

type joiner struct{ nullsLeft int }

// join makes one array of the blocks of a file of size bytes.
func join(roots []*node, size int) *array.Array {
	parts := make([]part, len(roots))
	for i, root := range roots {
		parts[i] = part{root, root.count}
	}
	j := joiner{nullsLeft: freeNulls + nullsEachByte*size}
	return j.join(parts, 0)
}

// join makes a column, of whose nulls some number are excused by lying in null records.
func (j *joiner) join(parts []part, excused int) *array.Array {
	first := &node{}
	entries, nulls := 0, 0
	for i, p := range parts {
		if p.node == nil {
			parts[i].node = &node{}
		}
		c := parts[i].node
		c.padTo(p.entries)
		entries += p.entries
		for _, g := range c.gaps {
			nulls += g.count
		}
		switch {
		case first.kind == unknown:
			first = c
		case c.kind != unknown && c.kind != first.kind:
			panic(source.OnLine(c.line, "%s", first.mixed(c.kind)))
		}
	}
	if j.nullsLeft -= nulls; j.nullsLeft < 0 {
		panic(source.OnLine(max(first.line, 1), "the objects share too few keys to make records: nearly every value would be null; %s", asPairs))
	}

	a := j.values(first, parts, entries, nulls)
	if nulls == excused {
		return a
	}
	valid := slices.Repeat([]bool{true}, entries)
	rest := valid
	for _, p := range parts {
		for _, g := range p.gaps {
			clear(rest[g.at : g.at+g.count])
		}
		rest = rest[p.entries:]
	}
	return a.WithValid(column.Adopt(dtype.Bool, valid))
}

const asPairs = `write a map as an array of {"key": …, "value": …}`

func (j *joiner) values(first *node, parts []part, entries, nulls int) *array.Array {
	switch first.kind {
	case record:
		return j.records(first, parts, entries, nulls)
	case boolean:
		return array.NewLeaf(device.Cast(spread(dtype.Int64, parts, entries), dtype.Bool))
	case text:
		pieces := make([]device.Buffer, len(parts))
		for i, p := range parts {
			pieces[i], p.bytes = column.Adopt(dtype.Uint8, p.bytes), nil
		}
		return array.NewText(offsets(parts, entries), device.Join(pieces...))
	case list:
		inner := make([]part, len(parts))
		for i, p := range parts {
			if p.elements != nil {
				inner[i] = part{p.elements, p.elements.count}
			}
		}
		return array.NewLevel(offsets(parts, entries), j.join(inner, 0))
	}
	return array.NewLeaf(spread(unifyNumbers(first, parts), parts, entries))
}

func (j *joiner) records(first *node, parts []part, entries, nulls int) *array.Array {
	var names []string
	seen := map[string]bool{}
	for _, p := range parts {
		for _, field := range p.fields {
			if !seen[field.name] {
				seen[field.name], names = true, append(names, field.name)
			}
			if len(names) > maxFields {
				panic(source.OnLine(first.line, "%s has more than %d different keys; %s", first.subject(), maxFields, asPairs))
			}
		}
	}
	fields := make([]*array.Array, len(names))
	for k, name := range names {
		inner := make([]part, len(parts))
		for i, p := range parts {
			inner[i] = part{p.named(name), p.entries}
		}
		fields[k] = j.join(inner, nulls)
	}
	return array.NewRecord(cpu.Device, entries, names, fields)
}

// unifyNumbers returns the dtype that holds the numbers of every part, and converts them to it.
func unifyNumbers(first *node, parts []part) dtype.DType {
	var all numbers
	for _, p := range parts {
		all |= p.numbers
	}
	switch {
	case first.kind == unknown || all.areFloats():
	case all&aboveInt64 != 0:
		return dtype.Uint64
	default:
		return dtype.Int64
	}
	for _, p := range parts {
		if p.inexact != nil {
			panic(source.OnLine(p.inexact.line,
				"%s needs float64 to hold all its numbers, which would change the integer %.40s; "+
					"write it in double quotes to keep it, or with .0 to round it", p.subject(), p.inexact.text))
		}
		p.widen(all)
	}
	return dtype.Float64
}

// spread returns the words of all parts, with a zero for each null.
func spread(t dtype.DType, parts []part, entries int) device.Buffer {
	words := cpu.Device.Alloc(t, entries)
	rest, shares := column.View[uint64](words), make([][]uint64, len(parts))
	for i, p := range parts {
		shares[i], rest = rest[:p.entries], rest[p.entries:]
	}
	source.Each(len(parts), func(i int) {
		p, share, at := parts[i], shares[i], 0
		for _, g := range p.gaps {
			p.words = p.words[copy(share[at:g.at], p.words):]
			at = g.at + g.count
			clear(share[g.at:at])
		}
		copy(share[at:], p.words)
		p.words = nil
	})
	return words
}

// offsets returns the running sum of the parts' lengths.
func offsets(parts []part, entries int) device.Buffer {
	return device.Scan(spread(dtype.Int64, parts, entries))
}
