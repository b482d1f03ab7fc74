// Package column holds what the formats share in building arrays on the CPU and taking them apart.
package column

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// View returns the memory of a buffer on the CPU.
func View[T dtype.Element](b device.Buffer) []T {
	if b.Len() == 0 {
		return nil
	}
	base, offset := b.Memory()
	return unsafe.Slice((*T)(unsafe.Add(base, offset)), b.Size()/int(unsafe.Sizeof(*new(T))))
}

// Adopt makes a buffer of memory that nothing will change, copying it only if it is not aligned.
func Adopt[T dtype.Element](t dtype.DType, values []T) device.Buffer {
	content := device.Bytes(values)
	start := unsafe.Pointer(unsafe.SliceData(content))
	if len(content) < t.Size() || uintptr(start)%uintptr(t.Size()) != 0 {
		return device.UploadBytes(cpu.Device, t, content[:len(content)/t.Size()*t.Size()])
	}
	return device.NewBuffer(&cpu.Device, t, len(content)/t.Size(), start)
}

// Leaf makes a column of values from a file, in which any byte but 0 is true.
func Leaf(values device.Buffer) *array.Array {
	if values.DType() == dtype.Bool {
		flags := View[byte](values)
		for i, flag := range flags {
			flags[i] = min(flag, 1)
		}
	}
	return array.NewLeaf(values)
}

// Read reads a dense tensor that lies at a position in a file, little-endian and row-major.
func Read(f *source.File, at int, t dtype.DType, shape []int) *array.Array {
	n := Count(shape)
	f.Require(at, n*t.Size(), fmt.Sprintf("the data of a %v %s", t, fault.Ints(shape)))
	values := f.Alloc(t, n)
	f.Fill(View[byte](values), at, "the data")
	return array.NewDense(Leaf(values), shape)
}

// Count returns the number of elements in a shape that a file gives.
func Count(shape []int) int {
	if len(shape) > source.MaxDepth {
		panic(source.Errorf("the shape has more than %d axes", source.MaxDepth))
	}
	const most = 1 << 48
	n, bound := 1, 1
	for _, size := range shape {
		if size < 0 || size > most/bound {
			panic(source.Errorf("the shape %s is impossible: the file is damaged", fault.Ints(shape)))
		}
		n, bound = n*size, bound*max(size, 1)
	}
	return n
}

// Strings collects a column of strings.
type Strings struct {
	offsets []int
	bytes   []byte
}

// Add appends a string.
func (s *Strings) Add(text []byte) {
	s.offsets, s.bytes = append(s.offsets, len(s.bytes)), append(s.bytes, text...)
}

// Len returns the number of strings so far.
func (s *Strings) Len() int { return len(s.offsets) }

// Array returns the column. Nothing may be added afterwards.
func (s *Strings) Array() *array.Array {
	return array.NewText(Adopt(dtype.Int64, append(s.offsets, len(s.bytes))), Adopt(dtype.Uint8, s.bytes))
}

// StringAt returns a function that views string i of a Text.
func StringAt(text *array.Array) func(i int) []byte {
	offsets, content := View[int](text.Offsets()), View[byte](text.Child().Data())
	return func(i int) []byte { return content[offsets[i]:offsets[i+1]] }
}

// Record makes n records, refusing a name that is used twice.
func Record(n int, names []string, fields []*array.Array) *array.Array {
	return array.NewRecord(cpu.Device, n, distinct(names), fields)
}

// Bundle makes a bundle, refusing a name that is used twice.
func Bundle(names []string, members []*array.Array) *array.Array {
	return array.NewBundle(cpu.Device, distinct(names), members)
}

func distinct(names []string) []string {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			panic(source.Errorf("the name %s is used twice", array.Label(name)))
		}
		seen[name] = true
	}
	return names
}

// Choose returns the positions among names of those wanted, in that order, or all positions if wanted is nil.
func Choose(names, wanted []string) []int {
	positions := make([]int, 0, len(names))
	for k := range names {
		if wanted == nil {
			positions = append(positions, k)
		}
	}
	for _, name := range wanted {
		k := slices.Index(names, name)
		if k < 0 {
			const shown = 40
			panic(source.Errorf("there is no column %q among the %d: %.60q", name, len(names), names[:min(len(names), shown)]))
		}
		positions = append(positions, k)
	}
	return positions
}

// Pick returns the items at the given positions.
func Pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, k := range positions {
		picked[i] = items[k]
	}
	return picked
}

// Refuse returns the error to panic with for a value that a format cannot hold.
func Refuse(format string, args ...any) *source.Error {
	return source.Errorf(format+"; an .arrow file holds any tensor", args...)
}

// Dense returns the elements and the shape of a, which a format of plain arrays must be able to hold.
func Dense(a *array.Array, format string) (elements *array.Array, shape []int) {
	elements = a
	for elements.Kind() == array.Axis {
		elements = elements.Child()
	}
	switch {
	case a.HasNulls():
		panic(Refuse("%s cannot hold the nulls of %s", format, a.Type()))
	case elements.Kind() == array.Level:
		panic(Refuse("%s cannot hold the sequences of %s", format, a.Type()))
	case elements.DType() == dtype.Record:
		panic(Refuse("%s cannot hold the fields of %s", format, a.Type()))
	}
	return elements, a.Dims()
}
