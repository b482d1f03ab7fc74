package arrowcol

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// numbers pairs the dtypes that Arrow lays out as we do with its types.
func numbers() map[dtype.DType]arrow.DataType {
	p := arrow.PrimitiveTypes
	return map[dtype.DType]arrow.DataType{
		dtype.Int8: p.Int8, dtype.Int16: p.Int16, dtype.Int32: p.Int32, dtype.Int64: p.Int64,
		dtype.Uint8: p.Uint8, dtype.Uint16: p.Uint16, dtype.Uint32: p.Uint32, dtype.Uint64: p.Uint64,
		dtype.Float16: arrow.FixedWidthTypes.Float16, dtype.Float32: p.Float32, dtype.Float64: p.Float64,
	}
}

var dtypes = sync.OnceValue(func() map[arrow.Type]dtype.DType {
	byID := map[arrow.Type]dtype.DType{}
	for ours, theirs := range numbers() {
		byID[theirs.ID()] = ours
	}
	return byID
})

// node is an Arrow array on its way to being ours.
type node struct {
	*reader
	data  arrow.ArrayData
	n     int
	valid device.Buffer
}

func (r *reader) convert(data arrow.ArrayData) *array.Array {
	d := node{reader: r, data: data, n: data.Len()}
	r.file.Spend(d.n, 1)
	if buffers := data.Buffers(); len(buffers) > 0 && buffers[0] != nil && data.NullN() != 0 {
		d.valid = d.bits(0)
	}
	a := d.values(data.DataType())
	return a.WithValid(device.BothTrue(a.Valid(), d.valid))
}

func (d node) values(t arrow.DataType) *array.Array {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return d.values(t.StorageType())
	case *arrow.NullType:
		return column.Nulls(d.file, array.Empty(cpu.Device, dtype.Float64), d.n)
	case *arrow.BooleanType:
		return array.NewLeaf(d.bits(1))
	case *arrow.StringType, *arrow.BinaryType:
		return d.text(dtype.Int32)
	case *arrow.LargeStringType, *arrow.LargeBinaryType:
		return d.text(dtype.Int64)
	case arrow.BinaryViewDataType:
		return d.textViews()
	case *arrow.FixedSizeBinaryType:
		return column.FixedStrings(d.file, d.bytes(1, d.n, t.ByteWidth), d.n, t.ByteWidth)
	case *arrow.ListType:
		return array.NewLevel(d.sequences(dtype.Int32, d.child(0)))
	case *arrow.LargeListType:
		return array.NewLevel(d.sequences(dtype.Int64, d.child(0)))
	case *arrow.MapType:
		pairs := d.child(0)
		return array.NewLevel(d.sequences(dtype.Int32, column.Record(pairs.Len(), []string{"key", "value"}, pairs.Fields())))
	case *arrow.ListViewType:
		return d.listViews(dtype.Int32)
	case *arrow.LargeListViewType:
		return d.listViews(dtype.Int64)
	case *arrow.FixedSizeListType:
		return array.NewAxis(d.n, int(t.Len()), first(d.child(0), device.Product(d.n, int(t.Len()))))
	case *arrow.StructType:
		return d.record(t.Fields(), func(k int) *array.Array { return first(d.child(k), d.n) })
	case arrow.UnionType:
		return d.union(t)
	case *arrow.DictionaryType:
		return column.Lookup(d.file, d.dictionary(), d.integers(1, dtypes()[t.IndexType.ID()]), d.valid)
	case *arrow.RunEndEncodedType:
		return d.runs()
	case arrow.DecimalType:
		return d.decimals(t)
	}
	if element, ok := dtypes()[t.ID()]; ok {
		return d.leaf(element)
	}
	return d.times(t)
}

func (d node) times(t arrow.DataType) *array.Array {
	months, days := column.Part{Name: "months", DType: dtype.Int32}, column.Part{Name: "days", DType: dtype.Int32}
	switch t := t.(type) {
	case *arrow.Date32Type:
		return column.Timed(d.leaf(dtype.Int32), "days", column.SinceEpoch)
	case *arrow.Date64Type:
		return column.Timed(d.leaf(dtype.Int64), "ms", column.SinceEpoch)
	case *arrow.Time32Type:
		return column.Timed(d.leaf(dtype.Int32), t.Unit.String(), column.SinceMidnight)
	case *arrow.Time64Type:
		return column.Timed(d.leaf(dtype.Int64), t.Unit.String(), column.SinceMidnight)
	case *arrow.DurationType:
		return column.Timed(d.leaf(dtype.Int64), t.Unit.String(), column.Duration)
	case *arrow.TimestampType:
		if t.TimeZone != "" {
			return column.InZone(d.file, column.Timed(d.leaf(dtype.Int64), t.Unit.String(), column.SinceEpochUTC), t.TimeZone)
		}
		return column.Timed(d.leaf(dtype.Int64), t.Unit.String(), column.SinceEpoch)
	case *arrow.MonthIntervalType:
		return column.Timed(d.leaf(dtype.Int32), "months", column.Duration)
	case *arrow.DayTimeIntervalType:
		return column.Unpack(d.file, d.bytes(1, d.n, t.Bytes()), d.n, days, column.Part{Name: "ms", DType: dtype.Int32})
	case *arrow.MonthDayNanoIntervalType:
		return column.Unpack(d.file, d.bytes(1, d.n, t.Bytes()), d.n, months, days, column.Part{Name: "ns", DType: dtype.Int64})
	}
	panic(source.Errorf("a tensor cannot hold Arrow's type %v%s", t, columnHint))
}

// buffer returns all of buffer i, which is empty if the array has none.
func (d node) buffer(i int) []byte {
	if buffers := d.data.Buffers(); i >= 0 && i < len(buffers) && buffers[i] != nil {
		return buffers[i].Bytes()
	}
	return nil
}

// bytes returns n elements of a size from buffer i.
func (d node) bytes(i, n, size int) []byte {
	content := d.buffer(i)
	if size < 0 || size > 0 && n > len(content)/size {
		panic(source.Errorf("a buffer of %d bytes should hold %d values of %d: the file is damaged", len(content), n, size))
	}
	return content[:n*size]
}

func (d node) bits(i int) device.Buffer {
	packed, flags := d.bytes(i, (d.n+7)/8, 1), d.file.Alloc(dtype.Bool, d.n)
	column.UnpackBits(column.View[byte](flags), packed)
	return flags
}

func (d node) leaf(t dtype.DType) *array.Array {
	return array.NewLeaf(column.Adopt(t, d.bytes(1, d.n, t.Size())))
}

// integers returns a buffer as indices, and 0 for a null.
func (d node) integers(i int, t dtype.DType) []int {
	d.file.Spend(d.n, dtype.Int64.Size())
	values := device.Cast(column.Adopt(t, d.bytes(i, d.n, t.Size())), dtype.Int64)
	if d.valid.Present() {
		values = device.Select(d.valid, values, device.Constant(cpu.Device, dtype.Int64, 0))
	}
	return column.View[int](values)
}

func (d node) child(k int) *array.Array { return d.convert(d.data.Children()[k]) }

// first returns the n entries that a parent uses of its child.
func first(a *array.Array, n int) *array.Array {
	if a.Len() < n {
		panic(source.Errorf("there are %d values where %d should be: the file is damaged", a.Len(), n))
	}
	return a.Slice(0, n)
}

// sequences returns the offsets counted from 0, and the part of child that they cover.
func (d node) sequences(t dtype.DType, child *array.Array) (device.Buffer, *array.Array) {
	if d.n == 0 {
		return device.Iota(cpu.Device, 1, 0, 0), child.Slice(0, 0)
	}
	offsets := device.Cast(column.Adopt(t, d.bytes(1, d.n+1, t.Size())), dtype.Int64)
	least, greatest := offsets.Int(0), offsets.Int(d.n)
	if least < 0 || greatest < least || greatest > child.Len() || !device.NeverDecrease(offsets) {
		panic(source.Errorf("the offsets decrease or lie outside their %d values: the file is damaged", child.Len()))
	}
	if least > 0 {
		offsets = device.MapConstant(device.Sub, offsets, least)
	}
	return offsets, child.Slice(least, greatest)
}

func (d node) text(offsetType dtype.DType) *array.Array {
	offsets, content := d.sequences(offsetType, array.NewLeaf(column.Adopt(dtype.Uint8, d.buffer(2))))
	return array.NewText(offsets, content.Data())
}

// textViews reads strings that each have 16 bytes: a length, then the string itself or where to find it.
func (d node) textViews() *array.Array {
	const viewSize, inlineSize = 16, 12
	views, valid := d.bytes(1, d.n, viewSize), column.View[bool](d.valid)
	at := func(i int) []byte {
		view := views[i*viewSize:][:viewSize]
		size := int(binary.LittleEndian.Uint32(view))
		if valid != nil && !valid[i] {
			return nil
		} else if size <= inlineSize {
			return view[4:][:size]
		}
		content, start := d.buffer(2+int(binary.LittleEndian.Uint32(view[8:]))), int(binary.LittleEndian.Uint32(view[12:]))
		if start+size > len(content) {
			panic(source.Errorf("string %d lies outside its buffer: the file is damaged", i))
		}
		return content[start:][:size]
	}
	offsets := d.file.Alloc(dtype.Int64, d.n+1)
	bounds := column.View[int](offsets)
	bounds[0] = 0
	for i := range d.n {
		bounds[i+1] = bounds[i] + len(at(i))
	}
	content := d.file.Alloc(dtype.Uint8, bounds[d.n])
	for i, dst := 0, column.View[byte](content); i < d.n; i++ {
		copy(dst[bounds[i]:], at(i))
	}
	return array.NewText(offsets, content)
}

func (d node) listViews(t dtype.DType) *array.Array {
	return column.Spans(d.file, d.child(0), d.integers(1, t), d.integers(2, t))
}

func (d node) record(declared []arrow.Field, field func(k int) *array.Array) *array.Array {
	names, fields := make([]string, len(declared)), make([]*array.Array, len(declared))
	for k := range declared {
		names[k], fields[k] = declared[k].Name, field(k)
	}
	return column.Record(d.n, names, fields)
}

// union returns records with a field for each alternative, of which all but one are null.
func (d node) union(t arrow.UnionType) *array.Array {
	codes := column.Adopt(dtype.Int8, d.bytes(1, d.n, 1))
	return d.record(t.Fields(), func(k int) *array.Array {
		d.file.Spend(d.n, 1)
		chosen := device.MapConstant(device.Equal, codes, int(t.TypeCodes()[k]))
		if t.Mode() == arrow.DenseMode {
			return column.Lookup(d.file, d.child(k), d.integers(2, dtype.Int32), chosen)
		}
		field := first(d.child(k), d.n)
		return field.WithValid(device.BothTrue(field.Valid(), chosen))
	})
}

func (d node) dictionary() *array.Array {
	data := d.data.Dictionary()
	d.mu.Lock()
	values := d.dictionaries[data]
	d.mu.Unlock()
	if values == nil {
		values = d.convert(data)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.dictionaries[data] = values
	}
	return values
}

func (d node) runs() *array.Array {
	ends, indices, at := d.child(0), column.View[int](d.file.Alloc(dtype.Int64, d.n)), 0
	for run, end := range column.View[int](device.Cast(ends.Data(), dtype.Int64)) {
		for ; at < min(end, d.n); at++ {
			indices[at] = run
		}
	}
	if at < d.n {
		panic(source.Errorf("the runs cover %d of %d values: the file is damaged", at, d.n))
	}
	return column.Lookup(d.file, d.child(1), indices, device.Buffer{})
}

func (d node) decimals(t arrow.DecimalType) *array.Array {
	size := t.BitWidth() / 8
	content, reversed := d.bytes(1, d.n, size), make([]byte, size)
	return column.Decimals(d.file, d.n, int(t.GetScale()), func(i int) []byte {
		copy(reversed, content[i*size:])
		slices.Reverse(reversed)
		return reversed
	})
}
