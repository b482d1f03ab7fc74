package cpu

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// digest is a number, or a string of up to 15 bytes and its length, or else a long string's hash and isLong.
type digest struct{ head, tail uint64 }

const isLong = 0xff

// secret keeps hashes unforeseeable, so that no set of keys is slow every time. No result depends on it.
type secret struct {
	digest
	seed maphash.Seed
}

// hashBits is how much of a hash counts. Tests lower it to make keys collide.
var hashBits = ^uint64(0)

func newSecret() secret { return secret{digest{rand.Uint64(), rand.Uint64()}, maphash.MakeSeed()} }

// tag returns a hash in the high half of a word.
func (s digest) tag(d digest) uint64 {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴ divided by the golden ratio
	hi, lo := bits.Mul64(d.head^s.head, d.tail^s.tail)
	return (hi ^ lo) * golden & hashBits &^ idMask
}

// column is keys in the form that a dictionary reads.
type column struct {
	numbers device.Buffer
	text
}

func columnOf(keys device.Keys) *column {
	if keys.Offsets.Present() {
		return &column{text: textOf(keys)}
	}
	return &column{numbers: keys.Values}
}

// batchSize is the keys that are looked up together, so that their cache misses overlap.
const batchSize = 128

// digests fills out from key lo on.
func (c *column) digests(out []digest, lo int, seed maphash.Seed) {
	if c.numbers.Present() {
		var room [batchSize]int
		ordinals(room[:len(out)], c.numbers.Slice(lo, lo+len(out)), false)
		for i := range out {
			out[i] = digest{head: uint64(room[i])}
		}
		return
	}
	data, offsets := c.bytes, c.offsets[lo:lo+len(out)+1]
	for i := range out {
		start, n := offsets[i], offsets[i+1]-offsets[i]
		if n < 16 {
			out[i] = digest{head(data, start, n), head(data, start+8, (n-8)&^((n-8)>>63)) | uint64(n)}
		} else {
			out[i] = digest{maphash.Bytes(seed, data[start:start+n]) & hashBits, isLong}
		}
	}
}

// entry is a key and a position at which a column has it.
type entry struct {
	digest
	position int
}

// dictionary numbers the distinct keys of a column in the order in which it is given them. It is a hash
// table with linear probing, whose slots hold a tag above one more than the key's id, or 0.
type dictionary struct {
	secret
	source  *column
	entries []entry // by id
	slots   []uint64
	shift   uint // from a tag to its first slot
}

const idMask = 1<<32 - 1

// reserve makes room for more keys. Slots stay sparse while that is cheap, since a collision is a mispredicted branch.
func (d *dictionary) reserve(more int) {
	want := len(d.entries) + more
	if want <= cap(d.entries) && d.slots != nil {
		return
	}
	device.CheckKeys(len(d.entries))
	power := bits.Len(uint(max(want, 2*cap(d.entries)+1) - 1))
	room := scratch[int](3 << power)
	d.entries = append(unsafe.Slice((*entry)(unsafe.Pointer(&room[0])), 1<<power)[:0], d.entries...)

	old := d.slots
	power = min(power+1+bit(power <= 15), 32)
	d.slots, d.shift = scratch[uint64](1<<power), uint(64-power)
	clear(d.slots)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> (d.shift & 63)
			for d.slots[at] != 0 {
				at = (at + 1) & uint64(len(d.slots)-1)
			}
			d.slots[at] = slot
		}
	}
}

// lookUp sets ids to the ids of a batch of keys of a column, and to -1 for one that is missing, unless it adds those.
func (d *dictionary) lookUp(ids []int, keys []digest, from *column, position func(i int) int, add bool) {
	if add {
		d.reserve(len(keys))
	}
	var tags, found [batchSize]uint64
	slots, entries, shift := d.slots, d.entries, d.shift&63
	for i, key := range keys {
		tags[i] = d.tag(key)
		found[i] = slots[tags[i]>>shift]
	}
	ids = ids[:len(keys)]
	for i, key := range keys {
		if id := int(found[i]&idMask) - 1; uint(id) < uint(len(entries)) && entries[id].digest == key && key.tail != isLong {
			ids[i] = id
		} else {
			ids[i] = d.probe(entry{key, position(i)}, tags[i], from, add)
		}
	}
}

func (d *dictionary) probe(key entry, tag uint64, from *column, add bool) (id int) {
	at := tag >> (d.shift & 63)
	for ; d.slots[at] != 0; at = (at + 1) & uint64(len(d.slots)-1) {
		if id := d.slots[at] ^ tag; id <= idMask {
			known := &d.entries[id-1]
			if known.digest == key.digest && (key.tail != isLong || bytes.Equal(d.source.at(known.position), from.at(key.position))) {
				return int(id - 1)
			}
		}
	}
	if !add {
		return -1
	}
	d.entries = append(d.entries, key)
	d.slots[at] = tag | uint64(len(d.entries))
	return len(d.entries) - 1
}

// lookUpRange is lookUp for as many keys as there are ids, from key first on.
func (d *dictionary) lookUpRange(ids []int, from *column, first int, add bool) {
	var room [batchSize]digest
	for lo := 0; lo < len(ids); lo += batchSize {
		keys := room[:min(batchSize, len(ids)-lo)]
		from.digests(keys, first+lo, d.seed)
		d.lookUp(ids[lo:], keys, from, func(i int) int { return first + lo + i }, add)
	}
}

// absorb adds the keys of another dictionary over the same column, and returns their ids in this one.
func (d *dictionary) absorb(other *dictionary) []int {
	ids := scratch[int](len(other.entries))
	var room [batchSize]digest
	serial(len(ids), batchSize, func(lo, hi int) {
		batch := other.entries[lo:hi]
		for i := range batch {
			room[i] = batch[i].digest
		}
		d.lookUp(ids[lo:], room[:hi-lo], d.source, func(i int) int { return batch[i].position }, true)
	})
	return ids
}
