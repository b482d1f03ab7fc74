package main

import "github.com/mmcloughlin/avo/reg"

// verdict is a bool for each lane: a mask register in AVX-512, and in AVX2 the sign bits of a vector.
type verdict = reg.Register

// relation is a comparison, by the processor's number for it. Only differs and notLess hold for NaN.
type relation imm

const (
	equals    relation = 0
	lessThan  relation = 1
	lessEqual relation = 2
	differs   relation = 4
	notLess   relation = 5
)

func (t lanes) less(a, b vector) verdict { return t.compare(lessThan, a, b) }

func (t lanes) compare(r relation, a, b vector) verdict {
	switch {
	case avx512:
		opcode, k := t.packed("CMP"), registers.K()
		if t == u8 {
			opcode = "VPCMPUB"
		}
		set(opcode, imm(r), b, a, k)
		return k
	case t.float:
		return compute(t.packed("CMP"), imm(r), b, a)
	case r == equals:
		return compute(t.packed("CMPEQ"), a, b)
	case r == differs:
		return inverse(t.compare(equals, a, b))
	case r == lessEqual && t == u8:
		return t.compare(equals, t.min(a, b), a)
	case r == lessEqual:
		return inverse(t.less(b, a))
	case t == u8:
		return inverse(t.compare(lessEqual, b, a))
	}
	return compute(t.packed("CMPGT"), a, b)
}

// negative looks only at the sign bit.
func (t lanes) negative(v vector) verdict {
	if avx512 {
		k := registers.K()
		set("VPMOV"+integerSuffix(t.size)+"2M", v, k)
		return k
	}
	return v
}

func combined(how string, a, b verdict) verdict {
	if avx512 {
		k := registers.K()
		set("K"+how+"Q", b, a, k)
		return k
	}
	return compute("V"+how+"PS", b, a)
}

func both(a, b verdict) verdict     { return combined("AND", a, b) }
func anyOf(a, b verdict) verdict    { return combined("OR", a, b) }
func exceptIf(a, b verdict) verdict { return combined("ANDN", b, a) }

// inverse is for AVX2, which lacks some comparisons of integers.
func inverse(v verdict) verdict { return xor(v.(vector), i64.all(-1)) }

func (t lanes) choose(v verdict, yes, no vector) vector {
	switch {
	case avx512:
		return computeIn(int(yes.Size()), "VPBLENDM"+integerSuffix(t.size), yes, no, v)
	case t == u8:
		return compute("VPBLENDVB", v, yes, no)
	}
	return compute("VBLENDV"+t.floatSuffix(), v, yes, no)
}

// bitsOf returns a bit for each lane.
func (t lanes) bitsOf(v verdict) integer {
	bits := registers.GP64()
	set(byTier("KMOVQ", "VMOVMSK"+t.floatSuffix()), v, bits)
	return bits
}

// bools returns a byte for each lane of a comparison.
func (t lanes) bools(v verdict) vector {
	ones := low(u8.all(1), t.count())
	if avx512 {
		return computeIn(t.count(), "VMOVDQU8.Z", ones, v)
	}
	flags := v.(vector)
	if t.size > 1 {
		if t.size == 8 {
			flags = lowWords(flags)
		} else {
			flags = compute("VPACKSSDW", upperHalf(flags), low(flags, 16))
		}
		for range t.size / 4 {
			flags = compute("VPACKSSWB", flags, flags)
		}
	}
	return and(flags, ones)
}

// trues undoes bools.
func (t lanes) trues(bools vector) verdict {
	if avx512 {
		k := registers.K()
		set("VPTESTMB", bools, bools, k)
		return k
	}
	if t.size > 1 {
		bools = computeIn(vectorBytes(), "VPMOVZXB"+integerSuffix(t.size), bools)
	}
	return t.integers().sub(zeros(), bools)
}

func upperHalf(v vector) vector {
	if v.Size() == 64 {
		return computeIn(32, "VEXTRACTF64X4", imm(1), v)
	}
	return computeIn(16, byTier("VEXTRACTF32X4", "VEXTRACTF128"), imm(1), v)
}

// lowWords keeps the low four bytes of every eight.
func lowWords(v vector) vector {
	if avx512 {
		return computeIn(32, "VPMOVQD", v)
	}
	return compute("VSHUFPS", imm(0b10_00_10_00), upperHalf(v), low(v, 16))
}
