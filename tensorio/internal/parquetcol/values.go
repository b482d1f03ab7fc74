package parquetcol

import (
	"encoding/binary"
	"slices"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// values collects a chunk's values in their physical type.
type values struct {
	file     *source.File
	physical pq.Type
	width    int // of one value, unless they are byte arrays
	n, room  int
	content  []byte
	offsets  []int // of byte arrays
}

// newValues makes room for n values.
func newValues(f *source.File, e *pq.SchemaElement, n int) values {
	v := values{file: f, physical: e.Type.V, room: n}
	switch v.physical {
	case pq.ByteArray:
		f.Spend(n, dtype.Int64.Size())
		v.offsets = column.View[int](cpu.Device.Alloc(dtype.Int64, n+1))
		v.offsets[0] = 0
		return v
	case pq.Boolean:
		v.width = 1
	case pq.Int32, pq.Float:
		v.width = 4
	case pq.Int64, pq.Double:
		v.width = 8
	case pq.Int96:
		v.width = 12
	case pq.FixedLenByteArray:
		v.width = int(e.TypeLength.V)
	}
	if v.width <= 0 {
		panic(source.Errorf("its type is %v of %d bytes: the file is damaged", v.physical, v.width))
	}
	f.Spend(n, v.width)
	v.content = column.View[byte](cpu.Device.Alloc(dtype.Uint8, n*v.width))[:0]
	return v
}

// extend returns the memory for n more values of a fixed width.
func (v *values) extend(n int) []byte {
	v.n += n
	v.content = v.content[:v.n*v.width]
	return v.content[(v.n-n)*v.width:]
}

// reserve makes room for size more bytes, which n byte arrays need, and guesses at those still to come.
func (v *values) reserve(size, n int) {
	if need := len(v.content) + size; need+padding > cap(v.content) {
		expected := int(float64(need) / float64(max(v.n+n, 1)) * float64(v.room))
		room := need + min(max(expected-need, 0), 16*need) + need/8 + padding
		v.file.Spend(room-cap(v.content), 1)
		v.content = append(column.View[byte](cpu.Device.Alloc(dtype.Uint8, room))[:0], v.content...)
	}
}

// add appends one byte array, of a fixed length or not.
func (v *values) add(text []byte) {
	if v.physical == pq.ByteArray {
		v.reserve(len(text), 1)
		v.content, v.n = append(v.content, text...), v.n+1
		v.offsets[v.n] = len(v.content)
	} else if copy(v.extend(1), text); len(text) != v.width {
		panic(source.Errorf("a value has %d bytes, and its type %d: the file is damaged", len(text), v.width))
	}
}

// copyPadded is copy for slices that have padding behind them. It spares short strings a call.
func copyPadded(dst, src []byte) {
	if len(src) <= 16 {
		*(*[16]byte)(dst[:16]) = [16]byte(src[:16])
	} else {
		copy(dst[:len(src)], src)
	}
}

func (v *values) plain(page []byte, n int) {
	switch v.physical {
	case pq.Boolean:
		packed, _ := cut(page, (n+7)/8)
		column.UnpackBits(v.extend(n), packed)
	case pq.ByteArray:
		_, texts := cut(page, 4*n)
		v.reserve(len(texts), n)
		at, content, ends := len(v.content), v.content[:len(v.content)+len(texts)], v.offsets[v.n+1:][:n]
		for i := range ends {
			size := int(binary.LittleEndian.Uint32(page))
			if size > len(content)-at {
				panic(errShortPage())
			}
			copyPadded(content[at:], page[4:4+size])
			at, page = at+size, page[4+size:]
			ends[i] = at
		}
		v.content, v.n = content[:at], v.n+n
	default:
		content, _ := cut(page, n*v.width)
		copy(v.extend(n), content)
	}
}

func (v *values) lookUp(dictionary *values, indices []int32) {
	for _, index := range indices {
		if uint(index) >= uint(dictionary.n) {
			panic(source.Errorf("it refers to value %d of a dictionary of %d: the file is damaged", uint32(index), dictionary.n))
		}
	}
	switch v.width {
	case 0:
		starts, bounds, size := dictionary.offsets, v.offsets[v.n:][:len(indices)+1], len(v.content)
		for i, index := range indices {
			size += starts[index+1] - starts[index]
			bounds[i+1] = size
		}
		v.reserve(size-len(v.content), len(indices))
		v.content, v.n = v.content[:size], v.n+len(indices)
		for i, index := range indices {
			copyPadded(v.content[bounds[i]:], dictionary.content[starts[index]:starts[index+1]])
		}
	case 4:
		gather(words[uint32](v.extend(len(indices))), words[uint32](dictionary.content), indices)
	case 8:
		gather(words[uint64](v.extend(len(indices))), words[uint64](dictionary.content), indices)
	default:
		for _, index := range indices {
			copy(v.extend(1), dictionary.content[int(index)*v.width:])
		}
	}
}

func words[T uint32 | uint64](content []byte) []T {
	return column.View[T](column.Adopt(dtype.Uint8, content))
}

func gather[T uint32 | uint64](dst, dictionary []T, indices []int32) {
	for i, index := range indices {
		dst[i] = dictionary[index]
	}
}

// spread moves the values to the places where valid is true, and puts zeros and empty strings between.
func (v *values) spread(valid []bool) {
	k := v.n
	if len(valid) <= k {
		return
	}
	if v.n = len(valid); v.width > 0 {
		v.content = v.content[:v.n*v.width]
	}
	switch v.width {
	case 0:
		for i, present := range slices.Backward(valid) {
			v.offsets[i+1] = v.offsets[k]
			k -= one(present)
		}
	case 4:
		spreadWords(words[uint32](v.content), valid, k)
	case 8:
		spreadWords(words[uint64](v.content), valid, k)
	default:
		for i, present := range slices.Backward(valid) {
			if k -= one(present); present {
				copy(v.content[i*v.width:][:v.width], v.content[k*v.width:])
			} else {
				clear(v.content[i*v.width:][:v.width])
			}
		}
	}
}

func spreadWords[T uint32 | uint64](words []T, valid []bool, k int) {
	for i := len(valid) - 1; i >= 0; i-- {
		keep := one(valid[i])
		k -= keep
		words[i] = words[k] * T(keep)
	}
}
