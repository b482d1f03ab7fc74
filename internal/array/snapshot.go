package array

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/pool"
)

// snapshot is a whole tree in Go's memory, for walks that visit every entry.
type snapshot struct {
	*Array
	flags   []bool
	offsets []int
	values  column
	inner   *snapshot
	members []*snapshot
}

func (a *Array) snapshot() *snapshot {
	s := &snapshot{Array: a}
	if a.valid.Present() {
		s.flags = device.Download[bool](a.valid)
	}
	switch a.kind {
	case Leaf, Text:
		s.values = a.column()
	case Level:
		s.offsets = device.Download[int](a.data)
		s.inner = a.child.snapshot()
	case Axis:
		s.inner = a.child.snapshot()
	case Record, Bundle:
		for _, field := range a.Fields() {
			s.members = append(s.members, field.snapshot())
		}
	}
	return s
}

func (s *snapshot) null(i int) bool { return s.flags != nil && !s.flags[i] }

func (s *snapshot) span(i int) (lo, hi int) {
	if s.kind == Level {
		return s.offsets[i], s.offsets[i+1]
	}
	return s.Span(i)
}

// Nested returns the whole value as []any, map[string]any, Go scalars and nil.
func (a *Array) Nested() any {
	const entryBytes = 16 // an interface value
	// Rows of no columns take no memory in a tensor, however many there are.
	if entries := a.longest(); entries > 1<<20 && entries > pool.HostMemory()/entryBytes {
		panic(fault.Op("Nested").Errorf("out of memory: %s would make %d Go values", a.Type(), entries))
	}
	return a.snapshot().whole()
}

// longest returns the most entries that a node of the tree has.
func (a *Array) longest() int {
	n := a.n
	if a.kind == Level || a.kind == Axis {
		n = max(n, a.child.longest())
	}
	for _, field := range a.Fields() {
		n = max(n, field.longest())
	}
	return n
}

func (s *snapshot) whole() any {
	switch {
	case s.kind == Bundle:
		return s.named((*snapshot).whole)
	case s.scalar:
		return s.entry(0)
	}
	return s.entries(0, s.n)
}

func (s *snapshot) entries(lo, hi int) []any {
	values := make([]any, hi-lo)
	for i := range values {
		values[i] = s.entry(lo + i)
	}
	return values
}

func (s *snapshot) entry(i int) any {
	switch {
	case s.null(i):
		return nil
	case s.values != nil:
		return s.values.at(i)
	case s.inner != nil:
		return s.inner.entries(s.span(i))
	}
	return s.named(func(field *snapshot) any { return field.entry(i) })
}

func (s *snapshot) named(value func(*snapshot) any) map[string]any {
	values := make(map[string]any, len(s.Names()))
	for k, name := range s.Names() {
		values[name] = value(s.members[k])
	}
	return values
}
