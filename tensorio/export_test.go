package tensorio

import (
	"bytes"
	"io"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Encode is Save without a disk.
func Encode(name string, x *ragged.Tensor) ([]byte, error) { return encode(name, tensorWriter(x)) }

// Decode is Load without a disk. For a list it gives nil.
func Decode(name string, content []byte, limit int) (*ragged.Tensor, error) {
	return DecodeAt(name, bytes.NewReader(content), len(content), limit)
}

// DecodeAt is Decode for content that need not exist yet.
func DecodeAt(name string, content io.ReaderAt, size, limit int) (x *ragged.Tensor, err error) {
	options := []Option{func(s *settings) { s.maxBytes = limit }}
	err = decode(name, content, size, options, func(f *source.File, format format, s settings) {
		if name == tensorFlowExtension && parseTensorProto(f).IsList() {
			parseTensorProto(f).List(f, cpu.Device)
		} else {
			x = (*ragged.Tensor)(format.read(f, s))
		}
	})
	return x, err
}
