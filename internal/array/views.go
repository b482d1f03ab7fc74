package array

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// Slice returns entries [lo, hi). Values are shared; offsets are counted afresh from 0.
func (a *Array) Slice(lo, hi int) *Array { return (*Slab)(nil).Slice(a, lo, hi) }

// Slice is [Array.Slice].
func (s *Slab) Slice(a *Array, lo, hi int) *Array {
	if lo == 0 && hi == a.n && !a.scalar {
		return a
	}
	b := s.copyOf(a)
	b.scalar, b.n, b.valid = false, hi-lo, a.valid.Slice(lo, hi)
	switch a.kind {
	case Leaf:
		b.data, b.mark = a.data.Slice(lo, hi), nil
		if Traced(a) {
			b.record(trace.Step{Reads: trace.Shifted(lo), Pull: func(g device.Buffer, in trace.Inputs) { in.AddAt(0, lo, g) }}, []*Array{a})
		}
	case Axis:
		b.child = s.Slice(a.child, lo*a.size, hi*a.size)
	case Level, Text:
		b.data = device.Map(device.Sub, a.data.Slice(lo, hi+1), a.data.Slice(lo, lo+1))
		b.child = s.Slice(a.child, a.data.Int(lo), a.data.Int(hi))
		if trace.Recording() {
			b.record(trace.Step{Reads: trace.Shifted(lo)}, []*Array{a})
		}
	case Record:
		b.parts = a.parts.replaced(func(_ int, field *Array) *Array { return s.Slice(field, lo, hi) })
	}
	return b
}

// Item returns the value of entry i: what a sequence or an axis holds, else a scalar.
func (a *Array) Item(i int) *Array { return (*Slab)(nil).Item(a, i) }

// Item is [Array.Item].
func (s *Slab) Item(a *Array, i int) *Array {
	if (a.kind == Level || a.kind == Axis) && !a.IsNull(i) {
		lo, hi := a.Span(i)
		return s.Slice(a.child, lo, hi)
	}
	return s.Slice(a, i, i+1).AsScalar()
}

// IsNullRun reports whether a is what [Array.Item] gives for a null sequence or a null wide row: a scalar
// that keeps the type of what it would hold, as its Child.
func (a *Array) IsNullRun() bool { return a.scalar && (a.kind == Level || a.kind == Axis) }

// Field returns field k of a's elements, inside the same levels and axes. A null record's field is null.
func (a *Array) Field(k int) *Array {
	record := a.Elements()
	field := record.Fields()[k]
	if record.kind == Bundle {
		return field
	}
	field = a.WithElements(field.WithValid(device.BothTrue(field.valid, record.valid)))
	if a.scalar {
		return field.Item(0)
	}
	return field
}
