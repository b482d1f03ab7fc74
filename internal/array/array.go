// Package array is the tree of columns under a tensor, in Arrow's layout.
//
// Every node has Len entries, any of which may be null. Constructors trust their arguments, which must
// keep three rules: offsets start at 0 and end at the child's length; a null sequence is empty, as is
// every sequence under a null entry; and all buffers of a tree are on one device.
package array

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// Kind says what a node's entries are.
type Kind uint8

// The kinds of node.
const (
	Leaf   Kind = iota + 1 // numbers or bools, in Data
	Text                   // strings: Offsets into a Child of bytes
	Axis                   // runs of Size entries of Child, which is never a Level
	Level                  // sequences: Offsets into Child
	Record                 // one entry of each of Fields
	Bundle                 // no entries; Fields are unrelated tensors
)

// Array is an immutable node. A *ragged.Tensor converts to and from a *Array.
type Array struct {
	kind   Kind
	scalar bool   // the one entry is the value itself; only a root or a bundle's member
	serial uint32 // of the recorded step that made the node, if one did
	n      int
	size   int
	data   device.Buffer // values or offsets; absent otherwise, but always on the tree's device
	valid  device.Buffer
	child  *Array
	parts  *parts // of a Record or a Bundle; apart, since small ops spend most of their time allocating nodes
	mark   *trace.Mark
}

type parts struct {
	names  []string
	fields []*Array
}

// NewLeaf returns a column of numbers or bools.
func NewLeaf(data device.Buffer) *Array { return &Array{kind: Leaf, n: data.Len(), data: data} }

// NewText returns a column of strings, from Int64 offsets into Uint8 bytes.
func NewText(offsets, bytes device.Buffer) *Array {
	return &Array{kind: Text, n: offsets.Len() - 1, data: offsets, child: NewLeaf(bytes)}
}

// NewLevel groups the entries of child into sequences.
func NewLevel(offsets device.Buffer, child *Array) *Array {
	return &Array{kind: Level, n: offsets.Len() - 1, data: offsets, child: child}
}

// NewAxis groups the entries of child into n runs of one size. Over sequences, that makes a level.
func NewAxis(n, size int, child *Array) *Array {
	if child.kind == Level {
		return NewLevel(device.Iota(child.Device(), n+1, 0, size), child)
	}
	return &Array{kind: Axis, n: n, size: size, data: child.data.Absent(), child: child}
}

// NewDense groups elements into shape[0] rows of shape[1:].
func NewDense(elements *Array, shape []int) *Array {
	if len(shape) == 0 {
		return elements.AsScalar()
	}
	var group func(n int, axes []int) *Array
	group = func(n int, axes []int) *Array {
		if len(axes) == 0 {
			return elements
		}
		return NewAxis(n, axes[0], group(device.Product(n, axes[0]), axes[1:]))
	}
	return group(shape[0], shape[1:])
}

// NewRecord returns n records. Each field has n entries.
func NewRecord(dev device.Backend, n int, names []string, fields []*Array) *Array {
	return &Array{kind: Record, n: n, data: device.Absent(dev), parts: &parts{names, fields}}
}

// NewBundle returns named tensors of any sizes.
func NewBundle(dev device.Backend, names []string, members []*Array) *Array {
	return &Array{kind: Bundle, data: device.Absent(dev), parts: &parts{names, members}}
}

// Kind returns what the entries are.
func (a *Array) Kind() Kind { return a.kind }

// Len returns the number of entries.
func (a *Array) Len() int { return a.n }

// IsScalar reports whether a stands for its one entry: a number, a string, a record or a null.
func (a *Array) IsScalar() bool { return a.scalar }

// Device returns where the tree lives.
func (a *Array) Device() device.Backend { return a.data.Device() }

// Data returns a Leaf's values.
func (a *Array) Data() device.Buffer { return a.data }

// Offsets returns the offsets of a Level or a Text.
func (a *Array) Offsets() device.Buffer { return a.data }

// Size returns the length of an Axis.
func (a *Array) Size() int { return a.size }

// Valid returns a Bool for each entry, false where it is null. It is absent if none can be.
func (a *Array) Valid() device.Buffer { return a.valid }

// Child returns the node under an Axis, a Level or a Text.
func (a *Array) Child() *Array { return a.child }

// Names returns the names of the fields. The caller must not change them.
func (a *Array) Names() []string {
	if a.parts == nil {
		return nil
	}
	return a.parts.names
}

// Fields returns the nodes under a Record or a Bundle. The caller must not change them.
func (a *Array) Fields() []*Array {
	if a.parts == nil {
		return nil
	}
	return a.parts.fields
}

// WithValid returns a with other null flags, under which all sequences are already empty; see [Array.Masked].
func (a *Array) WithValid(valid device.Buffer) *Array {
	if !valid.Present() && !a.valid.Present() {
		return a
	}
	b := *a
	b.valid = valid
	return &b
}

// WithChild returns a over another child of the same length.
func (a *Array) WithChild(child *Array) *Array {
	b := *a
	if b.child = child; a.kind == Axis && child.kind == Level {
		b.kind, b.data = Level, NewAxis(a.n, a.size, child).data
		return b.emptied(b.valid)
	}
	return &b
}

// WithFields returns a with each field replaced.
func (a *Array) WithFields(replace func(i int, field *Array) *Array) *Array {
	b := *a
	b.parts = a.parts.replaced(replace)
	return &b
}

func (p *parts) replaced(replace func(i int, field *Array) *Array) *parts {
	if p == nil {
		return nil
	}
	fields := make([]*Array, len(p.fields))
	for i, field := range p.fields {
		fields[i] = replace(i, field)
	}
	return &parts{p.names, fields}
}

// AsScalar returns the value that a's one entry holds.
func (a *Array) AsScalar() *Array {
	b := *a
	b.scalar = true
	return &b
}

// AsEntry returns an array whose one entry is a. It undoes [Array.Item].
func (a *Array) AsEntry() *Array {
	if !a.scalar {
		return NewAxis(1, a.n, a)
	}
	b := *a
	b.scalar = false
	return &b
}

// DType returns the type of the elements under all levels and axes.
func (a *Array) DType() dtype.DType {
	switch a = a.Elements(); a.kind {
	case Leaf:
		return a.data.DType()
	case Text:
		return dtype.String
	}
	return dtype.Record
}
