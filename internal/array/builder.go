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
	offsets  pieces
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
	b.child, b.fields = &builder{}, map[string]*builder{}
	if kind == Level || kind == Text {
		b.offsets.addInt(0)
	}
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
		for range n {
			b.offsets.addInt(b.child.n + b.data.size) // a level has no data, and strings no child
		}
	case Axis:
		b.child.skip(n * b.size)
	}
}

func (b *builder) addNull() {
	b.nullable, b.nulls = true, append(b.nulls, b.n)
	b.skip(1)
}

func (b *builder) addElement(v reflect.Value) {
	if b.n++; b.kind == Text {
		copy(b.data.grow(v.Len()), v.String())
		b.offsets.addInt(b.data.size)
		return
	}
	var bits [8]byte
	binary.LittleEndian.PutUint64(bits[:], elementBits(v))
	copy(b.data.grow(b.dtype.Size()), bits[:])
}

// addDirectly adds the items of a slice of strings, or of slices of numbers, without reflecting on each.
// It reports false for any other slice.
func (b *builder) addDirectly(slice reflect.Value) bool {
	switch item, n := slice.Type().Elem(), slice.Len(); {
	case item.Kind() == reflect.String:
		addRuns(&b.offsets, &b.data, unsafe.Slice((*string)(slice.UnsafePointer()), n), 1)
	case item.Kind() == reflect.Slice && dtype.Of(item.Elem()).Size() > 0:
		size := b.child.dtype.Size()
		addRuns(&b.offsets, &b.child.data, unsafe.Slice((*[]byte)(slice.UnsafePointer()), n), size)
		b.child.n = b.child.data.size / size
	default:
		return false
	}
	b.n += slice.Len()
	return true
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
		a = NewText(b.offsets.upload(dev, dtype.Int64), b.data.upload(dev, dtype.Uint8))
	case Level:
		a = NewLevel(b.offsets.upload(dev, dtype.Int64), b.child.finish(dev))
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
