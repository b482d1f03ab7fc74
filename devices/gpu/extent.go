package gpu

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Ops check their indices and lengths through Extent, and waiting for its answer costs more than a small
// op does. So a block remembers the last answer, and indices that come from the host bring theirs along.

// knownExtent is an answer about one block.
type knownExtent struct {
	question        extentQuestion
	least, greatest int
}

// extentQuestion places the arguments of Extent in their block.
type extentQuestion struct{ offset, minusOffset, n int }

// questionOf returns the block that holds the arguments, or nil if they lie in two.
func questionOf(a, minus device.Buffer) (*block, extentQuestion) {
	owner, offset := blockOf(a)
	other, minusOffset := blockOf(minus)
	if other == nil {
		minusOffset = -1
	} else if other != owner {
		owner = nil
	}
	return owner, extentQuestion{offset, minusOffset, a.Len()}
}

// Extent implements [device.Backend].
func (d *Device) Extent(a, minus device.Buffer) (least, greatest int) {
	owner, question := questionOf(a, minus)
	if owner != nil {
		if known := owner.extent.Load(); known != nil && known.question == question {
			return known.least, known.greatest
		}
	}
	groups, share := d.shares(a.Len())
	pairs := d.integers(2 * groups)
	d.launch("extent", groups, out(pairs), in(a), in(minus), num(a.Len()), num(share))
	ends := device.Download[int](pairs)
	least, greatest = slices.Min(ends), slices.Max(ends)
	if owner != nil {
		owner.extent.Store(&knownExtent{question, least, greatest})
	}
	return least, greatest
}

// noteUpload remembers the extent of integers on their way to dst, if that is quicker than asking the device.
func noteUpload(dst device.Buffer, src []byte) {
	const most = 8192
	if dst.DType() != dtype.Int64 || dst.Len() == 0 || dst.Len() > most {
		return
	}
	owner, question := questionOf(dst, absent)
	known := knownExtent{question, math.MaxInt, math.MinInt}
	for element := range slices.Chunk(src, 8) {
		v := int(binary.LittleEndian.Uint64(element))
		known.least, known.greatest = min(known.least, v), max(known.greatest, v)
	}
	owner.extent.Store(&known)
}

// longest returns a bound on the lengths of sequences that hold rows in all. It asks the device only if
// the bound might be above enough.
func longest(offsets device.Buffer, rows, enough int) int {
	if rows <= enough || offsets.Len() == 2 {
		return rows
	}
	_, length := device.LengthRange(offsets)
	return length
}
