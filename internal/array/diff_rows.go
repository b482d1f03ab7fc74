package array

import (
	"fmt"
	"hash/maphash"
	"sort"
)

// missingRow recognises sequences that have lost one row, however the rest are grouped since.
func missingRow(a, b *Array) []string {
	long, short := "a", "b"
	if a.kind != Level || a.scalar || b.scalar || !SameType(a, b) {
		return nil
	}
	if a.Rows().Len() < b.Rows().Len() {
		a, b, long, short = b, a, short, long
	}
	if a.Rows().Len() != b.Rows().Len()+1 {
		return nil
	}
	h := hasher{maphash.MakeSeed()}
	rows := h.entries(a.Rows().snapshot())
	row, ok := removed(rows, h.entries(b.Rows().snapshot()))
	if !ok {
		return nil
	}
	// Any of a run of equal rows will do, so prefer one of the sequence that ends early.
	levels := allOffsets(a)
	ends := levels[len(levels)-1]
	if i := commonPrefix(ends, allOffsets(b)[len(levels)-1]); i < len(ends) {
		for row > 0 && row >= ends[i] && rows[row-1] == rows[row] {
			row--
		}
	}
	return []string{fmt.Sprintf("a row is missing: %s.Values() is %s.Values() without row %d, which is %[2]s%[4]s", short, long, row, rowPath(levels, row))}
}

// rowPath returns the indices of a row under levels of offsets.
func rowPath(levels [][]int, row int) string {
	if len(levels) == 0 {
		return fmt.Sprintf("[%d]", row)
	}
	offsets := levels[len(levels)-1]
	sequence := sort.SearchInts(offsets, row+1) - 1
	return fmt.Sprintf("%s[%d]", rowPath(levels[:len(levels)-1], sequence), row-offsets[sequence])
}
