package tensorio

import (
	"errors"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/tfproto"
)

// ErrList is what [Load] wraps when a file holds a list.
var ErrList = errors.New("the file holds a TensorList; read it with tensorio.LoadList")

const tensorFlowExtension = ".pb"

func parseTensorProto(f *source.File) tfproto.Tensor {
	return tfproto.Parse(f.Bytes(0, f.Size(), "the file"))
}

func readTensorProto(f *source.File, _ settings) *array.Array {
	t := parseTensorProto(f)
	if t.IsList() {
		panic(&source.Error{Cause: ErrList})
	}
	return t.Array(f)
}

// LoadList reads a TensorFlow TensorList, as tf.io.serialize_tensor writes it, onto the current device.
// The list keeps its dtype, its element shape, its maximum size and its unset items.
func LoadList(path string, options ...Option) (*ragged.List, error) {
	var l *array.List
	err := load(path, options, func(f *source.File, format format, _ settings) {
		if format.extensions[0] != tensorFlowExtension {
			panic(source.Errorf("only a .pb file holds a list; read this one with tensorio.Load"))
		}
		t := parseTensorProto(f)
		if !t.IsList() {
			panic(source.Errorf("the file holds a tensor; read it with tensorio.Load"))
		}
		l = t.List(f, devices.Current().(device.Backend))
	})
	return (*ragged.List)(l), err
}

// SaveList writes a list of dense tensors, or of such lists, to a .pb file that tf.io.parse_tensor reads as a
// TensorList. A failure leaves an existing file as it was.
func SaveList(path string, l *ragged.List) error {
	return save(path, func(format format) []byte {
		if (*array.List)(l).Given("", "the list"); format.extensions[0] != tensorFlowExtension {
			panic(source.Errorf("only a .pb file holds a list; for this format, save the result of ops.ListStack"))
		}
		return tfproto.WriteList((*array.List)(l))
	})
}
