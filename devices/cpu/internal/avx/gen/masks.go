package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// span is the memory of one vector, of which a mask may leave out the last items. Those are never touched.
// AVX2 can mask only items of 4 or 8 bytes, so single bytes go by way of the stack.
type span struct {
	bytes, itemSize int
	masked          bool
	bits            reg.OpmaskVirtual // for AVX-512
	words           operand.Mem       // for AVX2
	total           integer           // for single bytes in AVX2: those in all the spans,
	before          int               // and in the ones before this
}

func whole(bytes int) span { return span{bytes: bytes} }

// longestMask is the most bytes that firstItems covers.
const longestMask = 256

// firstItems returns consecutive spans of some bytes each, which together hold the first n items, and at most 64.
func firstItems(n integer, itemSize, bytes, count int) []span {
	spans := slices.Repeat([]span{{bytes: bytes, itemSize: itemSize, masked: true}}, count)
	if avx512 {
		bits := copyOf(imm(-1))
		set("BZHIQ", n, bits, bits)
		for i := range spans {
			if spans[i].bits = registers.K(); i == 0 {
				set("KMOVQ", bits, spans[0].bits)
			} else {
				set("KSHIFTRQ", imm(i*bytes/itemSize), spans[0].bits, spans[i].bits)
			}
		}
		return spans
	}
	if itemSize == 1 {
		for i := range spans {
			spans[i].total, spans[i].before = n, i*bytes
		}
		return spans
	}
	// A mask is a window on ones that are followed by zeros.
	const words = longestMask / 8
	edge := constant(append(slices.Repeat([]uint64{math.MaxUint64}, words), make([]uint64, words)...)...).Offset(longestMask)
	back := copyOf(n)
	update("NEGQ", back)
	window := addressOf(element(addressOf(edge), back, itemSize))
	for i := range spans {
		spans[i].words = at(window, i*bytes)
	}
	return spans
}

// firstBytes returns the spans of a cache line that hold its first n bytes. AVX2 rounds n down to a multiple of 4.
func firstBytes(n integer) []span {
	if avx512 {
		return firstItems(n, 1, cacheLine, 1)
	}
	words := copyOf(n)
	update("SHRQ", imm(2), words)
	return firstItems(words, 4, 32, 2)
}

func (s span) maskedMove() string {
	return map[int]string{1: "VMOVDQU8", 2: "VMOVDQU16", 4: "VMOVDQU32", 8: "VMOVDQU64"}[s.itemSize]
}

// load gives zeros for the items that are left out.
func (s span) load(from operand.Mem) vector {
	switch {
	case !s.masked:
		return load(s.bytes, from)
	case avx512:
		return computeIn(s.bytes, s.maskedMove()+".Z", from, s.bits)
	case s.total != nil:
		return s.loadOver(from, zeros())
	}
	return compute("VMASKMOVPS", from, load(s.bytes, s.words))
}

// loadOver takes the items that are left out from rest.
func (s span) loadOver(from operand.Mem, rest vector) vector {
	switch rest = low(rest, s.bytes); {
	case !s.masked:
		return s.load(from)
	case avx512:
		return computeIn(s.bytes, "VPBLENDM"+integerSuffix(s.itemSize), from, rest, s.bits)
	case s.total != nil:
		line := stackLine(spillLine)
		store(s.bytes, rest, at(line, 0))
		copySingly(line, addressOf(from), imm(0), s.singleBytes())
		return load(s.bytes, at(line, 0))
	}
	mask := load(s.bytes, s.words)
	return compute("VBLENDVPS", mask, compute("VMASKMOVPS", from, mask), rest)
}

func (s span) store(v vector, to operand.Mem) {
	switch v = low(v, s.bytes); {
	case !s.masked:
		store(s.bytes, v, to)
	case avx512:
		set(s.maskedMove(), v, s.bits, to)
	case s.total != nil:
		line := stackLine(spillLine)
		store(s.bytes, v, at(line, 0))
		copySingly(addressOf(to), line, imm(0), s.singleBytes())
	default:
		set("VMASKMOVPS", v, load(s.bytes, s.words), to)
	}
}

func (s span) singleBytes() integer { return smaller(imm(s.bytes), minus(s.total, imm(s.before))) }

// copySingly copies bytes [lo, hi) one at a time, which is all that AVX2 can do with a few.
func copySingly(to, from integer, lo, hi op) {
	i := copyOf(lo)
	while(less(i, hi), func() {
		b := registers.GP64()
		set("MOVBQZX", element(from, i, 1), b)
		set("MOVB", b.As8(), element(to, i, 1))
		advance(imm(1), i)
	})
}
