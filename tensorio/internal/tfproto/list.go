package tfproto

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/proto"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// A list is a VariantTensorDataProto. Its metadata is varints (the number of unset items, their indices, the
// dtype and the maximum size) and then the element shape. Its tensors are the items that are set.

// Fields of VariantTensorDataProto.
const variantName, variantMetadata, variantTensors = 1, 2, 3

const listName = "tensorflow::TensorList"

// List returns the list that a tensor holds, on a device.
func (t Tensor) List(f *source.File, dev device.Backend) *array.List { return t.list(f, dev, 1) }

func (t Tensor) list(f *source.File, dev device.Backend, depth int) *array.List {
	if depth > source.MaxDepth {
		panic(source.Errorf("lists nest more than %d deep", source.MaxDepth))
	}
	variants := t.pieces(1)
	if !t.IsList() || len(t.shape) > 0 || len(variants) != 1 {
		panic(source.Errorf("it is a %v %s where a single list should be", t.dtype, fault.Ints(t.shape)))
	}
	var name, metadata []byte
	var set [][]byte
	for field := range proto.Fields(variants[0]) {
		switch field.Number {
		case variantName:
			name = field.Value
		case variantMetadata:
			metadata = field.Value
		case variantTensors:
			set = append(set, field.Value)
		}
	}
	if string(name) != listName {
		panic(source.Errorf("it holds a %.60q, and not a TensorList", name))
	}

	c, unset := parseMetadata(metadata, len(set))
	if c.Device = dev; c.DType == dtype.Variant {
		c.Lists = make([]*array.List, len(unset))
	} else {
		c.Items = make([]*array.Array, len(unset))
	}
	for i := range unset {
		if unset[i] {
			continue
		}
		source.Within(func() {
			if item := Parse(set[0]); c.DType == dtype.Variant {
				c.Lists[i] = item.list(f, dev, depth+1)
			} else if item.dtype != c.DType {
				panic(source.Errorf("it is %v in a list of %v: the file is damaged", item.dtype, c.DType))
			} else {
				c.Items[i] = item.Array(f).To(dev)
				c.CheckItem("", fmt.Sprint("item ", i), c.Items[i])
			}
		}, "item %d", i)
		set = set[1:]
	}
	return array.NewList(c)
}

// parseMetadata returns an empty list, and for each item whether it is unset.
func parseMetadata(metadata []byte, set int) (c array.Contents, unset []bool) {
	next := func() (value int) {
		value, metadata = proto.Int(metadata)
		return value
	}
	count := next()
	if count < 0 || count > len(metadata) {
		panic(source.Errorf("the list claims %d unset items: the file is damaged", uint64(count)))
	}
	unset = make([]bool, set+count)
	for range count {
		i := next()
		if i < 0 || i >= len(unset) || unset[i] {
			panic(source.Errorf("the list of %d items claims that item %d is unset: the file is damaged", len(unset), i))
		}
		unset[i] = true
	}
	c.DType = typeOf(next())
	if c.MaxSize = next(); c.MaxSize != -1 && c.MaxSize < len(unset) {
		panic(source.Errorf("the list has %d items and a maximum of %d: the file is damaged", len(unset), c.MaxSize))
	}
	c.Shape = parseShape(metadata)
	return c, unset
}

// WriteList returns a list as a scalar TensorProto.
func WriteList(l *array.List) []byte {
	variant := encodeList(l.Contents(), 1)
	return limited(proto.AppendBytes(header(dtype.Variant, []int{}), tensorContent, protowire.AppendBytes(nil, variant)))
}

func encodeList(c array.Contents, depth int) []byte {
	if depth > source.MaxDepth || c.DType == dtype.Record {
		panic(source.Errorf("a TensorList holds no records, and nests at most %d deep; an .arrow file holds the result of ops.ListStack", source.MaxDepth))
	}
	var unset []int
	var tensors []byte
	for i := range c.Len() {
		source.Within(func() {
			switch {
			case c.DType == dtype.Variant && c.Lists[i] != nil:
				item := proto.AppendBytes(header(dtype.Variant, []int{}), variantValues, encodeList(c.Lists[i].Contents(), depth+1))
				tensors = proto.AppendBytes(tensors, variantTensors, item)
			case c.DType != dtype.Variant && c.Items[i] != nil:
				tensors = proto.AppendBytes(tensors, variantTensors, Write(c.Items[i].To(cpu.Device)))
			default:
				unset = append(unset, i)
			}
		}, "item %d", i)
	}
	var metadata []byte
	for _, value := range slices.Concat([]int{len(unset)}, unset, []int{codes[c.DType], c.MaxSize}) {
		metadata = protowire.AppendVarint(metadata, uint64(value))
	}
	variant := proto.AppendBytes(proto.AppendBytes(nil, variantName, []byte(listName)), variantMetadata, appendShape(metadata, c.Shape))
	return append(variant, tensors...)
}
