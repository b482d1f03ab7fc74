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

const mostLevels = 4 // that a chart of lengths or values describes

// Lengths charts, for each level of x and of its fields, how long the sequences are, and how many
// slots padding them in batches would waste, unsorted against sorted by length.
// It panics with a [*ragged.Error] if x has no level.
func Lengths(x *ragged.Tensor) *Chart {
	const op fault.Op = "Lengths"
	a := (*array.Array)(x).WithItems(op, "x")
	levels, count := listing.Levels(a, mostLevels)
	if count == 0 {
		panic(op.Errorf("x has no sequences: it is %s; group its rows with ragged.FromLengths", listing.Type(a)))
	}
	spread := &figure.Spread{Heading: figure.Heading{Title: "Lengths", Notes: []string{listing.Type(a)}}}
	spread.Notes = append(spread.Notes, nullSequences(a, ", of length 0")...)
	if count > len(levels) {
		spread.Notes = append(spread.Notes, styled.Counted(count-len(levels), "more level")+" not drawn")
	}
	for _, level := range levels {
		spread.Levels = append(spread.Levels, figure.Distribute(level.Name, device.Lengths(level.Offsets())))
	}
	return &Chart{spread}
}

// nullSequences counts them in each level, since a chart would pass them off as empty ones.
func nullSequences(a *array.Array, remark string) (notes []string) {
	levels, _ := listing.Levels(a, mostLevels)
	for _, level := range levels {
		if !device.All(level.Valid()) {
			_, valid := device.Partition(level.Valid())
			notes = append(notes, level.Name+" has "+styled.Counted(level.Len()-valid, "null sequence")+remark)
		}
	}
	return notes
}
