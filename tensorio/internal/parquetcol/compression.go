package parquetcol

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	pq "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// inflate returns the content of a page, in scratch memory.
func (c *chunk) inflate(stored []byte, size int) []byte {
	if c.codec == pq.Uncompressed {
		return stored
	}
	page := sized(c.file, &c.inflated, size)
	if size == 0 {
		return page
	}
	n, err := decompress(c.codec, page, stored)
	if err == nil && n != size {
		err = fmt.Errorf("it has %d bytes, and its header says %d", n, size)
	}
	source.Check(err, "its "+c.codec.String()+" data")
	return page
}

// decompress returns the size of the content, which it has written if that is len(dst).
func decompress(codec pq.CompressionCodec, dst, src []byte) (int, error) {
	switch codec {
	case pq.Snappy:
		n, err := s2.DecodedLen(src)
		if err == nil && n == len(dst) {
			_, err = s2.Decode(dst, src)
		}
		return n, err
	case pq.Zstd:
		decoder, err := zstdDecoder()
		if err == nil {
			dst, err = decoder.DecodeAll(src, dst[:0])
		}
		return len(dst), err
	case pq.Gzip:
		r, err := gzip.NewReader(bytes.NewReader(src))
		if err != nil {
			return 0, err
		}
		return io.ReadFull(r, dst)
	case pq.Brotli:
		return io.ReadFull(brotli.NewReader(bytes.NewReader(src)), dst)
	case pq.Lz4:
		if hadoopLZ4(dst, src) {
			return len(dst), nil
		}
		fallthrough // Arrow once wrote bare blocks under this name
	case pq.Lz4Raw:
		return lz4.UncompressBlock(src, dst)
	}
	panic(source.Errorf("its compression is %v; save the file again with Snappy or Zstandard", codec))
}

// hadoopLZ4 reports whether src is blocks that each follow their two sizes, and fill dst.
func hadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		inflated, stored := int(binary.BigEndian.Uint32(src)), int(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; inflated > len(dst) || stored > len(src) {
			return false
		}
		if n, err := lz4.UncompressBlock(src[:stored], dst[:inflated]); err != nil || n != inflated {
			return false
		}
		dst, src = dst[inflated:], src[stored:]
	}
	return len(dst) == 0
}
