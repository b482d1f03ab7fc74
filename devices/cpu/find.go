package cpu

import (
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Find(dst device.Buffer, known, keys device.Keys) {
	out := view[int](dst)
	if known.Values.DType() == dtype.Int64 {
		least, greatest := device.Extent(known.Values, device.Buffer{})
		// The table takes no more than a dictionary's memory, or else fits the cache and is repaid by the keys.
		if span := uint(greatest - least); span < uint(max(4*known.Len(), min(2*len(out), grain(8)))) {
			findInRange(out, view[int](known.Values), view[int](keys.Values), least, span+1)
			return
		}
	}
	d, from := positionsOf(known), columnOf(keys)
	parallel(len(out), keyStep(keys), func(lo, hi int) { d.lookUpRange(out[lo:hi], from, lo, false) })
	d.release()
}

// findInRange is Find with a place for each of size values from least up.
func findInRange(out, known, keys []int, least int, size uint) {
	positions := scratch[int](int(size) + 1) // the last is for all other keys
	defer release(positions)
	for i := range positions {
		positions[i] = -1
	}
	serial(len(known), grain(8), func(lo, hi int) {
		for i := len(known) - 1 - lo; i >= len(known)-hi; i-- { // backwards, so that the first stays
			positions[known[i]-least] = i
		}
	})
	parallel(len(out), grain(8), func(lo, hi int) {
		part := out[lo:hi]
		for i, key := range keys[lo:hi] {
			part[i] = positions[min(uint(key-least), size)]
		}
	})
}

// positionsOf returns a dictionary in which the id of a key is the first position that has it.
func positionsOf(keys device.Keys) *dictionary {
	device.CheckKeys(keys.Len())
	d := &dictionary{newTable(keys.Len() + 1), newSecret(), columnOf(keys)}
	d.entries = d.entries[:keys.Len()+1]
	// Threads that filled a small table together would take each other's cache lines.
	shared, run := len(d.slots) > cachedSlots, serial
	if shared {
		run = parallel
	}
	run(keys.Len(), keyStep(keys), func(lo, hi int) {
		var b batch
		for ; lo < hi; lo += batchSize {
			n := min(batchSize, hi-lo)
			b.load(n, d.source, lo, d.seed)
			b.hash(n, &d.secret)
			for i, tag := range b.tags[:n] {
				d.entries[lo+i+1] = entry{b.heads[i], b.tails[i], lo + i}
				b.slots[i] = atomic.LoadUint64(&d.slots[tag>>(d.shift&63)]) // only so that the cache misses overlap
			}
			for i, tag := range b.tags[:n] {
				d.claim(tag|uint64(lo+i+1), shared)
			}
		}
	})
	return d
}

// claim puts a tag and its entry in a slot, unless the slot of an equal key has an earlier entry.
func (d *dictionary) claim(mine uint64, shared bool) {
	for at := mine >> (d.shift & 63); ; {
		switch slot := atomic.LoadUint64(&d.slots[at]); {
		case slot != 0 && (slot^mine > entryBits || !d.same(d.entries[slot&entryBits], d.entries[mine&entryBits], d.source)):
			at = (at + 1) & uint64(len(d.slots)-1)
		case slot != 0 && slot < mine, shared && atomic.CompareAndSwapUint64(&d.slots[at], slot, mine):
			return
		case !shared:
			d.slots[at] = mine
			return
		}
	}
}
