package array

import "github.com/tensorrepl/tensorrepl/internal/device"

// Levels returns the number of levels above the rows.
func (a *Array) Levels() int {
	levels := 0
	for ; a.kind == Level && !a.scalar; a = a.child {
		levels++
	}
	return levels
}

// Under returns the node under the first levels.
func (a *Array) Under(levels int) *Array {
	for range levels {
		a = a.child
	}
	return a
}

// Rows returns the node under all levels.
func (a *Array) Rows() *Array { return a.Under(a.Levels()) }

// WithUnder returns the first levels of a over another node.
func (a *Array) WithUnder(levels int, node *Array) *Array {
	if levels == 0 {
		return node
	}
	return a.WithChild(a.child.WithUnder(levels-1, node))
}

// Elements returns the node under all levels and axes.
func (a *Array) Elements() *Array {
	for a.kind == Level || a.kind == Axis {
		a = a.child
	}
	return a
}

// WithElements returns the levels and axes of a over other elements.
func (a *Array) WithElements(elements *Array) *Array {
	if a.kind != Level && a.kind != Axis {
		return elements
	}
	return a.WithChild(a.child.WithElements(elements))
}

// Width returns the number of elements in one entry of a node that has no level.
func (a *Array) Width() int {
	width := 1
	for ; a.kind == Axis; a = a.child {
		width *= a.size
	}
	return width
}

// Dims returns the number of entries, then -1 for each level and the size of each axis. A scalar has none.
func (a *Array) Dims() []int {
	if a.scalar {
		return []int{}
	}
	dims := append(make([]int, 0, 4), a.n)
	for ; a.kind == Level; a = a.child {
		dims = append(dims, -1)
	}
	for ; a.kind == Axis; a = a.child {
		dims = append(dims, a.size)
	}
	return dims
}

// RowOffsets returns the offsets of a Level's sequences into the rows, through any levels between.
func (a *Array) RowOffsets() device.Buffer {
	offsets := a.data
	for a = a.child; a.kind == Level; a = a.child {
		offsets = device.Rows(offsets).Move(1, a.data)
	}
	return offsets
}
