package main

import "math"

// π/2 in three parts.
const (
	quarterTurn    = 0x1.921fb54442d18p0
	quarterTurnLow = 0x1.1a62633145c07p-54
	quarterTurnEnd = math.Pi/2 - quarterTurn - quarterTurnLow
)

// farAngle is the size from which an angle is left to the caller.
const farAngle = 0x1p29

func (p precision) sin(v []vector) (vector, verdict) {
	sine, hard := p.turnedSine(f64.abs(v[0]), 0)
	return xor(sine, f64.sign(v[0])), hard
}

func (p precision) cos(v []vector) (vector, verdict) { return p.turnedSine(f64.abs(v[0]), 1) }

// turnedSine returns the sine of x plus no quarter turn, or one.
func (p precision) turnedSine(x vector, quarters float64) (vector, verdict) {
	hard := f64.compare(lessEqual, f64.all(farAngle), x)
	if p.double {
		return fullSine(x, quarters), hard
	}
	return shortSine(x, quarters), hard
}

// shortSine takes off half turns, which leaves a single series.
func shortSine(x vector, quarters float64) vector {
	var halves vector // the nearest whole number of them, shifted
	if quarters == 0 {
		halves = f64.timesPlus(clone(x), f64.all(1/math.Pi), f64.all(wholeShift))
	} else {
		halves = f64.add(f64.timesPlus(clone(x), f64.all(1/math.Pi), f64.all(quarters/2)), f64.all(wholeShift))
	}
	n := f64.sub(halves, f64.all(wholeShift))
	if quarters != 0 {
		n = f64.sub(n, f64.all(quarters/2))
	}
	r := f64.subProduct(f64.subProduct(clone(x), n, f64.all(2*quarterTurn)), n, f64.all(2*quarterTurnLow))
	ratio := series(f64.mul(r, r), interval{0, math.Pi * math.Pi / 4}, 6, func(i int) float64 { return alternating(i) * inverseFactorial(2*i+1) })
	return f64.mul(xor(r, f64.shiftLeft(halves, 63)), ratio)
}

// fullSine takes off quarter turns, and chooses between the series of the sine and of the cosine.
func fullSine(x vector, quarters float64) vector {
	shift := f64.all(wholeShift + quarters)
	turns := f64.addProduct(clone(shift), x, f64.all(2/math.Pi))
	n := f64.sub(turns, shift)
	low := pair{high: n}.times(pair{f64.all(-quarterTurnLow), f64.all(-quarterTurnEnd)})
	sum := exactSum(f64.subProduct(clone(x), n, f64.all(quarterTurn)), low.high) // whose first term is a multiple of the second's last place
	r, lost := sum.high, f64.add(sum.low, low.low)
	z, squares := f64.mul(r, r), interval{0, math.Pi * math.Pi / 16}
	sineRest := f64.mul(z, series(z, squares, 7, func(i int) float64 { return -alternating(i) * inverseFactorial(2*i+3) }))
	cosineRest := series(z, squares, 6, func(i int) float64 { return alternating(i) * inverseFactorial(2*i+4) })
	// The roundings of r and of 1 - r²/2 are made up for.
	near := exactSum(f64.all(1), f64.mul(z, f64.all(-0.5)))
	sine := f64.add(r, f64.addProduct(f64.mul(lost, near.high), r, sineRest))
	cosine := f64.add(near.high, f64.addProduct(f64.subProduct(near.low, r, lost), f64.mul(z, z), cosineRest))
	size := f64.choose(f64.negative(f64.shiftLeft(turns, 63)), cosine, sine)
	return xor(size, f64.sign(f64.shiftLeft(turns, 62)))
}

// atan2 finds the angle as a number of eighths of a turn, plus or minus an angle below π/8.
func (p precision) atan2(v []vector) (vector, verdict) {
	y, x := f64.abs(v[0]), f64.abs(v[1])
	steep := f64.less(x, y)
	lesser, greater := f64.choose(steep, x, y), f64.choose(steep, y, x)
	diagonal := f64.less(f64.mul(greater, f64.all(math.Sqrt2-1)), lesser)
	t := f64.div(f64.choose(diagonal, f64.sub(lesser, greater), lesser), f64.choose(diagonal, f64.add(lesser, greater), greater))
	z := f64.mul(t, t)
	rest := series(z, interval{0, 3 - 2*math.Sqrt2}, p.terms(7, 12), func(i int) float64 { return -alternating(i) / float64(2*i+3) })
	angle, eighths := f64.addProduct(clone(t), f64.mul(t, z), rest), f64.choose(diagonal, f64.all(1), zeros())
	reflect := func(where verdict, about float64) {
		angle = f64.choose(where, xor(angle, f64.signBit()), angle)
		eighths = f64.choose(where, f64.sub(f64.all(about), eighths), eighths)
	}
	reflect(steep, 2)
	reflect(f64.negative(v[1]), 4)
	angle = f64.addProduct(f64.addProduct(angle, eighths, f64.all(quarterTurnLow/2)), eighths, f64.all(quarterTurn/2))
	return or(angle, f64.sign(v[0])), anyOf(notBelow(f64.add(x, y), math.Inf(1)), f64.less(greater, f64.all(leastNormal)))
}
