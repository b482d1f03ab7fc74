package array

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// Take carries out a plan on entries of any type and depth. Positions count through the sources, which
// have one type, as if they were joined end to end.
func Take(plan device.Runs, sources ...*Array) *Array {
	return take(sources, &plan, device.Buffer{}, 1)
}

// take moves runs of width entries each. Origins, if present, says for each run under which single entry it lies.
func take(sources []*Array, runs *device.Runs, origins device.Buffer, width int) *Array {
	first := sources[0]
	out := &Array{kind: first.kind, n: device.Product(runs.Total, width), size: first.size}
	if flags := validities(sources); flags != nil {
		out.valid = runs.Move(width, flags...)
	}
	var few [2]*Array
	switch first.kind {
	case Leaf:
		out.data = runs.Move(width, buffers(sources)...)
		if Traced(sources...) {
			out.record(trace.Step{Reads: trace.Moved(*runs, width), Pull: untake(*runs, origins, width, lengths(sources))}, sources)
		}
	case Axis:
		out.data = first.data
		out.child = take(children(few[:0], sources), runs, origins, device.Product(width, first.size))
	case Level, Text:
		sequences, levels := runs.Scaled(width), buffers(sources)
		below := sequences.Descend(levels...)
		if out.data = below.Bounds; sequences.Bounds.Present() {
			out.data = takeOffsets(sequences, below, levels)
		}
		if !runs.Bounds.Present() {
			origins = runs.Starts
		}
		out.child = take(children(few[:0], sources), &below, origins, 1)
		if trace.Recording() {
			out.record(trace.Step{Reads: trace.Moved(*runs, width)}, sources)
		}
	case Record:
		if runs.Bounds.Present() && runs.Total < 4*runs.Starts.Len() && len(first.Fields()) > 1 {
			runs, origins = new(runs.Singly()), device.Buffer{} // runs this short are quicker spelt out once than read for each field
		}
		out.data = first.data
		out.parts = first.parts.replaced(func(k int, _ *Array) *Array { return take(fields(sources, k), runs, origins, width) })
	}
	return out
}

// takeOffsets returns the offsets of the planned sequences, in their new places. Below is the plan for what they hold.
func takeOffsets(runs, below device.Runs, levels []device.Buffer) device.Buffer {
	if dev := runs.Starts.Device(); len(levels) == 1 {
		// All that one run holds moves by the same distance.
		offsets := dev.Alloc(dtype.Int64, runs.Total+1)
		dev.Iota(offsets.Slice(0, 1), 0, 0)
		dev.Move(offsets.Ends(), []device.Buffer{levels[0].Ends()}, runs, 1)
		dev.Spread(device.Add, offsets.Ends(), offsets.Ends(), device.Map(device.Sub, below.Bounds.Starts(), below.Starts), runs.Bounds)
		return offsets
	}
	starts, ends := make([]device.Buffer, len(levels)), make([]device.Buffer, len(levels))
	for k, offsets := range levels {
		starts[k], ends[k] = offsets.Starts(), offsets.Ends()
	}
	lengths := runs.Move(1, ends...)
	lengths.Device().Map(device.Sub, lengths, lengths, runs.Move(1, starts...))
	return device.Scan(lengths)
}

// validities returns the null flags of every source, or nil if none of them can be null.
func validities(sources []*Array) []device.Buffer {
	nullable := false
	for _, source := range sources {
		nullable = nullable || source.valid.Present()
	}
	if !nullable {
		return nil
	}
	flags := make([]device.Buffer, len(sources))
	for k, source := range sources {
		if flags[k] = source.valid; !flags[k].Present() {
			flags[k] = device.Filled(source.Device(), dtype.Bool, source.n, 1)
		}
	}
	return flags
}

// buffers returns the data of each node. The caller must not change it.
func buffers(nodes []*Array) []device.Buffer {
	if len(nodes) == 1 {
		return unsafe.Slice(&nodes[0].data, 1)
	}
	data := make([]device.Buffer, len(nodes))
	for k, node := range nodes {
		data[k] = node.data
	}
	return data
}

func lengths(nodes []*Array) []int {
	counts := make([]int, len(nodes))
	for k, node := range nodes {
		counts[k] = node.n
	}
	return counts
}

func children(room, nodes []*Array) []*Array {
	for _, node := range nodes {
		room = append(room, node.child)
	}
	return room
}

func fields(records []*Array, k int) []*Array {
	nodes := make([]*Array, len(records))
	for i, record := range records {
		nodes[i] = record.Fields()[k]
	}
	return nodes
}
