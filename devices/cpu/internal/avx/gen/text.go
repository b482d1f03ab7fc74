package main

import "math"

func textKernels() {
	kernel("Digests", "(heads, tails *int, data *byte, offsets *int, n int) (anyLong bool)",
		"reads the first 16 bytes of each string, made up with zeros, as two big-endian words with their signs\n"+
			"inverted. The last byte is instead the length, or 16 if that is less. It reports whether any is 16.\n"+
			"N is a positive multiple of 8, and 16 bytes can be read from the start of every string.", digests)
	kernel("CompareDigests", "(out *byte, heads, tails, otherHeads, otherTails *int, n, ifLess, ifEqual int) (undecided bool)",
		"sets out to whether a digest is less than the other, or equal to it, as far as ifLess and ifEqual are -1\n"+
			"and not 0. It reports whether any two are equal and long. N is a positive multiple of 8.", compareDigests)
}

// reportAny sets a bool result to whether any lane of v is negative.
func (t lanes) reportAny(v vector, name string) {
	use("CMPQ", t.bitsOf(t.negative(v)), imm(0))
	set("SETNE", result(name))
}

// isLongShift moves the bit of a tail that says 16 into the sign.
const isLongShift = imm(63 - 4)

func digests() {
	heads, tails, data, offsets := argument("heads"), argument("tails"), argument("data"), argument("offsets")
	reversal := computeIn(vectorBytes(), byTier("VBROADCASTI32X4", "VBROADCASTI128"), constant(0x0001020304050607, 0x08090a0b0c0d0e0f))
	ones, signs, lowByte, sixteen, longs := i64.all(-1), i64.bits(1<<63), i64.all(math.MaxUint8), i64.all(16), zeros()
	// Every other string fills a vector, so that the halves of two unpack in order. That beats a gather.
	everyOther := func(first int) vector {
		v := newVector(vectorBytes())
		for i := range i64.count() / 2 {
			from := element(data, copyOf(at(offsets, 8*(first+2*i))), 1)
			if i == 0 {
				emit("VMOVUPS", []op{from, low(v, 16)}, []op{from}, []op{v})
			} else {
				set(byTier("VINSERTI32X4", "VINSERTI128"), imm(i), from, v, v)
			}
		}
		return compute("VPSHUFB", reversal, v)
	}
	doWhile(nonZero(parameter("n")), func() {
		even, odd := everyOther(0), everyOther(1)
		length := i64.min(i64.sub(load(vectorBytes(), at(offsets, 8)), load(vectorBytes(), at(offsets, 0))), sixteen)
		bits := compute("VPSLLQ", imm(3), length)
		// A shift of 64 or more, or of less than 0, leaves nothing.
		head := without(compute("VPUNPCKLQDQ", odd, even), compute("VPSRLVQ", bits, ones))
		tail := and(compute("VPUNPCKHQDQ", odd, even), compute("VPSLLVQ", compute("VPSLLQ", imm(3), i64.sub(sixteen, length)), ones))
		store(vectorBytes(), xor(head, signs), at(heads, 0))
		store(vectorBytes(), xor(or(without(tail, lowByte), length), signs), at(tails, 0))
		assign(longs, or(longs, length))
		advance(imm(vectorBytes()), heads, tails, offsets)
		update("SUBQ", imm(i64.count()), parameter("n"))
	})
	i64.reportAny(compute("VPSLLQ", isLongShift, longs), "anyLong")
}

func compareDigests() {
	out, n, i := argument("out"), argument("n"), copyOf(imm(0))
	heads, tails, otherHeads, otherTails := argument("heads"), argument("tails"), argument("otherHeads"), argument("otherTails")
	ifLess, ifEqual := i64.negative(repeated(8, parameter("ifLess"))), i64.negative(repeated(8, parameter("ifEqual")))
	longs := zeros()
	doWhile(less(i, n), func() {
		next := func(words integer) vector { return load(vectorBytes(), element(words, i, 8)) }
		head, tail, otherHead, otherTail := next(heads), next(tails), next(otherHeads), next(otherTails)
		sameHead := i64.compare(equals, head, otherHead)
		before := anyOf(i64.less(head, otherHead), both(sameHead, i64.less(tail, otherTail)))
		same := both(sameHead, i64.compare(equals, tail, otherTail))
		store(i64.count(), i64.bools(anyOf(both(before, ifLess), both(same, ifEqual))), element(out, i, 1))
		assign(longs, i64.choose(same, or(longs, tail), longs))
		advance(imm(i64.count()), i)
	})
	i64.reportAny(compute("VPSLLQ", isLongShift, longs), "undecided")
}
