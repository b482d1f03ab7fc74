package scene

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Series is a bar for each of any number of values, bar i centred on x = i. Where bars would be too
// thin to see, neighbours share one, which shows their mean and, fainter, their maximum.
type Series struct {
	Values device.Buffer      // of Int64. Only what is drawn leaves their device.
	Noun   string             // what a value is, for the tooltip: "length"
	Detail func(i int) string // more about a value, if there are few enough to carry it
}

const (
	barPixels   = 3       // the least width of a bar
	seriesBytes = 120_000 // packed, for all the plots of a scene: it decides how far they can zoom in
	detailLimit = 256
	meanFill    = 0.55
	maxFill     = 0.2
)

// Bins summarises values in runs of Step. The last run may be short.
type Bins struct {
	Count, Step   int
	Sum, Min, Max []int
}

// Summarise returns at most limit bins of some values, which are not empty.
func Summarise(values device.Buffer, limit int) Bins {
	bins := Bins{Count: values.Len(), Step: (values.Len() + limit - 1) / limit}
	if bins.Step == 1 {
		bins.Sum = device.Download[int](values)
		bins.Min, bins.Max = bins.Sum, bins.Sum
		return bins
	}
	runs := RunOffsets(values, bins.Step)
	each := func(kind device.Reduction) []int { return device.Download[int](device.Reduce(kind, values, runs, 1)) }
	bins.Sum, bins.Min, bins.Max = each(device.Sum), each(device.Least), each(device.Greatest)
	return bins
}

// RunOffsets divides values into runs of a size. The last may be short.
func RunOffsets(values device.Buffer, size int) device.Buffer {
	return device.MapConstant(device.Min, device.Iota(values.Device(), (values.Len()+size-1)/size+1, 0, size), values.Len())
}

// size returns the number of values in bin i.
func (b Bins) size(i int) int { return min(b.Step, b.Count-i*b.Step) }

// Mean returns the mean of bin i.
func (b Bins) Mean(i int) float64 { return float64(b.Sum[i]) / float64(b.size(i)) }

func (p Plot) roomForBars() int { return int((p.Frame.X1 - p.Frame.X0) / barPixels) }

// Shared reports whether the values of the plot's series share bars.
func (p Plot) Shared() bool { return p.Series.Values.Len() > p.roomForBars() }

func (p Plot) bars() []Mark {
	bins := Summarise(p.Series.Values, p.roomForBars())
	var maxima, means []Mark
	for i := range bins.Sum {
		x0 := float64(i*bins.Step) - 0.5
		x1, mean := x0+float64(bins.size(i)), bins.Mean(i)
		means = append(means, Mark{At: Rect{x0, 0, x1, mean}, Color: Muted, Fill: meanFill})
		if most := float64(bins.Max[i]); most > mean {
			maxima = append(maxima, Mark{At: Rect{x0, mean, x1, most}, Color: Muted, Fill: maxFill})
		}
	}
	return append(maxima, means...)
}

// zoomable is a series as live.js takes it, to make bars for whatever range is in view.
type zoomable struct {
	Count   int      `json:"count"`
	Step    int      `json:"step"`
	Packed  []byte   `json:"packed"` // the values if Step is 1; else the sums, minima and maxima of the bins
	Noun    string   `json:"noun"`
	Details []string `json:"details,omitempty"`
}

// zoomable keeps every value if they pack into a budget of bytes, and else the finest bins that do.
func (s *Series) zoomable(budget int) *zoomable {
	if s == nil {
		return nil
	}
	n := s.Values.Len()
	z := &zoomable{Count: n, Step: 1, Noun: s.Noun}
	if n <= 2*budget { // few lengths pack into less than half a byte
		z.Packed = pack(budget, device.Download[int](s.Values))
	}
	for limit := min(budget, n) / 3; z.Packed == nil; limit /= 2 {
		bins := Summarise(s.Values, max(limit, 1))
		z.Step, z.Packed = bins.Step, pack(budget, bins.Sum, bins.Min, bins.Max)
	}
	if n <= detailLimit {
		for i := range n {
			z.Details = append(z.Details, s.Detail(i))
		}
	}
	return z
}

// pack returns numbers that are not negative as deflated varints, or nil once that passes a budget of bytes.
func pack(budget int, columns ...[]int) []byte {
	const piece = 1 << 15
	var packed bytes.Buffer
	var varints []byte
	deflater, _ := flate.NewWriter(&packed, flate.BestSpeed) // the level is valid, and a Buffer takes every write
	for _, column := range columns {
		for run := range slices.Chunk(column, piece) {
			varints = varints[:0]
			for _, v := range run {
				varints = binary.AppendUvarint(varints, uint64(v))
			}
			if _, _ = deflater.Write(varints); packed.Len() > budget {
				return nil
			}
		}
	}
	if _ = deflater.Close(); packed.Len() > budget {
		return nil
	}
	return packed.Bytes()
}
