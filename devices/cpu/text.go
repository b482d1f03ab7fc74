package cpu

import (
	"bytes"
	"encoding/binary"
	"math"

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

func (t text) at(i int) []byte { return t.bytes[t.offsets[i]:t.offsets[i+1]] }

func (t text) cyclic(i int) []byte {
	if n := len(t.offsets) - 1; i >= n {
		i %= n
	}
	return t.at(i)
}

// head returns the first eight of n bytes from start, made up with zeros, as a number that sorts as they do.
func head(data []byte, start, n int) uint64 {
	at, missing := start, uint(0)
	if last := len(data) - 8; start > last {
		at, missing = last, uint(start-last)*8&63
	}
	return binary.BigEndian.Uint64(data[at:at+8]) << missing &^ (math.MaxUint64 >> (uint(n) * 8))
}

// prefixes gives each string from lo on a number that sorts as it does: its first seven bytes above its length,
// which counts up to eight. The strings repeat.
func (t text) prefixes(out []uint64, lo int) {
	for ; len(out) > 0; lo = 0 {
		n := min(len(out), len(t.offsets)-1-lo)
		prefixes(out[:n], t.bytes, t.offsets[lo], t.offsets[lo+1:])
		out = out[n:]
	}
}

func prefixes(out []uint64, data []byte, start int, ends []int) {
	for i, end := range ends[:len(out)] {
		out[i], start = head(data, start, end-start)&^0xff|uint64(min(end-start, 8)), end
	}
}

func (host) Compare(fn device.Func, dst device.Buffer, a, b device.Keys) {
	out, left, right := view[uint8](dst), textOf(a), textOf(b)
	parallel(len(out), grain(16+(len(left.bytes)+len(right.bytes))/max(len(out), 1)), func(lo, hi int) {
		var xs, ys [batchSize]uint64
		// The prefixes of a single string serve every batch.
		update := func(room []uint64, t text, at int) {
			if n := len(t.offsets) - 1; n > 1 || at == lo {
				t.prefixes(room, at%n)
			}
		}
		for at := lo; at < hi; at += batchSize {
			part := out[at:min(at+batchSize, hi)]
			update(xs[:len(part)], left, at)
			update(ys[:len(part)], right, at)
			if comparePrefixes(fn, part, &xs, &ys) {
				compareRests(fn, part, &xs, &ys, left, right, at)
			}
		}
	})
}

// holds says whether fn holds, given whether its first operand is less and whether the two are equal.
func holds(fn device.Func, less, equal bool) uint8 {
	return uint8(bit(less)&bit(fn != device.Equal) | bit(equal)&bit(fn != device.Less))
}

// undecided reports whether two prefixes are equal, and of strings that go on.
func undecided(x, y uint64) bool { return (x^y)|(^x&8) == 0 }

func comparePrefixes(fn device.Func, out []uint8, xs, ys *[batchSize]uint64) (anyUndecided bool) {
	open := 0
	for i, x := range xs[:len(out)] {
		out[i] = holds(fn, x < ys[i], x == ys[i])
		open |= bit(undecided(x, ys[i]))
	}
	return open != 0
}

func compareRests(fn device.Func, out []uint8, xs, ys *[batchSize]uint64, a, b text, first int) {
	for i := range out {
		if undecided(xs[i], ys[i]) {
			order := bytes.Compare(a.cyclic(first+i), b.cyclic(first+i))
			out[i] = holds(fn, order < 0, order == 0)
		}
	}
}
