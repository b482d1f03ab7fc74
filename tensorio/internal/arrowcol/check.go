package arrowcol

import (
	"fmt"
	"math"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// The library sizes slices by the counts in the metadata and follows its pointers without a bound, and neither
// running out of memory nor of stack can be recovered from. So this file walks the metadata first.

// Slots of the tables in Arrow's Message.fbs, Schema.fbs and File.fbs.
const (
	messageKind, messageHeader, messageBodyLength, messageMetadata = 1, 2, 3, 4
	schemaFields, schemaMetadata                                   = 1, 2
	fieldKind, fieldType, fieldChildren, fieldMetadata             = 2, 3, 5, 6
	fieldDictionary, dictionaryID                                  = 4, 0
	footerSchema, footerDictionaries, footerBatches                = 1, 2, 3
	dictionaryData, batchVariadicCounts, unionCodes                = 1, 4, 1
)

// Members of the unions MessageHeader and Type.
const endOfStream, schemaMessage, dictionaryMessage, batchMessage = 0, 1, 2, 3
const unionType, binaryViewType, stringViewType = 14, 23, 24

type table struct{ flatbuffers.Table }

func root(content []byte) table {
	return table{flatbuffers.Table{Bytes: content, Pos: flatbuffers.GetUOffsetT(content)}}
}

func vtableEntry(slot int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*slot) }

func (t table) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(vtableEntry(slot)))
}

func (t table) follow(at flatbuffers.UOffsetT) table {
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)}}
}

func (t table) child(slot int) table { return t.follow(t.Pos + t.offset(slot)) }

// vector returns where each element of a vector starts, having checked that it lies in the buffer.
func (t table) vector(slot, elementSize int) (starts []flatbuffers.UOffsetT) {
	if t.offset(slot) == 0 {
		return nil
	}
	start, n := int(t.Vector(t.offset(slot))), t.VectorLen(t.offset(slot))
	if start+n*elementSize > len(t.Bytes) {
		panic(fmt.Errorf("%d bytes of metadata claim a list of %d", len(t.Bytes), n))
	}
	for i := range n {
		starts = append(starts, flatbuffers.UOffsetT(start+i*elementSize))
	}
	return starts
}

// checker knows how many columns of views a batch has, for each of which the library reads a count of buffers.
type checker struct {
	views           int
	dictionaryViews map[int64]int
}

func newChecker() *checker { return &checker{dictionaryViews: map[int64]int{}} }

func checkFile(f *source.File) {
	trailer := f.Size() - len(fileMagic) - 4
	if trailer < len(fileMagic) || string(f.Bytes(trailer+4, len(fileMagic), "the footer")) != fileMagic {
		panic(source.Errorf("the file ends at byte %d without Arrow's footer: it is cut short, or its writer was not closed", f.Size()))
	}
	size := (&source.Cursor{File: f, At: trailer}).Int(4, "the footer")
	footer := root(f.Bytes(trailer-size, size, "the footer"))
	k := newChecker()
	k.checkSchema(f, footer.child(footerSchema))
	const blockSize = 24
	for _, at := range append(footer.vector(footerDictionaries, blockSize), footer.vector(footerBatches, blockSize)...) {
		k.checkMessage(&source.Cursor{File: f, At: int(footer.GetInt64(at))})
	}
}

// checkStream returns the number of record batches.
func checkStream(f *source.File) (batches int) {
	k := newChecker()
	for c := (&source.Cursor{File: f}); c.At < f.Size(); {
		if kind := k.checkMessage(c); kind == batchMessage {
			batches++
		} else if kind == endOfStream && c.At < f.Size() {
			panic(source.Errorf("the stream ends at byte %d, but the file goes on: it is damaged, or not Arrow", c.At))
		}
	}
	return batches
}

// checkMessage steps over a message, and returns its kind.
func (k *checker) checkMessage(c *source.Cursor) (kind byte) {
	size := c.Int(4, "a message")
	if size == math.MaxUint32 { // since Arrow 0.15, this marker comes before the size
		size = c.Int(4, "a message")
	}
	if size == 0 {
		return endOfStream
	}
	c.Spend(size, 1)
	message := root(c.Next(size, "a message"))
	checkMetadata(c.File, message, messageMetadata)
	kind = message.GetByteSlot(vtableEntry(messageKind), 0)
	switch header := message.child(messageHeader); kind {
	case schemaMessage:
		k.checkSchema(c.File, header)
	case dictionaryMessage:
		checkBatch(header.child(dictionaryData), k.dictionaryViews[header.id()])
	case batchMessage:
		checkBatch(header, k.views)
	}
	body := int(message.GetInt64Slot(vtableEntry(messageBodyLength), 0))
	c.Require(c.At, body, "a batch")
	c.At += body
	return kind
}

func (t table) id() int64 { return t.GetInt64Slot(vtableEntry(dictionaryID), 0) }

func checkBatch(batch table, views int) {
	counts := batch.vector(batchVariadicCounts, 8)
	if len(counts) < views {
		panic(fmt.Errorf("a batch counts the buffers of %d of its %d columns of views", len(counts), views))
	}
	for _, at := range counts {
		if count := batch.GetUint64(at); count > uint64(len(batch.Bytes)) {
			panic(fmt.Errorf("a column claims %d buffers", count))
		}
	}
}

func (k *checker) checkSchema(f *source.File, schema table) {
	checkMetadata(f, schema, schemaMetadata)
	k.views = max(k.views, k.checkFields(f, schema, schemaFields, 1))
}

// Tables may be shared, so each use of one counts against the limit, with its strings.
const tableCost = 1024

// checkFields returns the number of columns of views that are not in a dictionary.
func (k *checker) checkFields(f *source.File, parent table, slot, depth int) (views int) {
	for _, at := range parent.vector(slot, flatbuffers.SizeUOffsetT) {
		if depth > source.MaxDepth {
			panic(source.Errorf("the schema nests more than %d deep", source.MaxDepth))
		}
		field := parent.follow(at)
		f.Spend(tableCost+field.stringSize(0), 1)
		checkMetadata(f, field, fieldMetadata)
		own := k.checkFields(f, field, fieldChildren, depth+1)
		switch field.GetByteSlot(vtableEntry(fieldKind), 0) {
		case unionType:
			field.child(fieldType).vector(unionCodes, 4)
		case binaryViewType, stringViewType:
			own++
		}
		if field.offset(fieldDictionary) == 0 {
			views += own
		} else {
			id := field.child(fieldDictionary).id()
			k.dictionaryViews[id] = max(k.dictionaryViews[id], own)
		}
	}
	return views
}

func checkMetadata(f *source.File, owner table, slot int) {
	for _, at := range owner.vector(slot, flatbuffers.SizeUOffsetT) {
		pair := owner.follow(at)
		f.Spend(tableCost+pair.stringSize(0)+pair.stringSize(1), 1)
	}
}

func (t table) stringSize(slot int) int {
	if t.offset(slot) == 0 {
		return 0
	}
	return len(t.ByteVector(t.Pos + t.offset(slot)))
}
