package cpu

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// secret keeps hashes unforeseeable, so that no set of keys is slow every time. No result depends on it.
type secret struct {
	head, tail uint64
	seed       maphash.Seed
}

func newSecret() secret { return secret{rand.Uint64(), rand.Uint64(), maphash.MakeSeed()} }

// hashBits is how much of a hash counts. Tests lower it to make keys collide.
var hashBits = ^uint64(0)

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

// batch is keys on their way through a dictionary. Each stage is a short loop, so that the cache misses of
// many overlap.
type batch struct {
	digests // of a number, its ordinal and 0; of a long string, its hash and isLong
	tags    [batchSize]uint64
	slots   [batchSize]uint64 // what each key finds first
	unsure  [batchSize]uint8
}

func (b *batch) load(n int, c *column, first int, seed maphash.Seed) {
	if c.numbers.Present() {
		ordinals(b.heads[:n], c.numbers.Slice(first, first+n), false)
	} else if b.read(0, n, c.text, first) {
		for i, tail := range b.tails[:n] {
			if tail&isLong != 0 {
				b.heads[i], b.tails[i] = int(maphash.Bytes(seed, c.at(first+i))&hashBits), isLong
			}
		}
	}
}

// hash gives each key a tag, which is a hash in the high half of a word.
func (b *batch) hash(n int, s *secret) {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴ divided by the golden ratio
	kept := hashBits &^ entryBits
	for i, head := range b.heads[:n] {
		hi, lo := bits.Mul64(uint64(head)^s.head, uint64(b.tails[i])^s.tail)
		b.tags[i] = (hi ^ lo) * golden & kept
	}
}

// fetch reads the slot most likely to be each key's own.
func (b *batch) fetch(n int, t *table) {
	slots, shift := t.slots, t.shift&63
	for i, tag := range b.tags[:n] {
		b.slots[i] = slots[tag>>shift]
	}
	if len(slots) <= cachedSlots {
		return
	}
	// Skipping the slots of other tags now lets match overlap the cache misses of the right entries.
	for i, slot := range b.slots[:n] {
		if tag := b.tags[i]; bit(slot != 0)&bit(slot^tag > entryBits) != 0 {
			b.slots[i] = slots[probe(slots, tag>>shift+1, tag)]
		}
	}
}

// probe returns the first slot from at on that is empty or has the tag.
func probe(slots []uint64, at, tag uint64) uint64 {
	for at &= uint64(len(slots) - 1); slots[at] != 0 && slots[at]^tag > entryBits; {
		at = (at + 1) & uint64(len(slots)-1)
	}
	return at
}

// match sets ids to what those slots say, and returns the keys for which that may be wrong.
// An empty slot settles a key unless adding is 1.
func (b *batch) match(ids []int, entries []entry, adding uint64) (unsure []uint8) {
	count := uint(0)
	for i, slot := range b.slots[:len(ids)] {
		known, tail := &entries[slot&entryBits], b.tails[i]
		ids[i], b.unsure[count%batchSize] = int(slot&entryBits)-1, uint8(i)
		count += uint(bit(min(uint64((known.head^b.heads[i])|(known.tail^tail)|tail&isLong), slot|adding) != 0))
	}
	return b.unsure[:count]
}

// entry is the digest of a key, and a position at which a column has it.
type entry struct{ head, tail, position int }

// table is the memory of a hash table with linear probing. A slot holds a tag above the index of an entry.
// Entry 0, which no key matches, is that of the empty slots, so an index is one more than an id.
type table struct {
	entries []entry
	slots   []uint64
	shift   uint // from a tag to its first slot
	release func()
}

const entryBits = 1<<32 - 1

// cachedSlots is the size up to which a table fits the cache. Tests lower it.
var cachedSlots = 1 << 17

// smallTable is kept for reuse, since allocating it would take longer than filling it.
type smallTable struct {
	entries [1 << 10]entry
	slots   [1 << 13]uint64
}

var smallTables = sync.Pool{New: func() any { return new(smallTable) }}

// newTable has room for n entries. It is sparse while that is cheap, since a collision is a mispredicted branch.
func newTable(n int) (t table) {
	power := min(bits.Len(uint(n-1))+1+bit(n <= 1<<15)+bit(n <= 1<<13), 32)
	if n <= len(smallTable{}.entries) {
		small := smallTables.Get().(*smallTable)
		t = table{entries: small.entries[:1:n], slots: small.slots[:1<<power], release: func() { smallTables.Put(small) }}
	} else {
		room, slots := scratch[int](3*n), scratch[uint64](1<<power)
		t = table{entries: unsafe.Slice((*entry)(unsafe.Pointer(&room[0])), n)[:1], slots: slots, release: func() { release(room); release(slots) }}
	}
	t.entries[0], t.shift = entry{tail: isLong + 1}, uint(64-power)
	share(len(t.slots), max(grain(8), cachedSlots), t.slots, func(slots []uint64, lo, hi int) { clear(slots[lo:hi]) })
	return t
}

// dictionary numbers the distinct keys of a column in the order in which it is given them.
type dictionary struct {
	table
	secret
	source *column
}

// keys returns the entries by id.
func (d *dictionary) keys() []entry { return d.entries[1:] }

// grow makes room for at least a batch more.
func (d *dictionary) grow() {
	device.CheckKeys(len(d.keys()))
	old := d.table
	d.table = newTable(max(2*cap(old.entries), len(old.entries)+batchSize))
	d.entries = append(d.entries, old.entries[1:]...)
	slots, shift := d.slots, d.shift&63
	serial(len(old.slots), grain(8), func(lo, hi int) {
		for _, slot := range old.slots[lo:hi] {
			if slot != 0 {
				at := slot >> shift
				for slots[at] != 0 {
					at = (at + 1) & uint64(len(slots)-1)
				}
				slots[at] = slot
			}
		}
	})
	old.release()
}

// lookUp sets ids to the ids of a batch of keys, and to -1 for one that is missing, unless it adds those.
// The keys are at positions of a column.
func (d *dictionary) lookUp(ids []int, b *batch, from *column, position func(i int) int, add bool) {
	if add && len(d.entries)+len(ids) > cap(d.entries) {
		d.grow()
	}
	b.hash(len(ids), &d.secret)
	b.fetch(len(ids), &d.table)
	slots, entries := d.slots, d.entries
	for _, i := range b.match(ids, entries, uint64(bit(add))) {
		key, tag := entry{b.heads[i], b.tails[i], position(int(i))}, b.tags[i]
		at := probe(slots, tag>>(d.shift&63), tag)
		for slots[at] != 0 && !d.same(entries[slots[at]&entryBits], key, from) {
			at = probe(slots, at+1, tag)
		}
		if add && slots[at] == 0 {
			slots[at] = tag | uint64(len(entries))
			entries = append(entries, key)
		}
		ids[i] = int(slots[at]&entryBits) - 1
	}
	if add {
		d.entries = entries
	}
}

func (d *dictionary) same(known, key entry, from *column) bool {
	return known.head == key.head && known.tail == key.tail &&
		(key.tail != isLong || bytes.Equal(d.source.at(known.position), from.at(key.position)))
}

// lookUpRange is lookUp for as many keys as there are ids, from key first on.
func (d *dictionary) lookUpRange(ids []int, from *column, first int, add bool) {
	var b batch
	for lo := 0; lo < len(ids); lo += batchSize {
		n := min(batchSize, len(ids)-lo)
		b.load(n, from, first+lo, d.seed)
		d.lookUp(ids[lo:lo+n], &b, from, func(i int) int { return first + lo + i }, add)
	}
}

// absorb adds the keys of another dictionary over the same column, and returns their ids in this one.
func (d *dictionary) absorb(other *dictionary) []int {
	ids := scratch[int](len(other.keys()))
	var b batch
	serial(len(ids), batchSize, func(lo, hi int) {
		entries := other.keys()[lo:hi]
		for i, e := range entries {
			b.heads[i], b.tails[i] = e.head, e.tail
		}
		d.lookUp(ids[lo:hi], &b, d.source, func(i int) int { return entries[i].position }, true)
	})
	return ids
}
