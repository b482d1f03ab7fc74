package cpu

import (
	"runtime"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// keyStep returns how many keys make a task.
func keyStep(keys device.Keys) int { return grain(32 + keys.Values.Size()/max(keys.Len(), 1)) }

// dictionaryOf returns the dictionary of some keys, and sets their ids.
func dictionaryOf(ids []int, keys device.Keys, first int, s secret) *dictionary {
	d := &dictionary{newTable(min(len(ids)+1, 1<<13)), s, columnOf(keys)}
	serial(len(ids), keyStep(keys), func(lo, hi int) { d.lookUpRange(ids[lo:hi], d.source, first+lo, true) })
	return d
}

// Encode gives each thread a stretch of the keys and a dictionary of its own. Merged in order, those number the
// keys just as one would have.
func (host) Encode(dst device.Buffer, keys device.Keys) (firsts device.Buffer) {
	ids, s, threads := view[int](dst), newSecret(), runtime.GOMAXPROCS(0)
	stretch := max((len(ids)+threads-1)/threads, keyStep(keys))
	parts := make([]*dictionary, max((len(ids)+stretch-1)/stretch, 1))
	parallel(len(parts), 1, func(k, _ int) {
		mine := ids[k*stretch : min(k*stretch+stretch, len(ids))]
		parts[k] = dictionaryOf(mine, keys, k*stretch, s)
	})
	all := parts[0]
	for k := 1; k < len(parts); k++ {
		renumbered, theirs := all.absorb(parts[k]), ids[k*stretch:min(k*stretch+stretch, len(ids))]
		parallel(len(theirs), grain(16), func(lo, hi int) {
			part := theirs[lo:hi]
			for i, id := range part {
				part[i] = renumbered[id]
			}
		})
		release(renumbered)
		parts[k].release()
	}
	firsts = dst.Device().Alloc(dtype.Int64, len(all.keys()))
	out := view[int](firsts)
	for id, key := range all.keys() {
		out[id] = key.position
	}
	all.release()
	return firsts
}
