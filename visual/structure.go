package visual

import (
	"cmp"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Structure charts the levels of x as nested spans, with their offsets, over its rows. Each field of a
// record has a band of its own. Where x is too large to draw, it shows both ends of each sequence,
// and every length below.
// It panics with a [*ragged.Error] if x is a scalar or a bundle.
func Structure(x *ragged.Tensor) *Chart {
	a := (*array.Array)(x).WithItems("Structure", "x")
	var b bander
	nest := &figure.Nest{Count: a.Len(), Top: b.bands(a, "", 0)}
	nest.Title, nest.Notes = "Structure", []string{listing.Type(a)}
	if b.count > mostBands {
		nest.Notes = append(nest.Notes, styled.Counted(b.count-mostBands, "more band")+" not drawn")
	}
	return &Chart{nest}
}

const mostBands = 12

// bander makes the first bands of a tensor, and counts them all.
type bander struct{ count int }

func (b *bander) bands(a *array.Array, path string, level int) []*figure.Band {
	if len(a.Fields()) > 0 {
		var group []*figure.Band
		for k, name := range a.Names() {
			group = append(group, b.bands(a.Field(k), listing.FieldPath(path, name), level)...)
		}
		return group
	}
	b.count++
	drawn := b.count <= mostBands
	band := &figure.Band{Name: cmp.Or(path, "rows"), Preview: preview(a), Null: a.Paged().IsNull}
	if a.Kind() == array.Level {
		band.Name, band.Count, band.Offset = listing.LevelName(path, level), a.Len(), a.Paged().Offsets().Int
		band.Lengths = func() device.Buffer { return device.Lengths(a.Offsets()) }
		band.Below = b.bands(a.Child(), path, level+1)
	}
	if !drawn {
		return nil
	}
	return []*figure.Band{band}
}

func preview(a *array.Array) figure.Preview {
	a = a.Paged()
	return func(i, width int) styled.Line { return listing.Entry(a, i).Inline(listing.Brief, width) }
}
