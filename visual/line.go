package visual

import (
	"cmp"
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Line charts numbers against their indices. Each argument is a slice or a tensor, or a string that
// names the next one: Line("train", a, "test", b). A tensor of sequences or a matrix gives a line for
// each item, and records give one for each field. NaNs, infinities and nulls leave gaps, which are counted.
// To redraw it in place, pass it to [display.Live], or use [ProgressBar.Plot].
// It panics with a [*ragged.Error] if an argument holds anything but numbers.
func Line(namesAndValues ...any) *Chart {
	var set curveSet
	for i := 0; i < len(namesAndValues); i++ {
		name, named := namesAndValues[i].(string)
		if named {
			if i++; i == len(namesAndValues) {
				panic(lineOp.Errorf("the name %q has no values after it", name))
			}
		} else if name = "values"; len(namesAndValues) > 1 {
			name = fmt.Sprint("argument ", i)
		}
		set.add(caption(name), argument(lineOp, caption(name), namesAndValues[i]))
	}
	if len(namesAndValues) == 0 {
		panic(lineOp.Errorf("there are no values; want a slice or a tensor of numbers"))
	}
	curves := &figure.Curves{Heading: figure.Heading{Title: string(lineOp)}, All: set.drawn}
	if set.left > 0 {
		curves.Notes = []string{styled.Counted(set.left, "more line") + " not drawn"}
	}
	return &Chart{curves}
}

const lineOp fault.Op = "Line"

// curveSet keeps the first curves, and counts the rest.
type curveSet struct {
	drawn []figure.Curve
	left  int
}

func (s *curveSet) add(name string, a *array.Array) {
	switch dims := a.Dims(); {
	case len(a.Elements().Fields()) > 0:
		for k, field := range a.Elements().Names() {
			s.add(listing.FieldPath(name, field), a.Field(k))
		}
	case len(dims) == 1 || len(dims) == 2 && dims[1] == 1:
		if len(s.drawn) == figure.MostCurves {
			s.left++
		} else {
			s.drawn = append(s.drawn, figure.Curve{Name: cmp.Or(name, "values"), Values: numbersOf(lineOp, name, a)})
		}
	case len(dims) == 2:
		room := min(figure.MostCurves-len(s.drawn), a.Len())
		for i := range room {
			curve := figure.Curve{Name: fmt.Sprintf("%s[%d]", name, i)}
			if values := numbersOf(lineOp, name, a.Item(i)); !a.IsNull(i) {
				curve.Values = values
			}
			s.drawn = append(s.drawn, curve)
		}
		s.left += a.Len() - room
	default:
		panic(lineOp.Errorf("%s is %s; want numbers, or sequences of them", name, listing.Type(a)))
	}
}

// LogScale returns a [Line] chart with a logarithmic y axis, on which values not above zero leave gaps.
// It panics with a [*ragged.Error] for any other chart.
func (c *Chart) LogScale() *Chart {
	curves, ok := c.given("LogScale").(*figure.Curves)
	if !ok {
		panic(fault.Op("LogScale").Errorf("only a chart made by visual.Line has a scale to change"))
	}
	scaled := *curves
	scaled.Log = true
	return &Chart{&scaled}
}
