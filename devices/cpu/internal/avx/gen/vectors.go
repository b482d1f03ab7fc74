package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vector is a register of 16, 32 or 64 bytes.
type vector = reg.VecVirtual

const cacheLine = 64

// vectorBytes is the size of the tier's widest vector.
func vectorBytes() int { return byTier(64, 32) }

func byTier[T any](forAVX512, forAVX2 T) T {
	if avx512 {
		return forAVX512
	}
	return forAVX2
}

// newVector returns the smallest register that holds the bytes.
func newVector(bytes int) vector {
	switch {
	case bytes > 32:
		return registers.ZMM()
	case bytes > 16:
		return registers.YMM()
	}
	return registers.XMM()
}

// low returns the part of v that holds its first bytes.
func low(v vector, bytes int) vector {
	switch {
	case bytes > 32:
		return v
	case bytes > 16:
		return v.AsY().(vector)
	}
	return v.AsX().(vector)
}

// computeIn emits an instruction whose result is a new vector of some bytes.
func computeIn(bytes int, opcode string, operands ...op) vector {
	v := newVector(bytes)
	set(opcode, append(operands, v)...)
	return v
}

// compute is computeIn for a result as wide as the last operand.
func compute(opcode string, operands ...op) vector {
	return computeIn(int(operands[len(operands)-1].(vector).Size()), opcode, operands...)
}

// repeated returns a vector that repeats the item of 1, 4 or 8 bytes in memory or at the start of a vector.
func repeated(size int, item op) vector {
	return computeIn(vectorBytes(), "VPBROADCAST"+integerSuffix(size), item)
}

func integerSuffix(size int) string { return map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}[size] }

func zeros() vector {
	v := newVector(vectorBytes())
	x := low(v, 16)
	emit(byTier("VPXORD", "VPXOR"), []op{x, x, x}, nil, []op{v})
	return v
}

func moveOf(bytes int) string {
	switch bytes {
	case 4:
		return "VMOVD"
	case 8:
		return "VMOVQ"
	}
	return "VMOVUPS"
}

func load(bytes int, from operand.Mem) vector { return computeIn(bytes, moveOf(bytes), from) }

func store(bytes int, v vector, to operand.Mem) {
	if bytes == 1 {
		set("VPEXTRB", imm(0), low(v, bytes), to)
	} else {
		set(moveOf(bytes), low(v, bytes), to)
	}
}

// stream writes a whole vector past the cache. Its place is aligned.
func stream(v vector, to operand.Mem) { set("VMOVNTPS", v, to) }
