package main

import "slices"

// interval is where the argument of a series lies.
type interval struct{ lo, hi float64 }

// series returns the sum of coefficient(i)·xⁱ over all i, by the polynomial of so many terms that is nearly the best there.
func series(x vector, in interval, terms int, coefficient func(i int) float64) vector {
	const negligibleAfter = 12 // more terms
	c := make([]float64, terms+negligibleAfter)
	for i := range c {
		c[i] = coefficient(i)
	}
	// Each last term is traded for lower ones, at the least cost in error that there is.
	for _, polynomial := range slices.Backward(in.chebyshev(len(c))[terms:]) {
		c = lessMultiple(c, c[len(c)-1], polynomial)[:len(c)-1]
	}
	sum := f64.all(c[terms-1])
	for _, next := range slices.Backward(c[:terms-1]) {
		f64.timesPlus(sum, x, f64.all(next))
	}
	return sum
}

// chebyshev returns, for each degree below n, the polynomial that stays nearest to 0 of those whose last coefficient is 1.
func (in interval) chebyshev(n int) [][]float64 {
	middle, quarter := (in.lo+in.hi)/2, (in.hi-in.lo)/4
	all := [][]float64{{1}, {-middle, 1}}
	for weight := 2 * quarter * quarter; len(all) < n; weight = quarter * quarter {
		last, before := all[len(all)-1], all[len(all)-2]
		all = append(all, lessMultiple(lessMultiple(append([]float64{0}, last...), middle, last), weight, before))
	}
	return all
}

// lessMultiple subtracts k·b from a in place.
func lessMultiple(a []float64, k float64, b []float64) []float64 {
	for i, v := range b {
		a[i] -= float64(k * v) // never fused, so that every processor generates the same constants
	}
	return a
}

func inverseFactorial(n int) float64 {
	factorial := 1.0
	for i := range n {
		factorial *= float64(i + 1)
	}
	return 1 / factorial
}

func alternating(i int) float64 { return float64(1 - i%2*2) }
