// Package tfproto reads and writes what TensorFlow's serialize_tensor gives: a TensorProto, which may hold a TensorList.
package tfproto

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/proto"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Fields of TensorProto, of TensorShapeProto and of its Dim.
const (
	tensorType, tensorShape, tensorContent             = 1, 2, 4
	floatValues, doubleValues, intValues, stringValues = 5, 6, 7, 8
	int64Values, boolValues, halfValues, variantValues = 10, 11, 13, 15
	uint32Values, uint64Values                         = 16, 17
	shapeDim, shapeUnknownRank, dimSize                = 2, 3, 1
)

// codes are the numbers of our dtypes in TensorFlow's DataType.
var codes = [...]int{
	dtype.Float32: 1, dtype.Float64: 2, dtype.Int32: 3, dtype.Uint8: 4, dtype.Int16: 5, dtype.Int8: 6, dtype.String: 7, dtype.Int64: 9,
	dtype.Bool: 10, dtype.BFloat16: 14, dtype.Uint16: 17, dtype.Float16: 19, dtype.Variant: 21, dtype.Uint32: 22, dtype.Uint64: 23,
}

func typeOf(code int) dtype.DType {
	t := slices.Index(codes[:], code)
	if code == 0 {
		panic(source.Errorf("it has no dtype, so it is not what tf.io.serialize_tensor writes"))
	} else if t < 0 {
		panic(source.Errorf("a tensor cannot hold TensorFlow's dtype %d", code))
	}
	return dtype.DType(t)
}

// Tensor is a TensorProto whose values are yet to be decoded.
type Tensor struct {
	dtype   dtype.DType
	shape   []int
	content []byte
	listed  []proto.Field // the values, where they are not in content
}

// Parse reads a TensorProto.
func Parse(message []byte) Tensor {
	t, code := Tensor{shape: []int{}}, 0
	for field := range proto.Fields(message) {
		switch field.Number {
		case tensorType:
			code = field.Int()
		case tensorShape:
			t.shape = parseShape(field.Value)
		case tensorContent:
			t.content = field.Value
		case floatValues, doubleValues, intValues, stringValues, int64Values, boolValues, halfValues, variantValues, uint32Values, uint64Values:
			t.listed = append(t.listed, field)
		}
	}
	t.dtype = typeOf(code)
	return t
}

// IsList reports whether the tensor holds a variant, as a list is.
func (t Tensor) IsList() bool { return t.dtype == dtype.Variant }

func parseShape(message []byte) array.PartialShape {
	shape := array.PartialShape{}
	for field := range proto.Fields(message) {
		if field.Number == shapeUnknownRank && field.Int() != 0 {
			return nil
		} else if field.Number == shapeDim {
			shape = append(shape, 0)
			for inner := range proto.Fields(field.Value) {
				if inner.Number == dimSize {
					shape[len(shape)-1] = max(inner.Int(), -1)
				}
			}
		}
	}
	return shape
}

func appendShape(message []byte, shape array.PartialShape) []byte {
	if shape == nil {
		return proto.AppendInt(message, shapeUnknownRank, 1)
	}
	for _, size := range shape {
		message = proto.AppendBytes(message, shapeDim, proto.AppendInt(nil, dimSize, size))
	}
	return message
}

// pieces returns the strings or the variants. As content, they come after all their sizes.
func (t Tensor) pieces(n int) (pieces [][]byte) {
	if len(t.content) == 0 {
		for _, field := range t.listed {
			pieces = append(pieces, field.Value)
		}
		return pieces
	}
	var sizes []int
	rest := t.content
	for range n {
		var size int
		size, rest = proto.Int(rest)
		sizes = append(sizes, size)
	}
	for _, size := range sizes {
		if size < 0 || size > len(rest) {
			panic(source.Errorf("a value claims %d bytes of the %d left: the file is damaged", uint64(size), len(rest)))
		}
		pieces, rest = append(pieces, rest[:size]), rest[size:]
	}
	return pieces
}

// Array returns a tensor that is not a list.
func (t Tensor) Array(f *source.File) *array.Array {
	n := column.Count(t.shape)
	elements := t.elements(n)
	if given := elements.Len(); given > n || given < n && len(t.content) > 0 {
		panic(source.Errorf("it has %d values for the shape %s: the file is damaged", given, fault.Ints(t.shape)))
	} else if given < n { // the last value stands for all that follow, and none for zeros
		if given == 0 {
			elements = elements.Zeros(1)
		}
		indices := column.View[int](f.Alloc(dtype.Int64, n))
		for i := range indices {
			indices[i] = min(i, elements.Len()-1)
		}
		elements = column.Lookup(f, elements, indices, device.Buffer{})
	}
	return array.NewDense(elements, t.shape)
}

func (t Tensor) elements(n int) *array.Array {
	if t.dtype == dtype.String {
		var texts column.Strings
		for _, piece := range t.pieces(n) {
			texts.Add(piece)
		}
		return texts.Array()
	}
	content := slices.Clip(t.content)
	for _, field := range t.listed {
		switch {
		case len(t.content) > 0:
		case field.Number == floatValues || field.Number == doubleValues:
			content = append(content, field.Value...)
		default:
			for _, value := range field.Ints() {
				content = binary.LittleEndian.AppendUint64(content, uint64(value))[:len(content)+t.dtype.Size()]
			}
		}
	}
	if len(content)%t.dtype.Size() != 0 {
		panic(source.Errorf("%d bytes are no whole number of %v: the file is damaged", len(content), t.dtype))
	}
	return column.Leaf(device.UploadBytes(cpu.Device, t.dtype, content))
}

func header(t dtype.DType, shape []int) []byte {
	return proto.AppendBytes(proto.AppendInt(nil, tensorType, codes[t]), tensorShape, appendShape(nil, shape))
}

// Write returns a dense tensor as a TensorProto.
func Write(a *array.Array) []byte {
	elements, shape := column.Dense(a, "a TensorProto")
	message := header(elements.DType(), shape)
	if elements.Kind() == array.Leaf {
		return limited(proto.AppendBytes(message, tensorContent, column.View[byte](elements.Data())))
	}
	at := column.StringAt(elements)
	for i := range elements.Len() {
		message = proto.AppendBytes(message, stringValues, at(i))
	}
	return limited(message)
}

func limited(message []byte) []byte {
	if len(message) > math.MaxInt32 {
		panic(column.Refuse("TensorFlow reads no message of 2 GiB or more"))
	}
	return message
}
