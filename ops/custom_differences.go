package ops

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// differences is how the weighted sum of the results answers to a nudge of one element of x.
type differences struct {
	step      float64
	slopes    []float64 // of each result, across both sides
	down, up  float64   // the slope of the sum on each side
	steepness float64   // what the slope would be if no terms cancelled
	noise     float64   // how much of the slope may be rounding
}

// differences nudges element i by a multiple of the usual step, or by less if that leaves the domain of f.
func (c *gradientCheck) differences(i int, multiple float64) (differences, error) {
	step := multiple * max(math.Cbrt(c.epsilon), math.Sqrt(c.epsilon)*math.Abs(c.x.values[i]))
	for range 4 {
		below, okBelow := c.slopes(i, -step)
		above, okAbove := c.slopes(i, step)
		d := differences{step: step, slopes: make([]float64, len(c.weights))}
		for j := 0; okBelow && okAbove && j < len(c.weights); j++ {
			if weight := c.weights[j]; below[j] != 0 || above[j] != 0 {
				d.slopes[j] = (below[j] + above[j]) / 2
				d.down, d.up = d.down+weight*below[j], d.up+weight*above[j]
				d.steepness += math.Abs(weight) * max(math.Abs(below[j]), math.Abs(above[j]))
				d.noise += math.Abs(weight) * c.noise(c.y.values[j], step)
			}
		}
		if okBelow && okAbove && d.steepness < math.Inf(1) {
			return d, nil
		}
		step /= 32
	}
	return differences{}, checkGrad.Errorf("f has no slope at %s = %.6g: near there its result changes structure, or is not finite; "+
		"check at another point", c.x.place(i), c.x.values[i])
}

// slopes returns the slope of each result on one side of element i, unless a step there changes their structure.
func (c *gradientCheck) slopes(i int, step float64) ([]float64, bool) {
	moved := slices.Clone(c.x.values)
	if moved[i] += step; c.single {
		moved[i] = float64(float32(moved[i]))
	}
	y := c.resultAt(c.x.holding(moved))
	first := func(_ fault.Op, a, _ operand) *array.Array { return a.Array }
	if !slices.Equal(y.valid, c.y.valid) || fault.Catch(func() { pair(checkGrad, y.operand, c.y.operand, first) }) != nil {
		return nil, false
	}
	slopes := make([]float64, len(y.values))
	for j, value := range y.values {
		if value != c.y.values[j] { // an infinity that stays put is flat
			slopes[j] = (value - c.y.values[j]) / (moved[i] - c.x.values[i])
		}
	}
	return slopes, true
}

// noise is the slope that rounding alone could give a result.
func (c *gradientCheck) noise(result, step float64) float64 {
	const roundings = 4
	return roundings * c.epsilon * math.Abs(result) / step
}
