package main

import "math"

// quotient divides whole numbers below 2⁵³, whose rounded ratio never reaches the next whole number.
func quotient(v []vector) (vector, verdict) { return f64.div(v[0], v[1]), nil }

// remainder is exact, and has the sign of the dividend.
func remainder(v []vector) (vector, verdict) {
	a, b := f64.abs(v[0]), f64.abs(v[1])
	times := f64.round(toZero, f64.div(a, b))
	rest := f64.subProduct(a, times, b)
	rest = f64.choose(f64.less(rest, zeros()), f64.add(rest, b), rest) // the ratio was rounded up to a whole number
	return or(rest, f64.sign(v[0])), anyOf(notBelow(times, 0x1p52), notBelow(b, math.Inf(1)))
}
