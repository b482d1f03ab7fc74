package parquetcol

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/parquet-go/bitpack"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// chunk decodes the pages of a column in a row group.
type chunk struct {
	*scratch
	file       *source.File
	leaf       *node
	codec      pq.CompressionCodec
	total      int // levels in the chunk
	levels     levels
	values     *values
	dictionary *values
}

// scratch is memory that outlives no chunk, and so serves many chunks.
type scratch struct {
	stored, inflated       []byte
	repetition, definition []byte
	indices                []int32
	deltas, prefixes       []int64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// padding is how far past their input the unpacking of bits and the copying of short strings may read.
const padding = 32

// sized returns n elements of a scratch slice, and leaves padding behind them.
func sized[T byte | int32 | int64](f *source.File, s *[]T, n int) []T {
	if n < 0 || cap(*s) < n+padding {
		size := int(unsafe.Sizeof(T(0)))
		f.Spend(n, size)
		*s = column.View[T](cpu.Device.Alloc(dtype.Uint8, (n+n/8+padding)*size))
	}
	return (*s)[:n]
}

// read decodes the chunk, and returns the parts of the nodes of a path.
func (c *chunk) read(stored *pq.ColumnChunk, path []*node) []part {
	switch {
	case stored.EncryptedColumnMetadata != nil:
		panic(source.Errorf("it is encrypted; choose the others with tensorio.Columns"))
	case stored.FilePath != "":
		panic(source.Errorf("its data is in another file, %q", stored.FilePath))
	}
	f, leaf, meta := c.file, c.leaf, &stored.MetaData
	c.scratch, c.codec, c.total = scratches.Get().(*scratch), meta.Codec, int(meta.NumValues)
	defer scratches.Put(c.scratch)
	if leaf.repeats > 0 {
		c.levels.repetition = sized(f, &c.repetition, c.total)
	}
	if leaf.defined > 0 {
		c.levels.definition = sized(f, &c.definition, c.total)
	}

	at := int(meta.DataPageOffset)
	if start := int(meta.DictionaryPageOffset); start > 0 && (start < at || at == 0) {
		at = start
	}
	for c.levels.n < c.total {
		source.Within(func() { at = c.readPage(at) }, "the page at byte %d", at)
	}

	parts := make([]part, len(path))
	for k, n := range path {
		parts[k] = c.levels.structure(f, n, leaf, c.values.n)
	}
	p := parts[len(path)-1]
	if p.entries-p.nulls != c.values.n {
		panic(source.Errorf("the levels promise %d values, and there are %d: the file is damaged", p.entries-p.nulls, c.values.n))
	}
	c.values.spread(column.View[bool](p.valid))
	return parts
}

// readPage returns where the next page starts.
func (c *chunk) readPage(at int) int {
	header, size := c.readHeader(at)
	c.file.Require(at+size, int(header.CompressedPageSize), "it")
	stored := sized(c.file, &c.stored, int(header.CompressedPageSize))
	c.file.Fill(stored, at+size, "it")
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(stored) {
		panic(source.Errorf("its checksum is wrong: the file is damaged"))
	}
	inflatedSize := int(header.UncompressedPageSize)
	switch header.Type {
	case pq.DictionaryPage:
		n := int(header.DictionaryPageHeader.V.NumValues)
		c.dictionary = new(newValues(c.file, c.leaf.element, n))
		c.dictionary.plain(c.inflate(stored, inflatedSize), n)
	case pq.DataPage:
		h, page := header.DataPageHeader.V, c.inflate(stored, inflatedSize)
		repetition, page := cutLevels(page, c.leaf.repeats, h.RepetitionLevelEncoding)
		definition, page := cutLevels(page, c.leaf.defined, h.DefinitionLevelEncoding)
		c.readValues(page, h.Encoding, c.readLevels(repetition, definition, int(h.NumValues)))
	case pq.DataPageV2:
		h := header.DataPageHeaderV2.V
		repetition, page := cut(stored, int(h.RepetitionLevelsByteLength))
		definition, page := cut(page, int(h.DefinitionLevelsByteLength))
		if h.IsCompressed.V || !h.IsCompressed.Valid {
			page = c.inflate(page, inflatedSize-len(repetition)-len(definition))
		}
		c.readValues(page, h.Encoding, c.readLevels(repetition, definition, int(h.NumValues)))
	}
	return at + size + len(stored)
}

// readHeader reads more of the file until the header fits, since nothing gives its size.
func (c *chunk) readHeader(at int) (header pq.PageHeader, size int) {
	c.file.Require(at, 1, "it")
	const largest = 16 << 20
	for guess := 256; ; guess *= 16 {
		header = pq.PageHeader{}
		content := c.file.Bytes(at, min(guess, c.file.Size()-at), "it")
		size, err := decodeThrift(c.file, content, &header)
		if err == nil || len(content) < guess || guess >= largest {
			source.Check(err, "its header")
			return header, size
		}
	}
}

// cut returns the first n bytes of a page, and the rest.
func cut(page []byte, n int) (first, rest []byte) {
	if n < 0 || n > len(page) {
		panic(errShortPage())
	}
	return page[:n], page[n:]
}

func errShortPage() error { return source.Errorf("it ends before its values do: the file is damaged") }

// cutSized cuts off as many bytes as the first four say.
func cutSized(page []byte) (first, rest []byte) {
	size, page := cut(page, 4)
	return cut(page, int(binary.LittleEndian.Uint32(size)))
}

func cutLevels(page []byte, greatest uint8, scheme pq.Encoding) (levels, rest []byte) {
	if greatest == 0 {
		return nil, page
	}
	if scheme != pq.RLE {
		panic(source.Errorf("its levels are in the encoding %v, which Parquet has withdrawn; save the file again with PyArrow", scheme))
	}
	return cutSized(page)
}

// readLevels appends n levels of each sort, and returns how many of them have a value.
func (c *chunk) readLevels(repetition, definition []byte, n int) int {
	at := c.levels.n
	if n < 0 || n > c.total-at {
		panic(source.Errorf("it has %d values, and its column %d more: the file is damaged", n, c.total-at))
	}
	c.levels.n += n
	if c.levels.repetition != nil {
		decodeRuns(c.levels.repetition[at:at+n], repetition, bits.Len8(c.leaf.repeats), unpackBytes)
	}
	if c.levels.definition == nil {
		return n
	}
	decodeRuns(c.levels.definition[at:at+n], definition, bits.Len8(c.leaf.defined), unpackBytes)
	return bytes.Count(c.levels.definition[at:at+n], []byte{c.leaf.defined})
}

func (c *chunk) readValues(page []byte, scheme pq.Encoding, n int) {
	v := c.values
	switch physical := v.physical; {
	case n == 0:
	case scheme == pq.Plain:
		v.plain(page, n)
	case (scheme == pq.PlainDictionary || scheme == pq.RLEDictionary) && c.dictionary != nil: //nolint:staticcheck // files still have the older name
		width, page := cut(page, 1)
		indices := sized(c.file, &c.indices, n)
		decodeRuns(indices, page, int(width[0]), bitpack.Unpack[int32])
		v.lookUp(c.dictionary, indices)
	case scheme == pq.RLE && physical == pq.Boolean:
		runs, _ := cutSized(page)
		decodeRuns(v.extend(n), runs, 1, unpackBytes)
	case scheme == pq.DeltaBinaryPacked && (physical == pq.Int32 || physical == pq.Int64):
		numbers := sized(c.file, &c.deltas, n)
		decodeDeltas(numbers, page)
		column.Unstride(v.extend(n), device.Bytes(numbers), 0, v.width, 8)
	case scheme == pq.DeltaLengthByteArray && physical == pq.ByteArray:
		prefixes := sized(c.file, &c.prefixes, n)
		clear(prefixes)
		c.readSuffixes(page, prefixes)
	case scheme == pq.DeltaByteArray && (physical == pq.ByteArray || physical == pq.FixedLenByteArray):
		prefixes := sized(c.file, &c.prefixes, n)
		c.readSuffixes(decodeDeltas(prefixes, page), prefixes)
	case scheme == pq.ByteStreamSplit && physical != pq.ByteArray && physical != pq.Boolean:
		streams, _ := cut(page, n*v.width)
		joined := v.extend(n)
		for k := range v.width {
			for i, b := range streams[k*n:][:n] {
				joined[i*v.width+k] = b
			}
		}
	default:
		panic(source.Errorf("values of %v cannot be read from the encoding %v (%d)", physical, scheme, int(scheme)))
	}
}

// readSuffixes reads strings that each start with some bytes of the one before.
func (c *chunk) readSuffixes(page []byte, prefixes []int64) {
	lengths := sized(c.file, &c.deltas, len(prefixes))
	page = decodeDeltas(lengths, page)
	var text, suffix []byte
	for i, prefix := range prefixes {
		suffix, page = cut(page, int(int32(lengths[i])))
		text, _ = cut(text, int(int32(prefix)))
		text = append(text, suffix...)
		c.values.add(text)
	}
}
