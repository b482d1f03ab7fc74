package main

func castKernels() {
	casts := newTable("Casts", "[dtype.Float64 + 1][dtype.Float64 + 1]", "Map", mapSignature, "")
	for _, from := range numbers {
		inputs := []input{{"a", from.size, ""}}
		casts.add("dtype.Bool", from.keys(), func() {
			elementwise(pace{from, 1}, 1, inputs, func(v []vector) (vector, verdict) { return from.bools(from.compare(differs, v[0], zeros())), nil })
		})
		for _, to := range []lanes{f32, f64, i32, i64} {
			if to == from {
				continue
			}
			width := lanes{size: max(from.size, to.size)}
			casts.add(to.keys()[0], from.keys(), func() {
				elementwise(pace{width, 1}, to.size, inputs, func(v []vector) (vector, verdict) { return cast(from, to, v[0]) })
			})
		}
	}
	casts.close("has the kernel, or nil, that gives one dtype from another. It ignores b, and leaves\nevery value that does not fit, among others.")
}

// cast finds a value hard if it may not fit.
func cast(from, to lanes, v vector) (vector, verdict) {
	if from == u8 {
		from, v = to.integers(), computeIn(vectorBytes(), "VPMOVZXB"+integerSuffix(to.size), v)
		if to == f64 {
			v, _ = toFloat64(i64, v)
			return v, nil
		}
	}
	switch [2]lanes{from, to} {
	case [2]lanes{to, to}:
		return v, nil
	case [2]lanes{i32, f32}:
		return compute("VCVTDQ2PS", v), nil
	case [2]lanes{f32, i32}:
		return compute("VCVTTPS2DQ", v), f32.compare(notLess, f32.abs(v), f32.all(0x1p31))
	case [2]lanes{i32, i64}:
		return computeIn(vectorBytes(), "VPMOVSXDQ", v), nil
	case [2]lanes{i64, i32}:
		return lowWords(v), beyondBits(v, 32)
	}
	wide, inexact := toFloat64(from, v)
	results, tooLarge := fromFloat64(to, wide)
	return results, anyHard(inexact, tooLarge)
}

// wholeShift is a float whose last bit is worth 1. Adding it to a number below 2⁵¹ in size rounds that,
// and leaves it as an integer in the low bits.
const wholeShift = 0x1.8p52

// toFloat64 also returns the lanes that it cannot convert exactly.
func toFloat64(t lanes, v vector) (vector, verdict) {
	switch t {
	case f32:
		return computeIn(vectorBytes(), "VCVTPS2PD", v), nil
	case i32:
		return computeIn(vectorBytes(), "VCVTDQ2PD", v), nil
	case i64:
		shift := f64.all(wholeShift)
		return f64.sub(i64.add(v, shift), shift), beyondBits(v, 52)
	}
	return v, nil
}

// fromFloat64 rounds to a float, or drops the fraction for an integer. It also returns the lanes that it cannot convert.
func fromFloat64(t lanes, v vector) (vector, verdict) {
	switch t {
	case f32:
		return computeIn(vectorBytes()/2, byTier("VCVTPD2PS", "VCVTPD2PSY"), v), nil
	case i32:
		return computeIn(vectorBytes()/2, byTier("VCVTTPD2DQ", "VCVTTPD2DQY"), v), notBelow(v, 0x1p31)
	case i64:
		shift := f64.all(wholeShift)
		return i64.sub(f64.add(f64.round(toZero, v), shift), shift), notBelow(v, 0x1p51)
	}
	return v, nil
}

// notBelow holds for NaN, and where v is at least limit in size.
func notBelow(v vector, limit float64) verdict {
	return f64.compare(notLess, f64.abs(v), f64.all(limit))
}

// beyondBits holds for the integers that so many bits, the sign's included, cannot hold.
func beyondBits(v vector, bits imm) verdict {
	return i64.compare(differs, i64.shiftRight(i64.add(v, i64.bits(1<<(bits-1))), bits), zeros())
}
