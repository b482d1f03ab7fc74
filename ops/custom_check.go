package ops

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

const checkGrad fault.Op = "CheckGrad"

// CheckGrad compares the gradient of f at x with finite differences, and returns nil if they agree. Otherwise the
// error names an element of x and one of the result, with the derivative by each method. F may return any structure.
//
// The tolerance follows the dtype: about 1% for float32, and 0.001% for float64. At a kink, such as that of ReLU,
// any slope between those on its two sides passes. Where rounding hides the answer, the error says so.
// F is called twice for each float of x, which may have up to 10,000.
func CheckGrad(f func(*ragged.Tensor) *ragged.Tensor, x *ragged.Tensor) error {
	const mostChecked = 10_000
	if f == nil {
		panic(checkGrad.Errorf("f is nil"))
	}
	in := offTape(tree(x).Given(checkGrad, "x"))
	if n := countFloats(in); n > mostChecked {
		panic(checkGrad.Errorf("x has %d floats, and each costs two calls of f; check on a part of it, of at most %d", n, mostChecked))
	}
	return newGradientCheck(f, in).run()
}

// gradientCheck tests one weighted sum of the results, whose whole gradient takes one backward pass.
type gradientCheck struct {
	f       func(*ragged.Tensor) *ragged.Tensor
	x, y    hostFloats
	weights []float64 // of y
	single  bool      // some floats are float32
	epsilon float64
}

func newGradientCheck(f func(*ragged.Tensor) *ragged.Tensor, x *array.Array) *gradientCheck {
	c := &gradientCheck{f: f, x: floatsOf(operand{"x", x}), epsilon: 0x1p-52}
	c.y = c.resultAt(x)
	for _, column := range slices.Concat(floatColumns(x), floatColumns(c.y.Array)) {
		if column.DType().IsHalf() {
			panic(checkGrad.Errorf("%v is too coarse for finite differences; check in float32 or float64, with ops.Cast", column.DType()))
		} else if column.DType() == dtype.Float32 {
			c.single, c.epsilon = true, 0x1p-23
		}
	}
	random := rand.New(rand.NewPCG(1, 1)) // unequal weights, so that mistakes do not cancel
	for range c.y.values {
		c.weights = append(c.weights, math.Copysign(0.5+random.Float64(), random.NormFloat64()))
	}
	return c
}

func (c *gradientCheck) resultAt(x *array.Array) hostFloats {
	var y *ragged.Tensor
	unrecorded(func() { y = c.f(tensor(x)) })
	return floatsOf(operand{"result", tree(y).Given(checkGrad, "the result of f")})
}

// gradient returns that of the weighted sum of the results from lo up to hi.
func (c *gradientCheck) gradient(lo, hi int) []float64 {
	weights := make([]float64, len(c.weights))
	copy(weights[lo:], c.weights[lo:hi])
	var dx *ragged.Tensor
	unrecorded(func() {
		dx = pullBack(checkGrad, c.f, tensor(c.x.Array), func(*array.Array) *array.Array { return c.y.holding(weights) })
	})
	return floatsOf(operand{Array: tree(dx)}).values
}

func (c *gradientCheck) run() error {
	gradient, interrupts := c.gradient(0, len(c.weights)), fault.NewWatch()
	if again := c.resultAt(c.x.Array); !array.Equal(again.Array, c.y.Array) {
		return checkGrad.Errorf("f gives another result each time; fix its seed, or whatever else it depends on")
	}
	if len(c.weights) == 0 || len(gradient) == 0 {
		return checkGrad.Errorf("x is %s and the result is %s, which leaves no derivative to check", c.x.Type(), c.y.Type())
	}
	if j := slices.IndexFunc(c.y.values, math.IsNaN); j >= 0 {
		return checkGrad.Errorf("%s is NaN, and so has no slope; check at another point", c.y.place(j))
	}
	var wrong []int
	var steepest, noisiest float64
	for i, valid := range c.x.valid {
		if interrupts.Check(); !valid {
			continue
		}
		d, err := c.differences(i, 1)
		if err != nil {
			return err
		}
		if !c.agrees(i, gradient[i], d) {
			if noise, ok := c.roundedAway(i, gradient[i], d); ok {
				d.noise = max(d.noise, noise)
			} else {
				wrong = append(wrong, i)
			}
		}
		steepest, noisiest = max(steepest, d.steepness), max(noisiest, d.noise)
	}
	switch {
	case len(wrong) > 0:
		return c.disagreement(wrong)
	case noisiest > steepest/10 && noisiest > 0.01: // a function that is flat but for its rounding has less
		return checkGrad.Errorf("the result is so large beside its slopes that rounding hides them; check in float64, or on smaller values")
	}
	return nil
}

// agrees reports whether a derivative lies between the slopes on the two sides of element i.
func (c *gradientCheck) agrees(i int, derivative float64, d differences) bool {
	miss := max(min(d.down, d.up)-derivative, derivative-max(d.down, d.up)) - d.noise - 2*math.Cbrt(c.epsilon)*d.steepness
	if miss <= 0 {
		return true
	}
	// At an inflection both sides err in one direction, and a longer step shows by how much.
	longer, err := c.differences(i, 2)
	return err == nil && miss <= math.Abs(longer.down+longer.up-d.down-d.up)/2
}

// roundedAway reports whether the miss at element i is a slope too slight to move its result, as in the tails of Tanh,
// and how slight that is.
func (c *gradientCheck) roundedAway(i int, derivative float64, d differences) (noise float64, ok bool) {
	miss := math.Abs(derivative - (d.down+d.up)/2)
	if !slices.ContainsFunc(c.y.values, func(y float64) bool { return miss <= c.noise(y, d.step) }) {
		return 0, false // without the search
	}
	j, _ := c.blame(i, d)
	noise = c.noise(c.y.values[j], d.step)
	return noise, miss <= noise && noise < math.Inf(1)
}

// blame finds, by halving, the result whose derivative by element i is furthest from its slope, and that derivative.
func (c *gradientCheck) blame(i int, d differences) (j int, derivative float64) {
	miss := func(lo, hi int) float64 {
		sum := c.gradient(lo, hi)[i]
		for k := lo; k < hi; k++ {
			sum -= c.weights[k] * d.slopes[k]
		}
		return math.Abs(sum)
	}
	for end := len(c.weights); end-j > 1; {
		middle := (j + end) / 2
		if first, second := miss(j, middle), miss(middle, end); first < second || math.IsNaN(second) && !math.IsNaN(first) {
			j = middle
		} else {
			end = middle
		}
	}
	return j, c.gradient(j, j+1)[i] / c.weights[j]
}

// disagreement describes the first of the wrong elements.
func (c *gradientCheck) disagreement(wrong []int) error {
	i := wrong[0]
	if idle := c.gradient(0, 0)[i]; math.Abs(idle) > 0 {
		return checkGrad.Errorf("the gradient of %s is %s though the cotangent is all zeros; a gradient must be multiplied by dy",
			c.x.place(i), c.rounded(idle))
	}
	d, _ := c.differences(i, 1) // as before
	j, derivative := c.blame(i, d)
	others := ""
	if len(wrong) > 1 {
		others = fmt.Sprintf("; %d of the %d floats of x disagree", len(wrong), len(c.x.values))
	}
	return checkGrad.Errorf("∂%s/∂%s is %s by the gradient, but %s by finite differences, where %s is %.6g%s",
		c.y.place(j), c.x.place(i), c.rounded(derivative), c.rounded(d.slopes[j]), c.x.place(i), c.x.values[i], others)
}

// rounded writes the digits of a slope that can be trusted.
func (c *gradientCheck) rounded(slope float64) string {
	if slope == 0 {
		return "0" // whatever its sign
	} else if c.single {
		return fmt.Sprintf("%.3g", slope)
	}
	return fmt.Sprintf("%.6g", slope)
}
