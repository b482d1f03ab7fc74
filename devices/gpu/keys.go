package gpu

import (
	"math/bits"
	"math/rand/v2"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Compare implements [device.Backend].
func (d *Device) Compare(fn device.Func, dst device.Buffer, a, b device.Keys) {
	d.launch("compare_strings", perThread(dst.Len()), out(dst), in(a.Values), in(a.Offsets), num(a.Len()),
		in(b.Values), in(b.Offsets), num(b.Len()), num(fn), num(dst.Len()))
}

// asBytes returns keys that are equal just when their bytes are.
func (d *Device) asBytes(keys device.Keys) device.Keys {
	if !keys.Offsets.Present() && keys.Values.DType() != dtype.Int64 {
		keys.Values = d.ordinals(keys.Values, false)
	}
	return keys
}

// Find implements [device.Backend]. The seed is unforeseeable, so that no set of keys is slow every time.
func (d *Device) Find(dst device.Buffer, known, keys device.Keys) {
	device.CheckKeys(known.Len())
	known, keys = d.asBytes(known), d.asBytes(keys)
	size := 2 << bits.Len(uint(known.Len()))
	slots, mask, seed := device.Iota(d, size/2, 0, 0), num(size-1), num(rand.Int()) // 32 bits each
	d.launch("enter", perThread(known.Len()), out(slots), mask, seed, in(known.Values), in(known.Offsets), num(known.Len()))
	d.launch("find", perThread(dst.Len()), out(dst), in(slots), mask, seed, in(known.Values), in(known.Offsets), num(known.Len()),
		in(keys.Values), in(keys.Offsets), num(dst.Len()))
}

// Encode implements [device.Backend].
func (d *Device) Encode(dst device.Buffer, keys device.Keys) (firsts device.Buffer) {
	keys, found := d.asBytes(keys), d.integers(dst.Len())
	d.Find(found, keys, keys)
	// A key's number is how many others first occur before it does.
	return d.Compact(dst, device.Map(device.Equal, found, device.Iota(d, dst.Len(), 0, 1)), found)
}
