package main

import "math"

const leastNormal = 0x1p-1022

// exponentOf reads it from the bits of a positive normal number.
func exponentOf(x vector) vector {
	return f64.sub(or(i64.shiftRight(x, 52), f64.all(0x1p52)), f64.all(0x1p52+1023))
}

// raised returns a number whose exponent is the k of [split].
func raised(x vector) vector {
	return i64.add(x, i64.bits(math.Float64bits(1)-math.Float64bits(math.Sqrt2/2)))
}

// split writes a positive normal number as 2ᵏ(1+f), with 1+f between √½ and √2.
func split(x vector) (k, f vector) {
	bits := raised(x)
	return exponentOf(bits), f64.sub(i64.add(and(bits, i64.bits(1<<52-1)), f64.all(math.Sqrt2/2)), f64.all(1))
}

// With s = f/(2+f), ln(1+f) = 2s + 2s³/3 + 2s⁵/5 + …. logSeries returns that from the term in s to the given
// power on, divided by that power of s.
func logSeries(sSquared vector, power, terms int) vector {
	return series(sSquared, interval{0, 17 - 12*math.Sqrt2}, terms, func(i int) float64 { return 2 / float64(power+2*i) })
}

// shortLog returns the logarithm of a positive float32, to some 7½ bits for each term.
func shortLog(x vector, terms int) vector {
	bits := raised(x)
	var k vector
	if avx512 {
		k = compute("VGETEXPPD", bits) // split cannot, since the greatest float64s are raised to NaN
	} else {
		k = exponentOf(bits)
	}
	power := and(bits, f64.all(math.Inf(1)))
	s := f64.div(f64.sub(x, power), f64.add(x, power))
	return f64.addProduct(f64.mul(k, f64.all(math.Ln2)), s, logSeries(f64.mul(s, s), 1, terms))
}

// fullLog returns the logarithm of a positive number.
func fullLog(x vector) vector {
	tiny := f64.less(x, f64.all(leastNormal))
	k, f := split(f64.mul(x, f64.choose(tiny, f64.all(0x1p54), f64.all(1))))
	k = f64.sub(k, f64.choose(tiny, f64.all(54), zeros()))
	s := f64.div(f, f64.add(f, f64.all(2)))
	// As 2s = f - f²/2 + s·f²/2, the rounding of s touches only small terms.
	z, halfSquare := f64.mul(s, s), f64.mul(f64.mul(f, f64.all(0.5)), f)
	small := f64.addProduct(f64.mul(k, f64.all(ln2Low)), s, f64.addProduct(clone(halfSquare), z, logSeries(z, 3, 7)))
	return f64.addProduct(f64.sub(f, f64.sub(halfSquare, small)), k, f64.all(ln2High))
}

func (p precision) log(v []vector) (vector, verdict) {
	x := v[0]
	var y vector
	if p.double {
		y = fullLog(x)
	} else {
		y = shortLog(x, 5)
	}
	if avx512 {
		// A digit says what to give for each class of x. From the right: two kinds of NaN, 0, 1, -∞, ∞, negative, positive.
		update("VFIXUPIMMPD", imm(0), i64.bits(0x0353_0422), x, y)
		return y, nil
	}
	y = f64.choose(f64.less(x, f64.all(math.Inf(1))), y, x)
	y = f64.choose(f64.compare(equals, x, zeros()), f64.all(math.Inf(-1)), y)
	return f64.choose(f64.less(x, zeros()), f64.bits(0xfff8<<48), y), nil // the processor's own NaN
}

// pair is a number held as the sum of a float and a far smaller one.
type pair struct{ high, low vector }

// exactSum needs a to be 0, or to have at least the exponent of b.
func exactSum(a, b vector) pair {
	high := f64.add(a, b)
	return pair{high, f64.add(f64.sub(a, high), b)}
}

func (a pair) plus(b pair) pair {
	sum := exactSum(a.high, b.high)
	return pair{sum.high, f64.add(sum.low, f64.add(a.low, b.low))}
}

// times takes a low part that is nil to be 0.
func (a pair) times(b pair) pair {
	high := f64.mul(a.high, b.high)
	low := clone(high)
	update("VFMSUB231PD", a.high, b.high, low)
	if a.low != nil {
		f64.addProduct(low, a.low, b.high)
	}
	if b.low != nil {
		f64.addProduct(low, a.high, b.low)
	}
	return pair{high, low}
}

// longLog returns the logarithm of a positive normal number, to some 64 bits.
func longLog(x vector) pair {
	k, f := split(x)
	divisor := exactSum(f64.all(2), f)
	inverse := f64.div(f64.all(1), divisor.high)
	high := f64.mul(f, inverse)
	s := pair{high, f64.mul(f64.subProduct(f64.subProduct(f, high, divisor.high), high, divisor.low), inverse)}
	square := s.times(s)
	const twoThirds = 0x1.5555555555555p-1
	rest := exactSum(f64.all(twoThirds), f64.mul(square.high, logSeries(square.high, 5, 9)))
	rest.low = f64.add(rest.low, f64.all(2.0/3-twoThirds))
	fraction := pair{f64.add(s.high, s.high), f64.add(s.low, s.low)}.plus(square.times(s).times(rest))
	sum := pair{f64.mul(k, f64.all(ln2High)), f64.mul(k, f64.all(ln2Low))}.plus(fraction)
	return exactSum(sum.high, sum.low)
}

// longExp rounds only once, nearly, so that a power that a float can hold comes out exact.
func (p precision) longExp(x pair) vector {
	n := doublings(x.high)
	r := exactSum(f64.subProduct(clone(x.high), n, f64.all(ln2High)), f64.subProduct(clone(x.low), n, f64.all(ln2Low)))
	linear := exactSum(f64.all(1), r.high)
	small := f64.addProduct(f64.addProduct(linear.low, r.low, linear.high), p.curve(r.high), f64.mul(r.high, r.high))
	return scaled(f64.add(linear.high, small), n)
}

func (p precision) pow(v []vector) (vector, verdict) {
	x, y := v[0], v[1]
	size := f64.abs(x)
	var power, exponent vector
	if p.double {
		product := longLog(size).times(pair{high: y})
		power, exponent = p.longExp(product), product.high
	} else {
		exponent = f64.mul(shortLog(size, 6), y)
		power, _ = p.exp([]vector{exponent})
	}
	hard := anyOf(anyOf(notBelow(exponent, 1000), notBelow(x, math.Inf(1))), f64.less(size, f64.all(leastNormal)))
	// Zeros are too common to leave to the caller.
	vanishes := both(f64.compare(equals, x, zeros()), f64.less(zeros(), y))
	power = f64.choose(vanishes, zeros(), power)

	fractional := func(v vector) verdict { return f64.compare(differs, f64.round(toZero, v), v) }
	broken := fractional(y)
	odd := exceptIf(fractional(f64.mul(y, f64.all(0.5))), broken)
	power = f64.choose(odd, or(power, f64.sign(x)), power)
	return f64.choose(both(broken, f64.less(x, zeros())), f64.all(math.NaN()), power), exceptIf(hard, vanishes)
}
