package array

import (
	"unsafe"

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
		members := make(map[string]any, len(s.members))
		for k, name := range s.Names() {
			members[name] = s.members[k].whole()
		}
		return members
	case s.scalar:
		return s.entries()[0]
	}
	return s.entries()
}

// entries works a node at a time, so that all sequences of a level share one allocation.
func (s *snapshot) entries() (entries []any) {
	switch {
	case s.values != nil:
		entries = s.values.boxed()
	case s.inner != nil:
		inner, runs := s.inner.entries(), make([][]any, s.n)
		for i := range runs {
			lo, hi := s.span(i)
			runs[i] = inner[lo:hi:hi]
		}
		entries = boxed(runs)
	default:
		entries = s.records()
	}
	for i, valid := range s.flags {
		if !valid {
			entries[i] = nil
		}
	}
	return entries
}

func (s *snapshot) records() []any {
	names, fields, records := s.Names(), make([][]any, len(s.members)), make([]any, s.n)
	for k, member := range s.members {
		fields[k] = member.entries()
	}
	for i := range records {
		record := make(map[string]any, len(names))
		for k, name := range names {
			record[name] = fields[k][i]
		}
		records[i] = record
	}
	return records
}

// boxed returns interfaces that point into values, which must not change afterwards. Converting each value would
// allocate a copy of it. T is not a pointer, so an interface holds it as its type and then an address.
func boxed[T any](values []T) []any {
	type box struct{ typ, value unsafe.Pointer }
	var zero any = *new(T)
	typ, boxes := (*box)(unsafe.Pointer(&zero)).typ, make([]any, len(values))
	for i := range boxes {
		*(*box)(unsafe.Pointer(&boxes[i])) = box{typ, unsafe.Pointer(&values[i])}
	}
	return boxes
}
