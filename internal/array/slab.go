package array

import "github.com/tensorrepl/tensorrepl/internal/device"

// Slab makes the many views that a list's items are, with one allocation for many nodes.
type Slab struct {
	free []Array
	made int
}

// copyOf returns a copy of a node. A nil slab allocates each by itself.
func (s *Slab) copyOf(a *Array) *Array {
	if s == nil {
		return new(*a)
	}
	if len(s.free) == 0 {
		const least, most = 16, 1024 // so that one item keeps few others' nodes alive
		s.free = make([]Array, min(max(s.made, least), most))
	}
	b := &s.free[0]
	*b, s.free, s.made = *a, s.free[1:], s.made+1
	return b
}

// Like returns the shape of a dense value that has no gradient, over other elements.
func (s *Slab) Like(a *Array, elements device.Buffer) *Array {
	b := s.copyOf(a)
	if a.kind == Leaf {
		b.data, b.mark, b.serial = elements, nil, 0
	} else {
		b.child = s.Like(a.child, elements)
	}
	return b
}
