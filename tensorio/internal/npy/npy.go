// Package npy reads and writes NumPy's format for one array.
package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

const (
	magic         = "\x93NUMPY"
	largestHeader = 64 << 10
)

// Read reads an array from the size bytes that r has.
func Read(f *source.File, r io.Reader, size int) *array.Array {
	at := 0
	next := func(n int, what string, alloc func(n int) []byte) []byte {
		if n > size-at {
			panic(source.Errorf("%s needs %d bytes at byte %d, but the file has %d: it is cut short or damaged", what, n, at, size))
		}
		content := alloc(n)
		_, err := io.ReadFull(r, content)
		source.Check(err, what)
		at += n
		return content
	}
	small := func(n int) []byte { return make([]byte, n) }
	large := func(n int) []byte { return column.View[byte](f.Alloc(dtype.Uint8, n)) }

	start := next(len(magic)+2, "the header", small)
	version := start[len(magic)]
	if !bytes.HasPrefix(start, []byte(magic)) || version < 1 || version > 3 {
		panic(source.Errorf("the file starts with %q, and NumPy's with %q and a version from 1 to 3", start, magic))
	}
	headerSize := int(binary.LittleEndian.Uint32(append(next(2*int(min(version, 2)), "the header", small), 0, 0)))
	if headerSize > largestHeader {
		panic(source.Errorf("the header claims %d bytes, and the limit is %d", headerSize, largestHeader))
	}
	headerText := next(headerSize, "the header", small)
	if version < 3 {
		headerText, _ = charmap.ISO8859_1.NewDecoder().Bytes(headerText) // every byte is a character
	}
	header, _ := parseLiteral(string(headerText), 0)
	e, shape := parseElement(header.get("descr")), header.get("shape").shape()
	n := column.Count(shape)
	content := next(column.Count([]int{n, e.size}), fmt.Sprintf("the data of shape %s", fault.Ints(shape)), large)
	if at < size {
		panic(source.Errorf("the array ends at byte %d, but the file has %d; for several arrays, use numpy.savez", at, size))
	}
	if header.get("fortran_order").text == "True" && len(shape) > 1 && len(content) > 0 {
		columnMajor := content
		content = large(len(content))
		transpose(content, columnMajor, shape, e.size, e.size)
	}
	return array.NewDense(e.decode(f, content, n), shape)
}

// transpose fills dst in row-major order from src, where a step along the first axis is stride bytes.
func transpose(dst, src []byte, shape []int, size, stride int) {
	if len(shape) == 1 {
		column.Unstride(dst, src, 0, size, stride)
		return
	}
	row := len(dst) / shape[0]
	for i := range shape[0] {
		transpose(dst[i*row:][:row], src[i*stride:], shape[1:], size, stride*shape[0])
	}
}

// Write returns the header and the data of a dense tensor.
func Write(a *array.Array) (header, content []byte) {
	elements, shape := column.Dense(a, "NumPy")
	var code string
	switch t := elements.DType(); t {
	case dtype.BFloat16:
		panic(column.Refuse("NumPy has no bfloat16, which .safetensors has"))
	case dtype.String:
		code, content = utf32(elements)
	default:
		code, content = codes[t], column.View[byte](elements.Data())
	}
	var sizes strings.Builder
	for _, size := range shape {
		fmt.Fprint(&sizes, size, ",")
	}
	dict := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s), }", code, sizes.String())
	const prefix, alignment = len(magic) + 4, 64
	dict += strings.Repeat(" ", alignment-1-(prefix+len(dict))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(dict))), dict...), content
}

func utf32(texts *array.Array) (code string, content []byte) {
	at, longest := column.StringAt(texts), 1
	for i := range texts.Len() {
		if !utf8.Valid(at(i)) || bytes.HasSuffix(at(i), []byte{0}) {
			panic(column.Refuse("NumPy cannot hold the string %.40q", at(i)))
		}
		longest = max(longest, utf8.RuneCount(at(i)))
	}
	characters := column.View[int32](device.Filled(cpu.Device, dtype.Int32, device.Product(texts.Len(), longest), 0))
	for i := range texts.Len() {
		copy(characters[i*longest:], bytes.Runes(at(i)))
	}
	return fmt.Sprint("U", longest), device.Bytes(characters)
}
