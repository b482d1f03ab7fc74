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
	if !shortDigests(out, c.bytes, c.offsets[lo], c.offsets[lo+1:]) {
		return
	}
	for i := range out {
		if s := c.at(lo + i); len(s) >= 16 {
			out[i] = digest{maphash.Bytes(seed, s) & hashBits, isLong}
		}
	}
}

// shortDigests is right for the strings of up to 15 bytes, and reports whether there are others.
func shortDigests(out []digest, data []byte, start int, ends []int) (anyLong bool) {
	lengths := 0
	for i, end := range ends[:len(out)] {
		n := end - start
		out[i] = digest{head(data, start, n), head(data, start+8, (n-8)&^((n-8)>>63)) | uint64(n)}
		start, lengths = end, lengths|n
	}
	return lengths >= 16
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
	entries []entry // by id; the capacity is a power of two
	room    []int   // the memory of entries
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
	old, power := *d, bits.Len(uint(max(want, 2*cap(d.entries)+1)-1))
	defer old.release()
	d.room = scratch[int](3 << power)
	d.entries = append(unsafe.Slice((*entry)(unsafe.Pointer(&d.room[0])), 1<<power)[:0], d.entries...)

	power = min(power+1+bit(power <= 15), 32)
	d.slots, d.shift = scratch[uint64](1<<power), uint(64-power)
	clear(d.slots)
	for _, slot := range old.slots {
		if slot != 0 {
			at := slot >> (d.shift & 63)
			for d.slots[at] != 0 {
				at = (at + 1) & uint64(len(d.slots)-1)
			}
			d.slots[at] = slot
		}
	}
}

// batch is keys on their way through a dictionary. Each stage is a short loop with no branch that depends on a
// key, so that the cache misses of many overlap.
type batch struct {
	keys   [batchSize]digest
	tags   [batchSize]uint64
	slots  [batchSize]uint64 // what each key finds first
	unsure [batchSize]uint8
}

func (b *batch) hash(n int, s digest) {
	for i, key := range b.keys[:n] {
		b.tags[i] = s.tag(key)
	}
}

func (b *batch) fetch(n int, slots []uint64, shift uint) {
	for i, tag := range b.tags[:n] {
		b.slots[i] = slots[tag>>(shift&63)]
	}
}

// match sets ids to what the first slots say, and returns the keys for which that may be wrong.
// An empty slot settles a key unless it is to be added.
func (b *batch) match(ids []int, entries []entry, add bool) (unsure []uint8) {
	count := 0
	for i, slot := range b.slots[:len(ids)] {
		id, key := int(slot&idMask)-1, b.keys[i]
		known, empty := &entries[id&(len(entries)-1)], id>>63
		differs := bit((known.head^key.head)|(known.tail^key.tail) != 0) | bit(key.tail == isLong)
		ids[i], b.unsure[count%batchSize] = id, uint8(i)
		count += differs&^empty | bit(add)&empty
	}
	return b.unsure[:count]
}

// lookUp sets ids to the ids of a batch of keys of a column, and to -1 for one that is missing, unless it adds those.
func (d *dictionary) lookUp(ids []int, b *batch, from *column, position func(i int) int, add bool) {
	if add {
		d.reserve(len(ids))
	}
	b.hash(len(ids), d.digest)
	b.fetch(len(ids), d.slots, d.shift)
	for _, i := range b.match(ids, d.entries[:cap(d.entries)], add) {
		ids[i] = d.probe(entry{b.keys[i], position(int(i))}, b.tags[i], from, add)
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
	var b batch
	for lo := 0; lo < len(ids); lo += batchSize {
		n := min(batchSize, len(ids)-lo)
		from.digests(b.keys[:n], first+lo, d.seed)
		d.lookUp(ids[lo:lo+n], &b, from, func(i int) int { return first + lo + i }, add)
	}
}

// absorb adds the keys of another dictionary over the same column, and returns their ids in this one.
func (d *dictionary) absorb(other *dictionary) []int {
	ids := scratch[int](len(other.entries))
	var b batch
	serial(len(ids), batchSize, func(lo, hi int) {
		entries := other.entries[lo:hi]
		for i := range entries {
			b.keys[i] = entries[i].digest
		}
		d.lookUp(ids[lo:hi], &b, d.source, func(i int) int { return entries[i].position }, true)
	})
	return ids
}

// release ends the use of the dictionary.
func (d *dictionary) release() {
	release(d.slots)
	release(d.room)
}
