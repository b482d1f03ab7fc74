package trace

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// band is the cotangent of some columns of a matrix, which waits for those of its other columns.
type band struct {
	device.Columns
	values device.Buffer
}

// AddColumns adds to some columns of the cotangent of input i, taken as a matrix. Cutting a matrix
// into bands, as the gates of a recurrent cell do, costs one pass over its cotangent and not one for each.
func (in Inputs) AddColumns(i int, columns device.Columns, values device.Buffer) {
	step := in.steps[i]
	if step < 0 {
		return
	}
	s := in.walk.waitingFor(step)
	if slices.ContainsFunc(s.bands, func(other band) bool {
		return other.Width != columns.Width || other.First < columns.First+columns.Count && columns.First < other.First+other.Count
	}) {
		in.walk.addBands(step)
	}
	s.bands = append(s.bands, band{columns, values})
}

// addBands sets the waiting bands, which do not overlap, side by side among zeros.
func (b *Backward) addBands(step int) {
	bands := b.sums[step].waiting.bands
	if b.sums[step].waiting.bands = nil; bands == nil {
		return
	}
	first, covered := bands[0], 0
	for _, band := range bands {
		covered += band.Count
	}
	b.add(step, 0, device.ByRows(first.values.Device(), first.values.DType(), b.steps[step].size/first.Width, first.Width, func(p device.Piece) device.Buffer {
		like := p.Rows(first.values)
		dev, t := like.Device(), like.DType()
		matrix := dev.Alloc(t, like.Len()/first.Count*first.Width)
		if covered < first.Width {
			dev.Map(device.Second, matrix, matrix, device.Constant(dev, t, 0))
		}
		for _, band := range bands {
			band.Set(matrix, p.Rows(band.values))
		}
		return matrix
	}))
}
