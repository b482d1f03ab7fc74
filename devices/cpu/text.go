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

// head returns the first eight of n bytes from start, made up with zeros, as a number that sorts as they do.
func head(data []byte, start, n int) uint64 {
	at := min(start, len(data)-8)
	return binary.BigEndian.Uint64(data[at:at+8]) << (uint(start-at) * 8 & 63) & leading[min(uint(n), 8)]
}

// leading masks the first bytes of a head.
var leading = [9]uint64{0, 0xff << 56, 0xffff << 48, 0xffffff << 40, 0xffffffff << 32, 0xffffffffff << 24, 0xffffffffffff << 16, 0xffffffffffffff << 8, math.MaxUint64}

func (host) Compare(fn device.Func, dst device.Buffer, a, b device.Keys) {
	out, left, right := view[uint8](dst), textOf(a), textOf(b)
	parallel(len(out), grain(16+(len(left.bytes)+len(right.bytes))/max(len(out), 1)), func(lo, hi int) {
		compareStrings(fn, out[lo:hi], left, right, lo%a.Len(), lo%b.Len())
	})
}

// compareStrings goes on from string i of a and string j of b.
func compareStrings(fn device.Func, out []uint8, a, b text, i, j int) {
	ifLess, ifEqual := bit(fn != device.Equal), bit(fn != device.Less)
	for k := range out {
		from, to := a.offsets[i], b.offsets[j]
		m, n := a.offsets[i+1]-from, b.offsets[j+1]-to
		x, y := head(a.bytes, from, m), head(b.bytes, to, n)
		order := 2*(bit(x > y)-bit(x < y)) + bit(m > n) - bit(m < n)
		if bit(x == y)&bit(m > 8)&bit(n > 8) != 0 {
			order = bytes.Compare(a.bytes[from+8:from+m], b.bytes[to+8:to+n])
		}
		out[k] = uint8(bit(order < 0)&ifLess | bit(order == 0)&ifEqual)
		i = (i + 1) & -bit(i+2 < len(a.offsets))
		j = (j + 1) & -bit(j+2 < len(b.offsets))
	}
}
