package array

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Equal reports whether [Diff] would find nothing. It compares whole columns, and copies none unless
// they differ under nulls.
func Equal(a, b *Array) bool {
	if a.kind == Bundle && b.kind == Bundle {
		return slices.Equal(a.Names(), b.Names()) && slices.EqualFunc(a.Fields(), b.Fields(), Equal)
	}
	if a.scalar != b.scalar || a.n != b.n || !SameType(a, b) {
		return false
	}
	if sameColumns(a, b) {
		return true
	}
	// What lies under a null is arbitrary, so only a walk can tell.
	return a.HasNulls() && b.HasNulls() && len(places(a, b, 1)) == 0
}

// sameColumns compares two trees of one type buffer by buffer, including what nulls hide.
func sameColumns(a, b *Array) bool {
	if a.valid.Present() && b.valid.Present() {
		if !sameValues(a.valid, b.valid) {
			return false
		}
	} else if !device.All(a.valid) || !device.All(b.valid) {
		return false
	}
	return a.n == b.n && sameValues(a.data, b.data) &&
		(a.child == nil || sameColumns(a.child, b.child)) && slices.EqualFunc(a.Fields(), b.Fields(), sameColumns)
}

// sameValues compares two buffers of one dtype and length, on any devices, a piece at a time.
func sameValues(a, b device.Buffer) bool {
	if a == b || !a.Present() {
		return true
	}
	const pieceBytes = 1 << 17 // both pieces stay in the cache
	piece := min(pieceBytes/a.DType().Size(), a.Len())
	aBytes, bBytes := make([]byte, piece*a.DType().Size()), make([]byte, piece*a.DType().Size())
	for lo := 0; lo < a.Len(); lo += piece {
		hi := min(lo+piece, a.Len())
		x, y := a.Slice(lo, hi), b.Slice(lo, hi)
		x.Device().Read(aBytes[:x.Size()], x)
		y.Device().Read(bBytes[:y.Size()], y)
		// Floats with other bits may still be the same: zeros have signs, and NaNs payloads.
		if !bytes.Equal(aBytes[:x.Size()], bBytes[:y.Size()]) && download(x).(comparer).agreement(0, download(y), 0, x.Len()) < x.Len() {
			return false
		}
	}
	return true
}

// comparer is what a column can do for a comparison in bulk.
type comparer interface {
	// agreement counts how many of n entries from i are the same as the other's from j, before one is not.
	agreement(i int, other column, j, n int) int
	// hashes returns a number for each entry, which entries that are the same share.
	hashes(maphash.Seed) []uint64
}

func (c columnOf[T]) agreement(i int, other column, j, n int) int {
	theirs := other.(columnOf[T])[j : j+n]
	for k, v := range c[i : i+n] {
		if v != theirs[k] && !c.same(i+k, other, j+k) {
			return k
		}
	}
	return n
}
