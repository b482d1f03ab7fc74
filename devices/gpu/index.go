package gpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Iota implements [device.Backend].
func (d *Device) Iota(dst device.Buffer, start, step int) {
	d.launch("iota", perTile(dst.Len()), out(dst), num(dst.Len()), num(dst.DType()), num(start), num(step))
}

// Progress implements [device.Backend].
func (d *Device) Progress(dst, firsts, offsets device.Buffer, shift, step int) {
	excess := device.MapConstant(device.Mul, offsets.Starts(), step)
	if firsts.Present() {
		d.Map(device.Sub, excess, excess, firsts)
	}
	d.Iota(dst, shift, step)
	d.Spread(device.Sub, dst, dst, excess, offsets)
}

// Scan implements [device.Backend].
func (d *Device) Scan(dst, lengths device.Buffer) {
	n := lengths.Len()
	groups, share := d.shares(n)
	var sums device.Buffer
	if groups > 1 {
		sums = d.integers(groups - 1) // nothing follows the last share
		d.launch("sum_shares", groups-1, out(sums), in(lengths), num(n), num(share))
	}
	d.launch("scan", groups, out(dst), in(lengths), in(sums), num(n), num(share))
}

// Invert implements [device.Backend].
func (d *Device) Invert(dst, indices device.Buffer, base int) {
	const batch = 1 << 31 // positions that a claim can tell apart
	for done := 0; done < indices.Len(); done += batch {
		part := indices.Slice(done, min(done+batch, indices.Len()))
		claims := device.Iota(d, ceilDiv(dst.Len(), 2), 0, 0) // 32 bits each
		d.launch("claim", perThread(part.Len()), out(claims), in(part), num(part.Len()))
		d.launch("award", perThread(dst.Len()), out(dst), in(claims), num(dst.Len()), num(base+done))
	}
}

// Resolve implements [device.Backend].
func (d *Device) Resolve(dst, indices, groups, offsets device.Buffer) (within bool) {
	if dst.Len() == 0 {
		return true
	}
	least, _ := d.Extent(indices, device.Buffer{})
	lengths := device.Lengths(offsets)
	if !groups.Present() {
		d.Map(device.Add, dst, indices, offsets.Starts())
		_, excess := d.Extent(indices, lengths)
		return least >= 0 && excess < 0
	}
	d.Spread(device.Add, dst, indices, offsets.Starts(), groups)
	return least >= 0 && device.All(device.Spread(device.Less, indices, lengths, groups))
}

// Descend implements [device.Backend].
func (d *Device) Descend(starts, bounds device.Buffer, levels []device.Buffer, runs device.Runs) {
	n := runs.Starts.Len()
	level, second := levels[0], absent
	if len(levels) == 2 {
		second = levels[1]
	} else if len(levels) > 2 {
		level = joinLevels(levels)
	}
	d.launch("descend", perThread(n), out(starts), out(bounds.Ends()), in(level), in(second), num(level.Len()-1),
		in(runs.Starts), in(runs.Bounds), num(runs.Shift), num(n))
	d.Scan(bounds, bounds.Ends())
}

// joinLevels returns the offsets of the sequences of all levels.
func joinLevels(levels []device.Buffer) device.Buffer {
	starts, ends := make([]device.Buffer, len(levels)), make([]device.Buffer, len(levels))
	for k, offsets := range levels {
		starts[k], ends[k] = offsets.Starts(), offsets.Ends()
	}
	return device.Scan(device.Map(device.Sub, device.Join(ends...), device.Join(starts...)))
}
