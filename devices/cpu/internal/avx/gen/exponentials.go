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

// series returns the sum of coefficient(i)·xⁱ for i below terms.
func series(x vector, terms int, coefficient func(i int) float64) vector {
	sum := f64.all(coefficient(terms - 1))
	for i := terms - 2; i >= 0; i-- {
		sum = f64.addProduct(f64.all(coefficient(i)), sum, x)
	}
	return sum
}

func inverseFactorial(n int) float64 {
	factorial := 1.0
	for i := range n {
		factorial *= float64(i + 1)
	}
	return 1 / factorial
}

// The high part of ln 2 is short enough that its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// capped and floored keep a NaN in x.
func capped(x vector, limit float64) vector  { return compute("VMINPD", x, f64.all(limit)) }
func floored(x vector, limit float64) vector { return compute("VMAXPD", x, f64.all(limit)) }

// doublings returns the whole number nearest to x/ln 2.
func doublings(x vector) vector { return f64.round(nearest, f64.mul(x, f64.all(math.Log2E))) }

// curve returns (eʳ-1-r)/r² for r within ln 2 / 2 of 0.
func (p precision) curve(r vector) vector {
	return series(r, p.terms(8, 12), func(i int) float64 { return inverseFactorial(i + 2) })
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
func (p precision) scaled(x, n vector) vector {
	switch {
	case avx512:
		return compute("VSCALEFPD", n, x)
	case !p.double:
		return f64.mul(x, powerOfTwo(n))
	}
	half := f64.round(down, f64.mul(n, f64.all(0.5)))
	return f64.mul(f64.mul(x, powerOfTwo(half)), powerOfTwo(f64.sub(n, half)))
}

func (p precision) exp(v []vector) (vector, verdict) {
	limit := float64(p.terms(200, 760)) // beyond this the result is 0 or infinite
	n, m := p.reduced(capped(floored(v[0], -limit), limit))
	return p.scaled(f64.add(m, f64.all(1)), n), nil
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
	m := p.expMinusOne(f64.add(x, x))
	return or(f64.div(m, f64.add(m, f64.all(2))), f64.sign(v[0])), nil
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
