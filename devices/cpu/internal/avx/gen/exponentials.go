package main

import "math"

// precision says whether a function's results are kept as float64. Every function works in float64, so
// float32 results, which need shorter series, are almost always the nearest there is.
type precision struct{ double bool }

func (p precision) terms(forFloat32, forFloat64 int) int {
	if p.double {
		return forFloat64
	}
	return forFloat32
}

// The high part of ln 2 is short enough that its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// capped and clamped keep a NaN in x.
func capped(x vector, limit float64) vector { return compute("VMINPD", x, f64.all(limit)) }
func clamped(x vector, limit float64) vector {
	return capped(compute("VMAXPD", x, f64.all(-limit)), limit)
}

// doublings returns the whole number nearest to x/ln 2.
func doublings(x vector) vector { return f64.round(nearest, f64.mul(x, f64.all(math.Log2E))) }

// curve returns (eʳ-1-r)/r² for r within ln 2 / 2 of 0.
func (p precision) curve(r vector) vector {
	return series(r, interval{-math.Ln2 / 2, math.Ln2 / 2}, p.terms(7, 11), func(i int) float64 { return inverseFactorial(i + 2) })
}

// reduced writes eˣ as 2ⁿ(1+m).
func (p precision) reduced(x vector) (n, m vector) {
	n, r := doublings(x), clone(x)
	if p.double {
		f64.subProduct(f64.subProduct(r, n, f64.all(ln2High)), n, f64.all(ln2Low))
	} else {
		f64.subProduct(r, n, f64.all(math.Ln2))
	}
	return n, f64.addProduct(r, p.curve(r), f64.mul(r, r))
}

// powerOfTwo returns 2ⁿ, which is a normal number.
func powerOfTwo(n vector) vector { return f64.shiftLeft(f64.add(n, f64.all(wholeShift+1023)), 52) }

// scaled returns x·2ⁿ, rounded once.
func scaled(x, n vector) vector {
	if avx512 {
		return compute("VSCALEFPD", n, x)
	}
	half := f64.round(down, f64.mul(n, f64.all(0.5)))
	return f64.mul(f64.mul(x, powerOfTwo(half)), powerOfTwo(f64.sub(n, half)))
}

// twoToThe is good enough for a float32.
func twoToThe(t vector) vector {
	ofFraction := func(f vector) vector {
		return series(f, interval{-0.5, 0.5}, 8, func(i int) float64 { return math.Pow(math.Ln2, float64(i)) * inverseFactorial(i) })
	}
	if avx512 { // whose instructions know what to do with infinities
		f := compute("VREDUCEPD", imm(nearest), t)
		return scaled(ofFraction(f), f64.sub(t, f))
	}
	t = clamped(t, 200)
	n := f64.round(nearest, t)
	return f64.mul(ofFraction(f64.sub(t, n)), powerOfTwo(n))
}

func (p precision) exp(v []vector) (vector, verdict) {
	if !p.double {
		return twoToThe(f64.mul(v[0], f64.all(math.Log2E))), nil
	}
	n, m := p.reduced(clamped(v[0], 760)) // beyond that the result is 0 or infinite
	return scaled(f64.add(m, f64.all(1)), n), nil
}

// expMinusOne loses no digits near 0. X is not negative, and eˣ is finite.
func (p precision) expMinusOne(x vector) vector {
	n, m := p.reduced(x)
	scale := powerOfTwo(n)
	return f64.addProduct(f64.sub(scale, f64.all(1)), scale, m)
}

func (p precision) sigmoid(v []vector) (vector, verdict) {
	e, _ := p.exp([]vector{xor(v[0], f64.signBit())})
	one := f64.all(1)
	return f64.div(one, f64.add(e, one)), nil
}

// With m = e²ˣ-1, tanh x = m/(m+2). From 20 on it is 1.
func (p precision) tanh(v []vector) (vector, verdict) {
	x := capped(f64.abs(v[0]), 20)
	if !p.double {
		return or(shortTanh(x), f64.sign(v[0])), nil
	}
	m := p.expMinusOne(f64.add(x, x))
	return or(f64.div(m, f64.add(m, f64.all(2))), f64.sign(v[0])), nil
}

// shortTanh writes e²ˣ as 2ⁿ·2ᶠ, and 2ᶠ as Padé's ratio (even+odd)/(even-odd), which shares the one division.
func shortTanh(x vector) vector {
	const ln2, shift = math.Ln2, wholeShift + 1022
	shifted := f64.timesPlus(clone(x), f64.all(2/ln2), f64.all(shift))
	f := f64.timesPlus(x, f64.all(2/ln2), f64.sub(f64.all(shift), shifted))
	z := f64.mul(f, f)
	even := f64.timesPlus(f64.add(z, f64.all(180/(ln2*ln2))), z, f64.all(1680/(ln2*ln2*ln2*ln2)))
	odd := f64.mul(f64.timesPlus(z, f64.all(20/ln2), f64.all(840/(ln2*ln2*ln2))), f)
	half := f64.sub(f64.shiftLeft(shifted, 52), f64.all(0.5)) // (2ⁿ-1)/2
	above := f64.timesPlus(half, f64.add(even, odd), odd)
	return f64.div(above, f64.add(above, f64.sub(even, odd)))
}

func tanhSlope(v []vector) (vector, verdict) {
	return f64.mul(v[0], f64.mul(f64.sub(f64.all(1), v[1]), f64.add(f64.all(1), v[1]))), nil
}

func sigmoidSlope(v []vector) (vector, verdict) {
	return f64.mul(v[0], f64.mul(v[1], f64.sub(f64.all(1), v[1]))), nil
}

// nearOverflow is a little less than the logarithm of the greatest float64.
const nearOverflow = 700

// With m = eˣ-1, 2 sinh x = m + m/(m+1).
func (p precision) sinh(v []vector) (vector, verdict) {
	m := p.expMinusOne(f64.abs(v[0]))
	twice := f64.add(m, f64.div(m, f64.add(m, f64.all(1))))
	return or(f64.mul(twice, f64.all(0.5)), f64.sign(v[0])), notBelow(v[0], nearOverflow)
}

func (p precision) cosh(v []vector) (vector, verdict) {
	e, _ := p.exp([]vector{f64.abs(v[0])})
	half := f64.all(0.5)
	return f64.addProduct(f64.div(half, e), half, e), notBelow(v[0], nearOverflow)
}
