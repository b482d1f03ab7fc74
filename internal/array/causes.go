package array

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// causes names the usual bugs that would turn a into b. It claims only what accounts for the whole of
// a tensor, or of the field that it names.
func causes(a, b *Array) []string {
	if Equal(a, b) {
		return nil
	}
	if a.kind == Bundle || b.kind == Bundle || a.scalar || b.scalar {
		return fieldCauses(a, b)
	}
	var found []string
	if SameType(a, b) {
		found = movedItems(a, b)
	}
	switch sameRows := Equal(a.Rows(), b.Rows()); {
	case sameRows && a.Levels() == b.Levels():
		found = append(found, movedBoundaries(a, b)...)
	case sameRows && a.Levels() > b.Levels():
		found = append(found, missingLevel("a", a, "b", b))
	case sameRows:
		found = append(found, missingLevel("b", b, "a", a))
	case found == nil && slices.EqualFunc(allOffsets(a), allOffsets(b), slices.Equal):
		found = fieldCauses(a.Rows(), b.Rows())
	}
	return found
}

func fieldCauses(a, b *Array) (found []string) {
	if a.kind != b.kind || !slices.Equal(a.Names(), b.Names()) {
		return nil
	}
	for k, name := range a.Names() {
		for _, cause := range causes(a.Fields()[k], b.Fields()[k]) {
			found = append(found, "in field "+Label(name)+", "+cause)
		}
	}
	return found
}

func allOffsets(a *Array) (levels [][]int) {
	for level := range a.Levels() {
		levels = append(levels, device.Download[int](a.Under(level).data))
	}
	return levels
}

// movedItems recognises items in another order, at the top or within each sequence, and one that is missing.
func movedItems(a, b *Array) []string {
	h := hasher{maphash.MakeSeed()}
	s, t := a.snapshot(), b.snapshot()
	x, y := h.entries(s), h.entries(t)
	if i, ok := removed(x, y); ok {
		return []string{fmt.Sprintf("an item is missing: b is a without item %d", i)}
	}
	if i, ok := removed(y, x); ok {
		return []string{fmt.Sprintf("an item is missing: a is b without item %d", i)}
	}
	if order := permutation(x, y); order != nil {
		return []string{"the same items in another order: b is a gathered at " + describeOrder(order) + orderHint(s, t, order)}
	}
	for level := 0; s.kind == Level && slices.Equal(s.offsets, t.offsets) && slices.Equal(s.flags, t.flags); level, s, t = level+1, s.inner, t.inner {
		if first, order := permutations(h.entries(s.inner), h.entries(t.inner), s.offsets); order != nil {
			return []string{fmt.Sprintf("the same entries in another order within the sequences of level %d: b's sequence %d is a's gathered at %s",
				level, first, describeOrder(order))}
		}
	}
	return nil
}

// removed finds the one entry without which long is short.
func removed(long, short []uint64) (index int, ok bool) {
	if len(long) != len(short)+1 {
		return 0, false
	}
	index = commonPrefix(long, short)
	return index, slices.Equal(long[index+1:], short[index:])
}

func commonPrefix[T comparable](x, y []T) (n int) {
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// permutation returns where in x each entry of y is, or nil unless y is x in another order.
// An entry that is in place stays there, and other equal ones keep their order.
func permutation(x, y []uint64) []int {
	if len(x) != len(y) || total(x) != total(y) || slices.Equal(x, y) {
		return nil
	}
	order, next, first := make([]int, len(x)), make([]int, len(x)), map[uint64]int{} // lists of places, counted from 1
	for i := len(x) - 1; i >= 0; i-- {
		if order[i] = i; x[i] != y[i] {
			next[i], first[x[i]] = first[x[i]], i+1
		}
	}
	for i := range y {
		if x[i] != y[i] {
			if order[i] = first[y[i]] - 1; order[i] < 0 {
				return nil
			}
			first[y[i]] = next[order[i]]
		}
	}
	return order
}

// permutations returns the first sequence that differs and its permutation, if each that differs has one.
func permutations(x, y []uint64, offsets []int) (first int, order []int) {
	for i := range len(offsets) - 1 {
		lo, hi := offsets[i], offsets[i+1]
		if total(x[lo:hi]) != total(y[lo:hi]) {
			return 0, nil
		}
		if order == nil {
			first, order = i, permutation(x[lo:hi], y[lo:hi])
		}
	}
	return first, order
}

// describeOrder prints a permutation, from its first move if that would be out of sight.
func describeOrder(order []int) string {
	const inSight = 8
	start := 0
	for order[start] == start {
		start++
	}
	if start < inSight {
		return fault.Ints(order)
	}
	return fmt.Sprintf("[0 … %d %s", start-1, fault.Ints(order[start:])[1:])
}

func orderHint(a, b *snapshot, order []int) string {
	const ranked = "; %s is longest first, as ops.Reorder leaves it: is an ops.Restore missing?"
	switch {
	case len(order) == 2: // a swap fits every story
	case b.longestFirst() && !a.longestFirst():
		return fmt.Sprintf(ranked, "b")
	case a.longestFirst() && !b.longestFirst():
		return fmt.Sprintf(ranked, "a")
	case slices.IsSortedFunc(order, func(i, j int) int { return j - i }):
		return ", which is backwards"
	}
	return ""
}

func (s *snapshot) longestFirst() bool {
	for i := 2; i < len(s.offsets); i++ {
		if s.offsets[i]-s.offsets[i-1] > s.offsets[i-1]-s.offsets[i-2] {
			return false
		}
	}
	return true
}

// movedBoundaries describes the levels that group the same rows differently.
func movedBoundaries(a, b *Array) (found []string) {
	others := allOffsets(b)
	for level, x := range allOffsets(a) {
		y := others[level]
		if slices.Equal(x, y) {
			continue
		}
		i := commonPrefix(x, y)
		if len(x) != len(y) {
			found = append(found, fmt.Sprintf("the same rows, grouped differently: level %d has %s in a and %d in b, and they first differ at offset %d, in sequence %d",
				level, fault.Count(len(x)-1, "sequence"), len(y)-1, min(x[min(i, len(x)-1)], y[min(i, len(y)-1)]), i-1))
			continue
		}
		moved, alike := 0, true
		for k := i; k < len(x); k++ {
			if x[k] != y[k] {
				moved, alike = moved+1, alike && y[k]-x[k] == y[i]-x[i]
			}
		}
		what := "a boundary has moved"
		if moved > 1 {
			what = fmt.Sprint(moved, " boundaries have moved")
			if alike {
				what += fmt.Sprintf(" by %+d", y[i]-x[i])
			}
		}
		found = append(found, fmt.Sprintf("the same rows, but %s: sequence %d of level %d ends at offset %d in a and %d in b", what, i-1, level, x[i], y[i]))
	}
	return found
}

// missingLevel describes two tensors with the same rows, of which deep has more levels.
func missingLevel(deepName string, deep *Array, flatName string, flat *Array) string {
	levels, kept := allOffsets(deep), allOffsets(flat)
	for level := range levels {
		if slices.EqualFunc(flattened(levels, level), kept, slices.Equal) {
			return fmt.Sprintf("a level is missing: %s is ops.Flatten(%s, %d)", flatName, deepName, level)
		}
	}
	return fmt.Sprintf("a level is missing: the same rows lie under %s in %s and %d in %s",
		fault.Count(len(levels), "level"), deepName, len(kept), flatName)
}

// flattened returns levels of offsets without one, whose entries pass to the level above.
func flattened(levels [][]int, level int) [][]int {
	rest := slices.Delete(slices.Clone(levels), level, level+1)
	if level > 0 {
		rest[level-1] = make([]int, len(levels[level-1]))
		for i, offset := range levels[level-1] {
			rest[level-1][i] = levels[level][offset]
		}
	}
	return rest
}
