package cpu

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// text is strings that are read eight bytes at a time, so that their lengths cause no branches.
type text struct {
	bytes   []byte // at least eight
	offsets []int
}

func textOf(keys device.Keys) text {
	t := text{view[byte](keys.Values), view[int](keys.Offsets)}
	if len(t.bytes) < 8 {
		t.bytes = append(make([]byte, 0, 8), t.bytes...)[:8]
	}
	return t
}

func (t text) len() int        { return len(t.offsets) - 1 }
func (t text) at(i int) []byte { return t.bytes[t.offsets[i]:t.offsets[i+1]] }

// head returns the first eight of n bytes from start, made up with zeros, as a number that sorts as they do.
func head(data []byte, start, n int) uint64 {
	at, missing := start, uint(0)
	if last := len(data) - 8; start > last {
		at, missing = last, uint(start-last)*8&63
	}
	return binary.BigEndian.Uint64(data[at:at+8]) << missing &^ (math.MaxUint64 >> (uint(n) * 8))
}

// batchSize is how many keys go through each stage of a job together.
const batchSize = 128

// digests stand for a batch of strings, and sort as those do, by head and then by tail. A digest is the first
// 15 bytes and the length, which counts up to isLong; only long strings can tie and yet differ.
type digests struct{ heads, tails [batchSize]int }

const isLong = 16

// read fills [at, at+n) from string first on, and reports whether any is long.
func (d *digests) read(at, n int, t text, first int) (anyLong bool) {
	offsets, done := t.offsets[first:first+n+1], 0
	if avx.Enabled() {
		for done = n &^ 7; done > 0 && offsets[done-1]+16 > len(t.bytes); {
			done -= 8
		}
		anyLong = done > 0 && avx.Digests(&d.heads[at], &d.tails[at], &t.bytes[0], &offsets[0], done)
	}
	return readDigests(d.heads[at+done:at+n], d.tails[at+done:], t.bytes, offsets[done:]) || anyLong
}

func readDigests(heads, tails []int, data []byte, offsets []int) (anyLong bool) {
	start, lengths := offsets[0], 0
	for i, end := range offsets[1:] {
		n := min(end-start, isLong)
		heads[i] = int(head(data, start, n)) ^ math.MinInt
		tails[i] = (int(head(data, start+8, (n-8)&^((n-8)>>63)))&^0xff | n) ^ math.MinInt
		start, lengths = end, lengths|n
	}
	return lengths >= isLong
}

// cycle is read for strings that repeat.
func (d *digests) cycle(n int, t text, first int) {
	for at := 0; at < n; first = 0 {
		part := min(n-at, t.len()-first)
		d.read(at, part, t, first)
		at += part
	}
}

func (host) Compare(fn device.Func, dst device.Buffer, a, b device.Keys) {
	job := comparison{view[uint8](dst), textOf(a), textOf(b), -bit(fn != device.Equal), -bit(fn != device.Less)}
	share(dst.Len(), grain(8+(a.Values.Len()+b.Values.Len())/max(dst.Len(), 1)), job, comparison.fill)
}

type comparison struct {
	out             []uint8
	a, b            text
	ifLess, ifEqual int // -1 if the result is then true, else 0
}

func (c comparison) fill(lo, hi int) {
	var x, y digests
	for at := lo; at < hi; at += batchSize {
		out := c.out[at:min(at+batchSize, hi)]
		// The digests of a single string serve every batch.
		if c.a.len() > 1 || at == lo {
			x.cycle(len(out), c.a, at%c.a.len())
		}
		if c.b.len() > 1 || at == lo {
			y.cycle(len(out), c.b, at%c.b.len())
		}
		done := 0
		if n := len(out) &^ 7; n > 0 && avx.Enabled() &&
			!avx.CompareDigests(&out[0], &x.heads[0], &x.tails[0], &y.heads[0], &y.tails[0], n, c.ifLess, c.ifEqual) {
			done = n
		}
		for i := done; i < len(out); i++ {
			order := 2*sign(x.heads[i], y.heads[i]) + sign(x.tails[i], y.tails[i])
			if order|(^x.tails[i]&isLong) == 0 {
				order = bytes.Compare(c.a.cyclic(at+i), c.b.cyclic(at+i))
			}
			out[i] = uint8(bit(order < 0)&c.ifLess | bit(order == 0)&c.ifEqual)
		}
	}
}

// sign is cmp.Compare without a branch.
func sign(a, b int) int { return bit(a > b) - bit(a < b) }

func (t text) cyclic(i int) []byte {
	if i >= t.len() {
		i %= t.len()
	}
	return t.at(i)
}
