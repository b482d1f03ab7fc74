package tensorio

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/proto"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// A LoDTensor is, little-endian: a u32 version; a u64 count of levels, each a u64 size in bytes and u64 offsets;
// another u32 version; the u32 size of a TensorDesc message, and that message; and the rows.

// Fields of TensorDesc.
const lodType, lodDims = 1, 2

// lodTypes holds one more than each dtype's code in Paddle, since bool's is 0.
var lodTypes = [dtype.Variant]int{
	dtype.Bool: 0 + 1, dtype.Int16: 1 + 1, dtype.Int32: 2 + 1, dtype.Int64: 3 + 1, dtype.Float16: 4 + 1, dtype.Float32: 5 + 1,
	dtype.Float64: 6 + 1, dtype.Uint8: 20 + 1, dtype.Int8: 21 + 1, dtype.BFloat16: 22 + 1,
}

func readLoD(f *source.File, _ settings) *array.Array {
	c := &source.Cursor{File: f}
	checkLoDVersion(c)
	count := c.Int(8, "the number of levels")
	if count < 0 || count > source.MaxDepth {
		panic(source.Errorf("byte 4 gives %d levels, and the limit is %d", uint64(count), source.MaxDepth))
	}
	levels := make([]device.Buffer, count)
	for level := range levels {
		what := fmt.Sprint("level ", level)
		size := c.Int(8, what)
		if levels[level] = column.Adopt(dtype.Int64, c.Next(size, what)); levels[level].Size() != size {
			panic(source.Errorf("%s has %d bytes, which is no whole number of offsets: the file is damaged", what, size))
		}
	}
	checkLoDVersion(c)
	code, shape := -1, []int{}
	for field := range proto.Fields(c.Next(c.Int(4, "the descriptor"), "the descriptor")) {
		switch field.Number {
		case lodType:
			code = field.Int()
		case lodDims:
			shape = append(shape, field.Ints()...)
		}
	}
	t := coded(lodTypes[:], code+1)
	if t == dtype.Invalid {
		panic(source.Errorf("a tensor cannot hold Paddle's dtype %d", code))
	}
	a := column.Read(f, c.At, t, shape)
	if end := c.At + a.Bytes(); end < f.Size() {
		panic(source.Errorf("the tensor ends at byte %d, but the file has %d; save one tensor to a file", end, f.Size()))
	}
	if a.IsScalar() && count > 0 {
		panic(source.Errorf("it has levels over a scalar: the file is damaged"))
	}
	noun := "row"
	for level, offsets := range slices.Backward(levels) {
		grouping := array.Grouping{Name: fmt.Sprint("the offsets of level ", level), Count: a.Len(), Noun: noun}
		a, noun = array.NewLevel(grouping.CheckOffsets(offsets), a), "sequence"
	}
	return a
}

func checkLoDVersion(c *source.Cursor) {
	if version := c.Int(4, "a version"); version != 0 {
		panic(source.Errorf("byte %d gives the version %d, and a LoDTensor's is 0; paddle.save needs use_binary_format=True", c.At-4, version))
	}
}

func writeLoD(a *array.Array) []byte {
	if a.HasNulls() {
		panic(column.Refuse("a LoDTensor cannot hold the nulls of %s", a.Type()))
	}
	elements, shape := column.Dense(a.Rows(), "a LoDTensor's rows")
	if lodTypes[a.DType()] == 0 || a.Levels() > source.MaxDepth {
		panic(column.Refuse("a LoDTensor cannot hold %s", a.Type()))
	}
	le := binary.LittleEndian
	out := le.AppendUint64(le.AppendUint32(nil, 0), uint64(a.Levels()))
	for level := range a.Levels() {
		offsets := column.View[byte](a.Under(level).Offsets())
		out = append(le.AppendUint64(out, uint64(len(offsets))), offsets...)
	}
	descriptor := proto.AppendInt(nil, lodType, lodTypes[a.DType()]-1)
	for _, size := range shape {
		descriptor = proto.AppendInt(descriptor, lodDims, size)
	}
	return slices.Concat(le.AppendUint32(le.AppendUint32(out, 0), uint32(len(descriptor))), descriptor, column.View[byte](elements.Data()))
}
