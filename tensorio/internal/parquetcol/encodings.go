package parquetcol

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/bitpack"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

func uvarint(page []byte) (uint64, []byte) {
	value, size := binary.Uvarint(page)
	if size <= 0 {
		panic(errShortPage())
	}
	return value, page[size:]
}

func zigzag(page []byte) (int64, []byte) {
	value, page := uvarint(page)
	return int64(value>>1) ^ -int64(value&1), page
}

// decodeRuns fills dst from Parquet's mix of repeated and bit-packed runs. Page has padding behind it.
func decodeRuns[T byte | int32](dst []T, page []byte, width int, unpack func(dst []T, src []byte, width uint)) {
	if width > 32 {
		panic(source.Errorf("it claims numbers of %d bits: the file is damaged", width))
	}
	if width == 0 {
		clear(dst)
		return
	}
	for len(dst) > 0 {
		var header uint64
		header, page = uvarint(page)
		n := int(min(header>>1, uint64(len(dst))))
		var run []byte
		if header&1 == 1 {
			n = min(8*n, len(dst))
			run, page = cut(page, (n*width+7)/8)
			unpack(dst[:n], run, uint(width))
		} else if run, page = cut(page, (width+7)/8); n > 0 {
			fill(dst[:n], T(binary.LittleEndian.Uint32(run[:4])&(1<<width-1)))
		}
		dst = dst[n:]
	}
}

func fill[T byte | int32](dst []T, value T) {
	const short = 16
	for i := range dst[:min(len(dst), short)] {
		dst[i] = value
	}
	for done := short; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// unpackBytes is bitpack.Unpack for up to 8 bits.
func unpackBytes(dst, src []byte, width uint) {
	if width == 1 {
		column.UnpackBits(dst, src)
		return
	}
	for mask := uint64(1)<<width - 1; len(dst) > 0; src = src[min(int(width), len(src)):] {
		word, group := binary.LittleEndian.Uint64(src[:8]), dst[:min(len(dst), 8)]
		for i := range group {
			group[i], word = byte(word&mask), word>>(width&63)
		}
		dst = dst[len(group):]
	}
}

// decodeDeltas fills dst, which is not empty, from DELTA_BINARY_PACKED, and returns what follows.
func decodeDeltas(dst []int64, page []byte) []byte {
	blockSize, page := uvarint(page)
	miniblocks, page := uvarint(page)
	count, page := uvarint(page)
	last, page := zigzag(page)
	if count != uint64(len(dst)) || blockSize > math.MaxInt32 || miniblocks == 0 || blockSize/miniblocks == 0 || blockSize/miniblocks%8 != 0 {
		panic(source.Errorf("its deltas have an impossible header: the file is damaged"))
	}
	size := int(blockSize / miniblocks)
	for dst[0], dst = last, dst[1:]; len(dst) > 0; {
		var least int64
		var widths, packed []byte
		least, page = zigzag(page)
		for widths, page = cut(page, int(miniblocks)); len(widths) > 0 && len(dst) > 0; widths = widths[1:] {
			width, deltas := int(widths[0]), dst[:min(size, len(dst))]
			packed, page = cut(page, max(min(size*width/8, len(page)), (len(deltas)*width+7)/8)) // not all writers pad the last
			switch {
			case width > 64:
				panic(source.Errorf("it claims deltas of %d bits: the file is damaged", width))
			case width == 0:
				clear(deltas)
			default:
				bitpack.Unpack(deltas, packed, uint(width))
			}
			for i, delta := range deltas {
				last += least + delta
				deltas[i] = last
			}
			dst = dst[len(deltas):]
		}
	}
	return page
}
