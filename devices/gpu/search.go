package gpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Compact implements [device.Backend]. Here the offsets may come in any order.
func (d *Device) Compact(kept, mask, offsets device.Buffer) (trues device.Buffer) {
	before := device.Scan(device.Cast(mask, dtype.Int64))
	if offsets.Present() {
		d.Move(kept, []device.Buffer{before}, device.Rows(offsets), 1)
	}
	trues = d.integers(before.Int(mask.Len()))
	d.launch("list_trues", perThread(mask.Len()), out(trues), in(before), num(mask.Len()))
	return trues
}

// Mark implements [device.Backend].
func (d *Device) Mark(mask, offsets device.Buffer) {
	d.launch("mark", perThread(offsets.Len()), out(mask), in(offsets), num(offsets.Len()))
}

// Locate implements [device.Backend]. Rows that hold the extreme claim its place, and the first wins.
func (d *Device) Locate(kind device.Reduction, dst, src, offsets device.Buffer) {
	const batch = 1 << 31 // rows that a claim can tell apart
	if d.Iota(dst, 0, 0); src.Len() == 0 {
		return
	}
	sequences := offsets.Len() - 1
	width, t := dst.Len()/sequences, src.DType()
	wanted := device.Reduce(kind, src, offsets, width)
	for end := src.Len() / width; end > 0; end -= batch {
		start, claims := max(end-batch, 0), device.Iota(d, ceilDiv(dst.Len(), 2), 0, 0) // 32 bits each
		d.launch("claim_extreme", perThread((end-start)*width), out(claims), in(src), in(wanted), num(t), num(device.InfinityBits(t)),
			in(offsets), num(sequences), num(width), num(start), num(end))
		d.launch("award_extreme", perThread(dst.Len()), out(dst), in(claims), in(offsets), num(dst.Len()), num(width), num(end))
	}
}
