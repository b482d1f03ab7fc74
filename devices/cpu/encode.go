package cpu

import (
	"runtime"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// keyStep returns how many keys make a task.
func keyStep(keys device.Keys) int { return grain(32 + keys.Values.Size()/max(keys.Len(), 1)) }

// dictionaryOf returns the dictionary of some keys, and sets their ids.
func dictionaryOf(ids []int, keys device.Keys, first, expected int, s secret) *dictionary {
	d := &dictionary{secret: s, source: columnOf(keys)}
	d.reserve(min(len(ids), expected))
	serial(len(ids), keyStep(keys), func(lo, hi int) { d.lookUpRange(ids[lo:hi], d.source, first+lo, true) })
	return d
}

// Encode gives each thread a stretch of the keys and a dictionary of its own. Merged in order, those number the
// keys just as one would have.
func (host) Encode(dst device.Buffer, keys device.Keys) (firsts device.Buffer) {
	ids, s, threads := view[int](dst), newSecret(), runtime.GOMAXPROCS(0)
	share := max((len(ids)+threads-1)/threads, keyStep(keys))
	parts := make([]*dictionary, (len(ids)+share-1)/share)
	parallel(len(ids), share, func(lo, hi int) { parts[lo/share] = dictionaryOf(ids[lo:hi], keys, lo, 1<<12, s) })
	var entries []entry
	for k, part := range parts {
		if k > 0 {
			renumbered, theirs := parts[0].absorb(part), ids[k*share:min(k*share+share, len(ids))]
			parallel(len(theirs), grain(16), func(lo, hi int) {
				for i, id := range theirs[lo:hi] {
					theirs[lo+i] = renumbered[id]
				}
			})
			release(renumbered)
		}
		defer part.release()
		entries = parts[0].entries
	}
	firsts = dst.Device().Alloc(dtype.Int64, len(entries))
	for id, out := 0, view[int](firsts); id < len(out); id++ {
		out[id] = entries[id].position
	}
	return firsts
}

func (host) Find(dst device.Buffer, known, keys device.Keys) {
	ids := scratch[int](known.Len())
	d, from := dictionaryOf(ids, known, 0, min(known.Len(), device.MostKeys), newSecret()), columnOf(keys)
	release(ids)
	parallel(dst.Len(), keyStep(keys), func(lo, hi int) {
		out := view[int](dst)[lo:hi]
		d.lookUpRange(out, from, lo, false)
		if len(d.entries) == known.Len() {
			return // with no duplicates, an id is a position
		}
		for i, id := range out {
			if id >= 0 {
				out[i] = d.entries[id].position
			}
		}
	})
	d.release()
}
