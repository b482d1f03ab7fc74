package cpu

import (
	"slices"
	"sort"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (h host) SortValues(dst, values, offsets device.Buffer, descending bool) {
	switch values.DType().Size() {
	case 4:
		sortValues[int32](dst, values, offsets, descending)
	case 8:
		if values.DType() != dtype.Int64 || offsets.Len() != 2 || !sortByCounting(dst, values, descending) {
			sortValues[int](dst, values, offsets, descending)
		}
	default:
		order := h.Alloc(dtype.Int64, values.Len())
		h.SortSequences(order, values, offsets, descending)
		h.Move(dst, []device.Buffer{values}, device.Rows(order), 1)
	}
}

// sortByCounting sorts one sequence of Int64 values, if their range is narrow.
func sortByCounting(dst, values device.Buffer, descending bool) bool {
	const leastRepeats = 8
	least, greatest := device.Extent(values, device.Buffer{})
	if uint(greatest-least) >= uint(values.Len()/leastRepeats) {
		return false
	}
	counts, first, step := Device.Alloc(dtype.Int64, greatest-least+1), least, 1
	if count(view[int](counts), view[int](values), least); descending {
		slices.Reverse(view[int](counts))
		first, step = greatest, -1
	}
	Device.Spread(device.Second, dst, dst, device.Iota(Device, counts.Len(), first, step), device.Scan(counts))
	return true
}

func sortValues[W word](dst, values, offsets device.Buffer, descending bool) {
	job := valueSort[W]{codingOf[W](values.DType(), descending), view[W](dst), view[W](values)}
	shareSorts(offsets, job, valueSort[W].sort)
}

// valueSort turns values into words, sorts those, and turns them back.
type valueSort[W word] struct {
	coding[W]
	out, in []W
}

func (job valueSort[W]) sort(bounds []int, from, to int) {
	job.out, job.in = job.out[from:to], job.in[from:to]
	disguised := job.encodeAll()
	for s, end := range bounds[1:] {
		lo, hi := bounds[s]-from, end-from
		if sortWords(job.out[lo:hi]); disguised {
			job.restore(job.out[lo:hi], job.in[lo:hi])
		}
	}
	share(to-from, grain(8), job, func(job valueSort[W], lo, hi int) { job.decode(job.out[lo:hi]) })
}

func (job valueSort[W]) encodeAll() (disguised bool) {
	if len(job.in) <= grain(8) {
		return job.encode(job.out, job.in)
	}
	var found atomic.Bool
	parallel(len(job.in), grain(8), func(lo, hi int) {
		if job.encode(job.out[lo:hi], job.in[lo:hi]) {
			found.Store(true)
		}
	})
	return found.Load()
}

// restore gives the zeros and NaNs among sorted words their own bits again, in their first order.
func (c coding[W]) restore(words, in []W) {
	first := func(w W) int { return sort.Search(len(words), func(i int) bool { return words[i] >= w^c.flip }) }
	zero, nan := first(0), first(greatestWord[W]())
	for _, bits := range in {
		if magnitude := bits & greatestWord[W](); magnitude == 0 {
			words[zero] = mirrored(bits) ^ c.flip
			zero++
		} else if magnitude > c.infinity {
			words[nan] = mirrored(bits) ^ c.flip
			nan++
		}
	}
}
