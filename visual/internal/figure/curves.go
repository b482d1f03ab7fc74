package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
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
	Values Numbers // absent for a null sequence
}

// outline is the points that keep a curve's look: its ends, and the least, the greatest and the first gap
// of each run. No spike is lost.
type outline struct {
	name         string
	null         bool
	length, gaps int
	points       []point
}

type point struct {
	index int
	value float64
}

// placeable reports whether a value has a place on the scale.
func (c *Curves) placeable(v float64) bool { return finite(v) && (!c.Log || v > 0) }

// outlines returns about limit points of each curve.
func (c *Curves) outlines(limit int) (outlines []outline) {
	for _, curve := range c.All {
		outlines = append(outlines, c.outline(curve, limit))
	}
	return outlines
}

func (c *Curves) outline(curve Curve, limit int) outline {
	if !curve.Values.Data.Present() {
		return outline{name: curve.Name, null: true}
	}
	values := curve.Values.Floats()
	n, dev := values.Len(), values.Device()
	o := outline{name: curve.Name, length: n}
	if n == 0 {
		return o
	}
	step := 1
	if n > limit {
		step = 2*n/limit + 1
	}
	runs, indices, kept := scene.RunOffsets(values, step), device.Iota(dev, n, 0, 1), []int{0, n - 1}
	last := indices.Slice(n-1, n)
	keepFirst := func(candidates device.Buffer) {
		kept = append(kept, device.Download[int](device.Reduce(device.Least, candidates, runs, 1))...)
	}
	placed := finiteMask(values)
	if c.Log {
		placed = device.BothTrue(placed, device.Map(device.Less, device.Upload(dev, 0.0), values))
	}
	if device.All(placed) {
		placed = device.Buffer{}
	} else {
		_, count := device.Partition(placed)
		o.gaps = n - count
		keepFirst(device.Select(placed, last, indices))
	}
	for kind, never := range map[device.Reduction]float64{device.Least: math.Inf(1), device.Greatest: math.Inf(-1)} {
		drawn := where(placed, values, never)
		keepFirst(device.Select(device.Spread(device.Equal, drawn, device.Reduce(kind, drawn, runs, 1), runs), indices, last))
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	for k, v := range device.Download[float64](device.Rows(device.Upload(dev, kept...)).Move(1, values)) {
		o.points = append(o.points, point{kept[k], v})
	}
	return o
}

// survey returns a scale for all the curves, the length of the longest, and a line about each.
func (c *Curves) survey(outlines []outline) (s scale, longest int, summaries []string) {
	const ticks = 5
	var all census
	isGap, byValue := func(p point) bool { return !c.placeable(p.value) }, func(p, q point) int { return cmp.Compare(p.value, q.value) }
	for _, o := range outlines {
		facts := []string{styled.Counted(o.length, "value")}
		if drawn := slices.DeleteFunc(slices.Clone(o.points), isGap); len(drawn) > 0 {
			least, greatest := slices.MinFunc(drawn, byValue), slices.MaxFunc(drawn, byValue)
			all.add(least.value, greatest.value)
			facts = append(facts, "last "+number(o.points[len(o.points)-1].value), fmt.Sprintf("least %s at %d", number(least.value), least.index))
			if greatest.index > 0 && greatest.index < o.length-1 { // a peak; at an end, it would only lengthen the line
				facts = append(facts, fmt.Sprintf("greatest %s at %d", number(greatest.value), greatest.index))
			}
		}
		summary := strings.Join(facts, ", ")
		if o.null {
			summary = "null"
		} else if o.gaps > 0 {
			first := o.points[slices.IndexFunc(o.points, isGap)]
			summary += fmt.Sprintf("; %s not drawn, the first %s at %d", styled.Count(o.gaps), number(first.value), first.index)
		}
		longest, summaries = max(longest, o.length), append(summaries, o.name+": "+summary)
	}
	return newScale(all.least, all.greatest, ticks, c.Log && all.count > 0), longest, summaries
}
