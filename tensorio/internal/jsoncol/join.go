package jsoncol

import (
	"fmt"

	"slices"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Objects that are really maps, each with keys of its own, would need memory that grows with the square
// of the file. So a file may have only so many keys at one place, and so many missing values for its size.
const (
	MaxFields     = 10_000
	freeNulls     = 1 << 24
	nullsEachByte = 8
)

// part is a block's share of a column of the file.
type part struct {
	*column     // nil if the block has nothing there
	entries int // the column's own, and the nulls that it lacks at its end
}

type joiner struct{ nullsLeft int }

// join makes one array of the blocks of a file of size bytes.
func join(roots []*column, size int) (*array.Array, error) {
	parts := make([]part, len(roots))
	for i, root := range roots {
		parts[i] = part{root, root.count}
	}
	j := joiner{nullsLeft: freeNulls + nullsEachByte*size}
	return j.join(parts, 0)
}

// join makes a column, of whose nulls some number are excused by lying in null records.
func (j *joiner) join(parts []part, excused int) (*array.Array, error) {
	first := &column{}
	entries, nulls := 0, 0
	for i, p := range parts {
		if p.column == nil {
			parts[i].column = &column{}
		}
		c := parts[i].column
		c.padTo(p.entries)
		entries += p.entries
		for _, g := range c.gaps {
			nulls += g.count
		}
		switch {
		case first.kind == unknown:
			first = c
		case c.kind != unknown && c.kind != first.kind:
			return nil, &Error{Line: c.line, Reason: first.mixed(c.kind)}
		}
	}
	if j.nullsLeft -= nulls; j.nullsLeft < 0 {
		return nil, &Error{Line: max(first.line, 1), Reason: "the objects share too few keys to make records: nearly every value would be null; " + asPairs}
	}

	a, err := j.values(first, parts, entries, nulls)
	if err != nil || nulls == excused {
		return a, err
	}
	valid := slices.Repeat([]bool{true}, entries)
	rest := valid
	for _, p := range parts {
		for _, g := range p.gaps {
			clear(rest[g.at : g.at+g.count])
		}
		rest = rest[p.entries:]
	}
	return a.WithValid(adopt(dtype.Bool, valid)), nil
}

const asPairs = `write a map as an array of {"key": …, "value": …}`

func (j *joiner) values(first *column, parts []part, entries, nulls int) (*array.Array, error) {
	switch first.kind {
	case record:
		return j.records(first, parts, entries, nulls)
	case boolean:
		return array.NewLeaf(device.Cast(adopt(dtype.Int64, spread(parts, entries, 0)), dtype.Bool)), nil
	case text:
		pieces := make([][]byte, len(parts))
		for i, p := range parts {
			pieces[i], p.bytes = p.bytes, nil
		}
		return array.NewText(offsets(parts, entries), adopt(dtype.Uint8, slices.Concat(pieces...))), nil
	case list:
		inner := make([]part, len(parts))
		for i, p := range parts {
			if p.elements != nil {
				inner[i] = part{p.elements, p.elements.count}
			}
		}
		elements, err := j.join(inner, 0)
		if err != nil {
			return nil, err
		}
		return array.NewLevel(offsets(parts, entries), elements), nil
	}
	t, err := unifyNumbers(first, parts)
	return array.NewLeaf(adopt(t, spread(parts, entries, 0))), err
}

func (j *joiner) records(first *column, parts []part, entries, nulls int) (*array.Array, error) {
	var names []string
	seen := map[string]bool{}
	for _, p := range parts {
		for _, field := range p.fields {
			if !seen[field.name] {
				seen[field.name], names = true, append(names, field.name)
			}
			if len(names) > MaxFields {
				return nil, &Error{Line: first.line, Reason: fmt.Sprintf("%s has more than %d different keys; %s", first.subject(), MaxFields, asPairs)}
			}
		}
	}
	fields := make([]*array.Array, len(names))
	for k, name := range names {
		inner := make([]part, len(parts))
		for i, p := range parts {
			inner[i] = part{p.named(name), p.entries}
		}
		var err error
		if fields[k], err = j.join(inner, nulls); err != nil {
			return nil, err
		}
	}
	return array.NewRecord(cpu.Device, entries, names, fields), nil
}

// unifyNumbers returns the dtype that holds the numbers of every part, and converts them to it.
func unifyNumbers(first *column, parts []part) (dtype.DType, error) {
	var all numbers
	for _, p := range parts {
		all |= p.numbers
	}
	switch {
	case first.kind == unknown || all.areFloats():
	case all&aboveInt64 != 0:
		return dtype.Uint64, nil
	default:
		return dtype.Int64, nil
	}
	for _, p := range parts {
		if p.inexact != nil {
			return dtype.Float64, &Error{Line: p.inexact.line, Reason: fmt.Sprintf(
				"%s needs float64 to hold all its numbers, which would change the integer %.40s; "+
					"write it in double quotes to keep it, or with .0 to round it", p.subject(), p.inexact.text)}
		}
		p.widen(all)
	}
	return dtype.Float64, nil
}

// spread returns the words of all parts after some leading zeros, with a zero for each null.
func spread(parts []part, entries, leading int) []uint64 {
	words := make([]uint64, leading+entries)
	rest := words[leading:]
	for _, p := range parts {
		at := 0
		for _, g := range p.gaps {
			p.words = p.words[copy(rest[at:g.at], p.words):]
			at = g.at + g.count
		}
		copy(rest[at:p.entries], p.words)
		rest, p.words = rest[p.entries:], nil
	}
	return words
}

// offsets returns the running sum of the parts' lengths.
func offsets(parts []part, entries int) device.Buffer {
	sums := spread(parts, entries, 1)
	for i := range entries {
		sums[i+1] += sums[i]
	}
	return adopt(dtype.Int64, sums)
}

// adopt makes a buffer of memory that nothing else refers to, without copying it.
func adopt[T bool | byte | uint64](t dtype.DType, values []T) device.Buffer {
	return device.NewBuffer(cpu.Device, t, len(values), unsafe.Pointer(unsafe.SliceData(values)))
}
