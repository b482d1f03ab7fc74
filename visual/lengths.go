package visual

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lengths charts, for each level of x and of its fields, how long the sequences are, and how many
// slots padding them in batches would waste, unsorted against sorted by length.
// It panics with a [*ragged.Error] if x has no level.
func Lengths(x *ragged.Tensor) *Chart {
	const op, mostLevels = fault.Op("Lengths"), 4
	a := (*array.Array)(x).WithItems(op, "x")
	levels, count := listing.Levels(a, mostLevels)
	if count == 0 {
		panic(op.Errorf("x has no sequences: it is %s; group its rows with ragged.FromLengths", listing.Type(a)))
	}
	spread := &figure.Spread{Heading: figure.Heading{Title: "Lengths", Notes: []string{listing.Type(a)}}}
	if count > len(levels) {
		spread.Notes = append(spread.Notes, styled.Counted(count-len(levels), "more level")+" not drawn")
	}
	for _, level := range levels {
		spread.Levels = append(spread.Levels, figure.Distribute(level.Name, device.Lengths(level.Offsets())))
	}
	return &Chart{spread}
}
