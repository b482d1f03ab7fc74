package parquetcol

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// columnWriter writes the chunk of one leaf.
type columnWriter struct {
	path                            []*array.Array // from a row to the leaf
	meta                            pq.ColumnMetaData
	repeats, defined                uint8  // the greatest levels
	repetition, definition, content []byte // of the page so far
}

func columnWriters(a *array.Array, path []*array.Array, names []string) (writers []*columnWriter) {
	path = append(slices.Clip(path), a)
	switch a.Kind() {
	case array.Record:
		for k, field := range a.Fields() {
			writers = append(writers, columnWriters(field, path, append(slices.Clip(names), a.Names()[k]))...)
		}
		return writers
	case array.Level, array.Axis:
		return columnWriters(a.Child(), path, append(slices.Clip(names), "list", "element"))
	}
	meta := pq.ColumnMetaData{Type: physicalType(a.DType()), Encoding: []pq.Encoding{pq.Plain, pq.RLE}, PathInSchema: names, Codec: pq.Snappy}
	return []*columnWriter{{path: path, meta: meta}}
}

func (w *columnWriter) appendChunk(out []byte, rows int) []byte {
	w.meta.DataPageOffset = int64(len(out))
	shred := w.shredder(w.path)
	for i := range rows {
		if shred(i, 0); len(w.definition)+len(w.content) >= pageBytes || i == rows-1 {
			out = w.appendPage(out)
		}
	}
	w.meta.TotalCompressedSize = int64(len(out)) - w.meta.DataPageOffset
	return out
}

// shredder returns a function that appends the levels and values of entry i of the first node of a path.
func (w *columnWriter) shredder(path []*array.Array) func(i int, repetition uint8) {
	a, absent := path[0], w.defined
	if !a.Valid().Present() {
		return w.presentShredder(path)
	}
	w.defined++
	valid, present := column.View[bool](a.Valid()), w.presentShredder(path)
	return func(i int, repetition uint8) {
		if valid[i] {
			present(i, repetition)
		} else {
			w.mark(repetition, absent)
		}
	}
}

func (w *columnWriter) presentShredder(path []*array.Array) func(i int, repetition uint8) {
	a, defined := path[0], w.defined
	switch a.Kind() {
	case array.Record:
		return w.shredder(path[1:])
	case array.Text:
		at := column.StringAt(a)
		return func(i int, repetition uint8) {
			w.mark(repetition, defined)
			w.content = append(binary.LittleEndian.AppendUint32(w.content, uint32(len(at(i)))), at(i)...)
		}
	case array.Leaf:
		data := a.Data()
		if t := data.DType(); t.IsInteger() && t.Size() < 4 {
			data = device.Cast(data, dtype.Int32)
		}
		content, size := column.View[byte](data), data.DType().Size()
		return func(i int, repetition uint8) {
			w.mark(repetition, defined)
			w.content = append(w.content, content[i*size:][:size]...)
		}
	}
	w.repeats, w.defined = w.repeats+1, w.defined+1
	continued := w.repeats
	item := w.shredder(path[1:])
	return func(i int, repetition uint8) {
		lo, hi := a.Span(i)
		if lo == hi {
			w.mark(repetition, defined)
		}
		for ; lo < hi; lo, repetition = lo+1, continued {
			item(lo, repetition)
		}
	}
}

func (w *columnWriter) mark(repetition, definition uint8) {
	w.repetition, w.definition = append(w.repetition, repetition), append(w.definition, definition)
}

func (w *columnWriter) appendPage(out []byte) []byte {
	if w.meta.Type == pq.Boolean {
		w.content = column.PackBits(w.content)
	}
	page := slices.Concat(encodeLevels(w.repetition, w.repeats), encodeLevels(w.definition, w.defined), w.content)
	n := len(w.definition)
	if max(len(page), n) > math.MaxInt32/2 {
		panic(column.Refuse("one item takes more than the 1 GiB of a page of Parquet"))
	}
	stored, nulls := s2.EncodeSnappy(nil, page), int64(n-bytes.Count(w.definition, []byte{w.defined}))
	header := encodeThrift(&pq.PageHeader{
		Type: pq.DataPage, UncompressedPageSize: int32(len(page)), CompressedPageSize: int32(len(stored)), CRC: int32(crc32.ChecksumIEEE(stored)),
		DataPageHeader: thrift.New(pq.DataPageHeader{
			NumValues: int32(n), Encoding: pq.Plain, DefinitionLevelEncoding: pq.RLE, RepetitionLevelEncoding: pq.RLE,
			Statistics: pq.Statistics{NullCount: nulls},
		}),
	})
	w.meta.NumValues += int64(n)
	w.meta.Statistics.NullCount += nulls
	w.meta.TotalUncompressedSize += int64(len(header) + len(page))
	w.repetition, w.definition, w.content = w.repetition[:0], w.definition[:0], w.content[:0]
	return append(append(out, header...), stored...)
}

func encodeLevels(levels []byte, greatest uint8) []byte {
	if greatest == 0 {
		return nil
	}
	runs, err := (&rle.Encoding{BitWidth: bits.Len8(greatest)}).EncodeLevels(nil, levels)
	source.Check(err, "a page")
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(runs))), runs...)
}
