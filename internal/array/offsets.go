package array

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Grouping is a user's attempt to group entries into sequences.
type Grouping struct {
	Op    fault.Op
	Name  string // of the offsets or lengths
	Count int    // entries to group
	Noun  string // what they are: "row"
}

// CheckOffsets returns offsets if they are right, and else says what is wrong and how they may have come about.
func (g Grouping) CheckOffsets(offsets device.Buffer) device.Buffer {
	if n := offsets.Len(); n > 0 && offsets.Int(0) == 0 && offsets.Int(n-1) == g.Count && device.NeverDecrease(offsets) {
		return offsets
	}
	values := device.Download[int](offsets)
	for first := range g.Faults(values) {
		panic(g.Op.Errorf("%s %s", g.Name, strings.TrimSuffix(g.Describe(values, first)+"; "+g.Hint(values), "; ")))
	}
	return offsets
}

// OffsetFault is a rule that the offset at a position breaks.
type OffsetFault struct {
	Position int
	rule     offsetRule
}

type offsetRule uint8

const (
	someOffsets offsetRule = iota
	startAtZero
	neverDecrease
	endAtCount
)

// Faults yields all that is wrong with offsets, in the order of their positions.
func (g Grouping) Faults(offsets []int) iter.Seq[OffsetFault] {
	return func(yield func(OffsetFault) bool) {
		if len(offsets) == 0 {
			yield(OffsetFault{0, someOffsets})
			return
		}
		for i, offset := range offsets {
			if i == 0 && offset != 0 && !yield(OffsetFault{i, startAtZero}) ||
				i > 0 && offset < offsets[i-1] && !yield(OffsetFault{i, neverDecrease}) ||
				i == len(offsets)-1 && offset != g.Count && !yield(OffsetFault{i, endAtCount}) {
				return
			}
		}
	}
}

// Describe says what a fault is, in words that follow the name of the offsets.
func (g Grouping) Describe(offsets []int, f OffsetFault) string {
	switch i := f.Position; f.rule {
	case someOffsets:
		return "are empty; even no sequences have the offsets [0]"
	case startAtZero:
		return fmt.Sprintf("must start at 0, got %d", offsets[i])
	case neverDecrease:
		return fmt.Sprintf("must never decrease, but position %d is %d, after %d", i, offsets[i], offsets[i-1])
	default:
		return fmt.Sprintf("must end at the %s that they group, but position %d, the last, is %d", g.entries(), i, offsets[i])
	}
}

// Hint says how faulty offsets may have come about, if they point to a cause.
func (g Grouping) Hint(offsets []int) string {
	if len(offsets) == 0 {
		return ""
	}
	first, last, sorted := offsets[0], offsets[len(offsets)-1], slices.IsSorted(offsets)
	switch {
	case slices.Min(offsets) >= 0 && total(offsets) == g.Count:
		return fmt.Sprintf("%s sums to the %s: did you mean FromLengths?", fault.Ints(offsets), g.entries())
	case sorted && first != 0 && last-first == g.Count:
		return fmt.Sprintf("they span the %s, so subtract %d from each", g.entries(), first)
	case sorted && first > 0 && last == g.Count:
		return "if these are where the sequences end, put a 0 first"
	case sorted && first == 0 && last < g.Count:
		return fmt.Sprintf("if these are where the sequences start, put %d last", g.Count)
	}
	return ""
}

// CheckLengths returns the offsets of lengths if they are right, and else says what is wrong.
func (g Grouping) CheckLengths(lengths device.Buffer) device.Buffer {
	least, greatest := device.Extent(lengths, device.Buffer{})
	if offsets := device.Scan(lengths); least >= 0 && greatest <= g.Count && offsets.Int(lengths.Len()) == g.Count {
		return offsets
	}
	values := device.Download[int](lengths)
	if least < 0 {
		panic(g.Op.Errorf("%s must not be negative, but position %d is %d", g.Name, slices.Index(values, least), least))
	}
	if greatest > g.Count {
		panic(g.Op.Errorf("%s must sum to the %s that they group, but position %d alone is %d",
			g.Name, g.entries(), slices.Index(values, greatest), greatest))
	}
	hint := ""
	if len(values) > 0 && values[0] == 0 && slices.IsSorted(values) && greatest == g.Count {
		hint = "; they rise from 0 to that number, so they may be offsets: did you mean ragged.FromOffsets?"
	}
	panic(g.Op.Errorf("%s must sum to the %s that they group, but %s sums to %d%s",
		g.Name, g.entries(), fault.Ints(values), total(values), hint))
}

func (g Grouping) entries() string { return fault.Count(g.Count, g.Noun) }

func total[T int | uint64](values []T) (sum T) {
	for _, v := range values {
		sum += v
	}
	return sum
}
