package visual

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
)

// Histogram charts how the numbers of a slice, a matrix or a tensor of any structure are distributed.
// NaNs, infinities and nulls are counted apart.
// It panics with a [*ragged.Error] if values holds anything but numbers.
func Histogram(values any) *Chart {
	const op fault.Op = "Histogram"
	a := argument(op, "values", values)
	heading := figure.Heading{Title: string(op), Notes: append([]string{listing.Type(a)}, nullSequences(a, "")...)}
	return &Chart{figure.NewTally(heading, numbersOf(op, "values", a))}
}

// HeatMap charts a matrix, or sequences of numbers, as rows of shaded cells. Sequences of dense rows
// give a row of cells for each of those. Where there are too many to draw, a cell is the mean of a block,
// and is marked if the block holds a NaN or an infinity.
// It panics with a [*ragged.Error] if values holds anything but numbers, or has rows of several axes.
func HeatMap(values any) *Chart {
	const op fault.Op = "HeatMap"
	a := argument(op, "values", values)
	heading := figure.Heading{Title: "Heat map", Notes: append([]string{listing.Type(a)}, nullSequences(a, "")...)}
	heat := &figure.Heat{Heading: heading, Values: numbersOf(op, "values", a)}
	switch axes := len(a.Rows().Dims()); {
	case axes > 2:
		panic(op.Errorf("values is %s, whose rows have several axes; take one item with At, or use ops.Reshape", listing.Type(a)))
	case axes == 2:
		heat.Offsets = rowOffsets(a.Rows())
	case a.Levels() > 0:
		heat.Offsets = rowOffsets(a.Under(a.Levels() - 1))
	default:
		heat.Offsets = device.Iota(a.Device(), 2, 0, heat.Values.Data.Len())
	}
	return &Chart{heat}
}
