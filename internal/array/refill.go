package array

import "github.com/tensorrepl/tensorrepl/internal/device"

// Refilled returns a, which is a Leaf under any levels and axes, with as many other values, which are in no trace,
// and with their null flags. The usual few nodes share one allocation, which is much of what a small op costs.
func (a *Array) Refilled(data, valid device.Buffer) *Array {
	var nodes []Array
	switch {
	case a.kind == Leaf:
		nodes = new([1]Array)[:]
	case a.child.kind == Leaf:
		nodes = new([2]Array)[:]
	case a.child.child.kind == Leaf:
		nodes = new([3]Array)[:]
	default:
		return a.WithChild(a.child.Refilled(data, valid))
	}
	for i := range len(nodes) - 1 {
		nodes[i], a = *a, a.child
		nodes[i].child = &nodes[i+1]
	}
	leaf := &nodes[len(nodes)-1]
	leaf.kind, leaf.scalar, leaf.n, leaf.data, leaf.valid = Leaf, a.scalar, a.n, data, valid
	return &nodes[0]
}
