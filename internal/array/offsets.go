package array

import (
	"fmt"
	"slices"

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
	if n := offsets.Len(); n > 0 && offsets.Int(0) == 0 && offsets.Int(n-1) == g.Count {
		// Without a bound on the offsets themselves, their differences could wrap around.
		least, greatest := device.Extent(offsets, device.Buffer{})
		if shortest, _ := device.LengthRange(offsets); least >= 0 && greatest <= g.Count && shortest >= 0 {
			return offsets
		}
	}
	values := device.Download[int](offsets)
	panic(g.Op.Errorf("%s %s%s", g.Name, g.offsetsFault(values), g.offsetsHint(values)))
}

func (g Grouping) offsetsFault(offsets []int) string {
	if len(offsets) == 0 {
		return "are empty; even no sequences have the offsets [0]"
	}
	if offsets[0] != 0 {
		return fmt.Sprintf("must start at 0, got %d", offsets[0])
	}
	for i := 1; i < len(offsets); i++ {
		if offsets[i] < offsets[i-1] {
			return fmt.Sprintf("must never decrease, but position %d is %d, after %d", i, offsets[i], offsets[i-1])
		}
	}
	last := len(offsets) - 1
	return fmt.Sprintf("must end at the %s that they group, but position %d, the last, is %d", g.entries(), last, offsets[last])
}

func (g Grouping) offsetsHint(offsets []int) string {
	if len(offsets) == 0 {
		return ""
	}
	first, last, sorted := offsets[0], offsets[len(offsets)-1], slices.IsSorted(offsets)
	switch {
	case slices.Min(offsets) >= 0 && total(offsets) == g.Count:
		return fmt.Sprintf("; %s sums to the %s: did you mean FromLengths?", fault.Ints(offsets), g.entries())
	case sorted && first != 0 && last-first == g.Count:
		return fmt.Sprintf("; they span the %s, so subtract %d from each", g.entries(), first)
	case sorted && first > 0 && last == g.Count:
		return "; if these are where the sequences end, put a 0 first"
	case sorted && first == 0 && last < g.Count:
		return fmt.Sprintf("; if these are where the sequences start, put %d last", g.Count)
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

func total(values []int) (sum int) {
	for _, v := range values {
		sum += v
	}
	return sum
}
