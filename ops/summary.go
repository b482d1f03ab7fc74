package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// summary returns a column of data, of which each group was worked out from a group of entries.
// Absent offsets make a group of each.
func summary(data, groups device.Buffer, entries *array.Array, entryGroups device.Buffer) *array.Array {
	if trace.Current() == nil {
		return array.NewLeaf(data)
	}
	orEach := func(offsets device.Buffer, n int) device.Buffer {
		if offsets.Present() {
			return offsets
		}
		return evenOffsets(data.Device(), n, 1)
	}
	bounds := []device.Buffer{orEach(groups, data.Len())}
	var descend func(node *array.Array, offsets device.Buffer)
	descend = func(node *array.Array, offsets device.Buffer) {
		switch node.Kind() {
		case array.Leaf, array.Text:
			bounds = append(bounds, offsets)
		case array.Axis:
			descend(node.Child(), device.MapConstant(device.Mul, offsets, node.Size()))
		case array.Level:
			descend(node.Child(), lookUp(node.Offsets(), offsets))
		default:
			for _, field := range node.Fields() {
				descend(field, offsets)
			}
		}
	}
	descend(entries, orEach(entryGroups, entries.Len()))
	return array.Computed(data, trace.Grouped(bounds...), entries.Columns()...)
}

// perEntry is summary for one element from each entry.
func perEntry(data device.Buffer, entries *array.Array) *array.Array {
	return summary(data, device.Buffer{}, entries, device.Buffer{})
}
