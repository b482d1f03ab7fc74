package ops

import (
	"fmt"
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// checkLevels refuses b unless it has as many items as a, and the first depth levels of a.
func checkLevels(op fault.Op, a, b operand, depth int) {
	checkOutline(op, a, b, depth)
	if !sameLevels(a.Array, b.Array, depth) {
		panic(mismatchError(op, a, b, depth))
	}
}

// checkImplied is checkLevels for a value whose innermost lengths were worked out from an argument.
// Complaint is the format of the message, for the path, the length implied and the length found.
func checkImplied(op fault.Op, a, implied operand, depth int, complaint string) {
	checkOutline(op, a, implied, depth)
	checkLevels(op, a, implied, depth-1)
	if !sameLevels(a.Array, implied.Array, depth) {
		path, length, want := firstMismatch(a.Array, implied.Array, depth)
		panic(op.Errorf(complaint, path, want, length))
	}
}

func checkOutline(op fault.Op, a, b operand, depth int) {
	switch {
	case a.Levels() < depth:
		panic(op.Errorf("%s is %s, but %s is %s, which has fewer levels", b.name, b.Type(), a.name, a.Type()))
	case b.Levels() < depth:
		panic(op.Errorf("%s is %s, but %s is %s; want at least %s in common", b.name, b.Type(), a.name, a.Type(), fault.Count(depth, "level")))
	case a.Len() != b.Len():
		panic(op.Errorf("%s has %s, but %s has %d; want one for each", b.name, fault.Count(b.Len(), "item"), a.name, a.Len()))
	}
}

// sameLevels reports whether a has the first levels of b.
func sameLevels(a, b *array.Array, levels int) bool {
	for range levels {
		if a.Kind() != array.Level || !device.SameInts(a.Offsets(), b.Offsets()) {
			return false
		}
		a, b = a.Child(), b.Child()
	}
	return true
}

// everyDepth stands for a number of levels that reaches through all nodes.
const everyDepth = -1

// mismatchError describes the first place, within depth levels, where values with as many items differ in length.
func mismatchError(op fault.Op, a, b operand, depth int) *fault.Error {
	path, inA, inB := firstMismatch(a.Array, b.Array, depth)
	return op.Errorf("the structures differ: %s%s has length %d, but %s%[2]s has length %[5]d", a.name, path, inA, b.name, inB)
}

// firstMismatch returns the path of that place, such as "[3].muons[0]", and both lengths there.
func firstMismatch(a, b *array.Array, depth int) (path string, inA, inB int) {
	m := mismatchAmong(a, b, a.Len(), depth)
	if !a.IsScalar() {
		m.path = fmt.Sprintf("[%d]%s", m.entry, m.path)
	}
	return m.path, m.inA, m.inB
}

// mismatch is a place under one entry of a node.
type mismatch struct {
	entry    int
	path     string
	inA, inB int
}

// mismatchAmong searches the first n entries, depth first, and returns entry n if they agree.
// Up to the first mismatch, positions in a and in b are the same.
func mismatchAmong(a, b *array.Array, n, depth int) mismatch {
	found := mismatch{entry: n}
	switch kind := a.Kind(); {
	case depth == 0:
	case kind == array.Record:
		for k, field := range a.Fields() {
			if m := mismatchAmong(field, b.Fields()[k], found.entry, depth); m.entry < found.entry {
				found = mismatch{m.entry, fieldName("", a.Names()[k]) + m.path, m.inA, m.inB}
			}
		}
	case kind == array.Level || kind == array.Axis:
		left, right := hostOffsets(a), hostOffsets(b)
		for i := range n {
			if left[i+1] != right[i+1] {
				found = mismatch{entry: i, inA: left[i+1] - left[i], inB: right[i+1] - right[i]}
				break
			}
		}
		if m := mismatchAmong(a.Child(), b.Child(), left[found.entry], depth-1); m.entry < left[found.entry] {
			i := sort.SearchInts(left, m.entry+1) - 1
			found = mismatch{i, fmt.Sprintf("[%d]%s", m.entry-left[i], m.path), m.inA, m.inB}
		}
	}
	return found
}

func hostOffsets(node *array.Array) []int {
	if node.Kind() == array.Axis {
		return device.Download[int](evenOffsets(node.Device(), node.Len(), node.Size()))
	}
	return device.Download[int](node.Offsets())
}

// pathTo returns the indices, such as "[2][0]", of entry i of the node depth levels and axes under a.
func pathTo(a *array.Array, depth, i int) string {
	if a.IsScalar() {
		return ""
	}
	path := ""
	for ; depth > 0; depth-- {
		parent := a.Under(depth - 1)
		owner := sort.Search(parent.Len(), func(s int) bool { _, end := parent.Span(s); return end > i })
		start, _ := parent.Span(owner)
		path, i = fmt.Sprintf("[%d]%s", i-start, path), owner
	}
	return fmt.Sprintf("[%d]%s", i, path)
}

// elementName names element i of a value, as in "indices[2][0]".
func elementName(v operand, i int) string { return v.name + pathTo(v.Array, len(v.Dims())-1, i) }
