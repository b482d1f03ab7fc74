package array

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// Concat joins the entries of one or more parts of one type.
func Concat(parts ...*Array) *Array {
	first := parts[0]
	out := &Array{kind: first.kind, size: first.size, data: first.data}
	var (
		values           []device.Buffer
		few              [32]*Array
		nullable, traced bool
	)
	if first.kind == Leaf {
		values = make([]device.Buffer, 0, len(parts))
	}
	// One pass, because a list may have more items than the cache holds.
	for _, part := range parts {
		out.n += part.n
		nullable, traced = nullable || part.valid.Present(), traced || part.mark.Live()
		if values != nil {
			values = append(values, part.data)
		}
	}
	if nullable {
		out.valid = device.Join(validities(parts)...)
	}
	switch first.kind {
	case Leaf:
		out.data = first.Device().Alloc(first.data.DType(), out.n)
		first.Device().Join(out.data, values)
		if traced || trace.Recording() {
			out.record(trace.Step{Reads: trace.Shifted(0), Pull: unjoin(lengths(parts))}, parts)
		}
	case Level, Text:
		out.data = joinOffsets(parts, out.n)
		fallthrough
	case Axis:
		out.child = Concat(children(slices.Grow(few[:0], len(parts)), parts)...)
		if first.kind != Axis && trace.Recording() {
			out.record(trace.Step{Reads: trace.Shifted(0)}, parts)
		}
	case Record:
		out.parts = first.parts.replaced(func(k int, _ *Array) *Array { return Concat(fields(parts, k)...) })
	}
	return out
}

func joinOffsets(parts []*Array, n int) device.Buffer {
	dev := parts[0].Device()
	offsets, at := dev.Alloc(dtype.Int64, n+1), 0
	dev.Iota(offsets.Slice(0, 1), 0, 0)
	for _, part := range parts {
		dev.Map(device.Add, offsets.Slice(at+1, at+1+part.n), part.data.Ends(), offsets.Slice(at, at+1))
		at += part.n
	}
	return offsets
}

// unjoin is the gradient of joining parts of the given sizes.
func unjoin(sizes []int) func(device.Buffer, trace.Inputs) {
	return func(cotangent device.Buffer, inputs trace.Inputs) {
		at := 0
		for k, size := range sizes {
			inputs.Add(k, cotangent.Slice(at, at+size))
			at += size
		}
	}
}
