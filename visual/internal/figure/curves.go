package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Curves shows values against their indices.
type Curves struct {
	Heading
	All []Curve // at most [MostCurves]
	Log bool
}

// MostCurves is how many curves can be told apart.
const MostCurves = styled.Hues

// Curve is one line. Its name is safe to print.
type Curve struct {
	Name   string
	Values []float64
}

// placeable reports whether a value has a place on the scale.
func (c *Curves) placeable(v float64) bool { return finite(v) && (!c.Log || v > 0) }

// survey returns a scale for all the curves, the length of the longest, and a line about each.
func (c *Curves) survey(ticks int) (s scale, longest int, summaries []string) {
	var all census
	for _, curve := range c.All {
		var own census
		left, firstLeft := 0, 0
		for i, v := range slices.Backward(curve.Values) {
			if c.placeable(v) {
				own.add(v)
			} else {
				left, firstLeft = left+1, i
			}
		}
		facts := []string{styled.Counted(len(curve.Values), "value")}
		if own.count > 0 {
			all.add(own.least, own.greatest)
			facts = append(facts, "last "+number(curve.Values[len(curve.Values)-1]),
				fmt.Sprintf("least %s at %d", number(own.least), slices.Index(curve.Values, own.least)))
		}
		summary := strings.Join(facts, ", ")
		if left > 0 {
			summary += fmt.Sprintf("; %s not drawn, the first %s at %d", styled.Count(left), number(curve.Values[firstLeft]), firstLeft)
		}
		longest, summaries = max(longest, len(curve.Values)), append(summaries, curve.Name+": "+summary)
	}
	return newScale(all.least, all.greatest, ticks, c.Log && all.count > 0), longest, summaries
}

// thin returns the indices that keep a curve's look with about limit points: its ends, and the least,
// the greatest and the first gap of each run. No spike is lost.
func (c *Curves) thin(values []float64, limit int) (kept []int) {
	step := 1
	if len(values) > limit {
		step = 2*len(values)/limit + 1
	}
	for start := 0; start < len(values); start += step {
		least, greatest, gap := -1, -1, -1
		for i := start; i < min(start+step, len(values)); i++ {
			switch v := values[i]; {
			case !c.placeable(v):
				if gap < 0 {
					gap = i
				}
			case least < 0:
				least, greatest = i, i
			case v < values[least]:
				least = i
			case v > values[greatest]:
				greatest = i
			}
		}
		kept = append(kept, least, greatest, gap)
	}
	if len(values) > 0 {
		kept = append(kept, 0, len(values)-1)
	}
	slices.Sort(kept)
	return slices.DeleteFunc(slices.Compact(kept), func(i int) bool { return i < 0 })
}
