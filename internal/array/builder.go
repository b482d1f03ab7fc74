package array

import (
	"encoding/binary"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// builder collects Go values into one node. Its kind stays zero until a type or a value settles it.
type builder struct {
	kind     Kind
	dtype    dtype.DType
	goType   reflect.Type // what settled the kind
	n, size  int
	nullable bool
	nulls    []int
	data     pieces
	offsets  []int
	child    *builder
	names    []string // of a struct's fields; a map's keys are sorted at the end
	fields   map[string]*builder
}

// alignedField returns a field with an entry for each record so far. A map that lacks the key has a null
// there; a struct lacks a field only where it is null itself.
func (b *builder) alignedField(name string) *builder {
	field := b.fields[name]
	if field == nil {
		field = &builder{}
		b.fields[name] = field
	}
	if b.goType.Kind() == reflect.Struct {
		field.skip(b.n - field.n)
	}
	for field.n < b.n {
		field.addNull()
	}
	return field
}

// settle fixes the kind of a node that so far holds only nulls, or reports whether it already is that.
func (b *builder) settle(kind Kind, element dtype.DType, size int, t reflect.Type) bool {
	if b.kind != 0 {
		return b.kind == kind && b.dtype == element && b.size == size
	}
	nulls := b.n
	b.kind, b.dtype, b.size, b.goType, b.n = kind, element, size, t, 0
	b.offsets, b.child, b.fields = []int{0}, &builder{}, map[string]*builder{}
	b.skip(nulls)
	return true
}

// skip adds n entries that hold nothing, as lie under a null.
func (b *builder) skip(n int) {
	b.n += n
	switch b.kind {
	case Leaf:
		b.data.grow(n * b.dtype.Size())
	case Level, Text:
		b.offsets = append(b.offsets, slices.Repeat(b.offsets[len(b.offsets)-1:], n)...)
	case Axis:
		b.child.skip(n * b.size)
	}
}

func (b *builder) addNull() {
	b.nullable, b.nulls = true, append(b.nulls, b.n)
	b.skip(1)
}

func (b *builder) addElement(v reflect.Value) {
	if b.kind == Text {
		b.addString(v.String())
		return
	}
	b.n++
	var bits [8]byte
	binary.LittleEndian.PutUint64(bits[:], elementBits(v))
	copy(b.data.grow(b.dtype.Size()), bits[:])
}

func (b *builder) addString(s string) {
	copy(b.data.grow(len(s)), s)
	b.n, b.offsets = b.n+1, append(b.offsets, b.data.size)
}

// addDirectly adds the items of a slice of strings, or of slices of numbers, without reflecting on each.
// It reports false for any other slice.
func (b *builder) addDirectly(slice reflect.Value) bool {
	switch item, n := slice.Type().Elem(), slice.Len(); {
	case item.Kind() == reflect.String:
		b.offsets = roomFor(b.offsets, n)
		for _, s := range unsafe.Slice((*string)(slice.UnsafePointer()), n) {
			b.addString(s)
		}
	case item.Kind() == reflect.Slice && dtype.Of(item.Elem()).Size() > 0:
		b.n, b.offsets = b.n+n, roomFor(b.offsets, n)
		// Every slice has one layout, though its length counts elements.
		for _, run := range unsafe.Slice((*[]byte)(slice.UnsafePointer()), n) {
			if len(run) > 0 {
				b.child.addBytes(unsafe.Slice(&run[0], len(run)*b.child.dtype.Size()))
			}
			b.offsets = append(b.offsets, b.child.n)
		}
	default:
		return false
	}
	return true
}

// roomFor makes room for n more by doubling, since append's smaller steps copy a long slice five times over.
func roomFor(offsets []int, n int) []int {
	if len(offsets)+n <= cap(offsets) {
		return offsets
	}
	return slices.Grow(offsets, max(n, len(offsets)))
}

// addBytes adds elements of the node's dtype as they lie in memory.
func (b *builder) addBytes(elements []byte) {
	b.n += len(elements) / b.dtype.Size()
	b.data.add(elements)
}

func (b *builder) finish(dev device.Backend) *Array {
	b.settle(Leaf, dtype.Float64, 0, nil) // nothing but nulls and empty []any
	var a *Array
	switch b.kind {
	case Leaf:
		a = NewLeaf(b.data.upload(dev, b.dtype))
	case Text:
		a = NewText(device.Upload(dev, b.offsets...), b.data.upload(dev, dtype.Uint8))
	case Level:
		a = NewLevel(device.Upload(dev, b.offsets...), b.child.finish(dev))
	case Axis:
		a = NewAxis(b.n, b.size, b.child.finish(dev))
	default:
		if b.names == nil {
			b.names = slices.Sorted(maps.Keys(b.fields))
		}
		fields := make([]*Array, len(b.names))
		for k, name := range b.names {
			fields[k] = b.alignedField(name).finish(dev)
		}
		a = NewRecord(dev, b.n, b.names, fields)
	}
	if b.nullable {
		valid := slices.Repeat([]bool{true}, b.n)
		for _, i := range b.nulls {
			valid[i] = false
		}
		a = a.Masked(device.Upload(dev, valid...))
	}
	return a
}
