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
	footerSchema, footerDictionaries, footerBatches                = 1, 2, 3
	dictionaryData, batchVariadicCounts, unionCodes                = 1, 4, 1
)

// Members of the unions MessageHeader and Type.
const endOfStream, schemaMessage, dictionaryMessage, batchMessage, unionType = 0, 1, 2, 3, 14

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

func checkFile(f *source.File) {
	trailer := f.Size() - len(fileMagic) - 4
	if trailer < len(fileMagic) || string(f.Bytes(trailer+4, len(fileMagic), "the footer")) != fileMagic {
		panic(source.Errorf("the file ends at byte %d without Arrow's footer: it is cut short, or its writer was not closed", f.Size()))
	}
	size := (&source.Cursor{File: f, At: trailer}).Int(4, "the footer")
	footer := root(f.Bytes(trailer-size, size, "the footer"))
	checkSchema(f, footer.child(footerSchema))
	const blockSize = 24
	for _, at := range append(footer.vector(footerDictionaries, blockSize), footer.vector(footerBatches, blockSize)...) {
		checkMessage(&source.Cursor{File: f, At: int(footer.GetInt64(at))})
	}
}

// checkStream returns the number of record batches.
func checkStream(f *source.File) (batches int) {
	for c := (&source.Cursor{File: f}); c.At < f.Size(); {
		if kind := checkMessage(c); kind == batchMessage {
			batches++
		} else if kind == endOfStream && c.At < f.Size() {
			panic(source.Errorf("the stream ends at byte %d, but the file goes on: it is damaged, or not Arrow", c.At))
		}
	}
	return batches
}

// checkMessage steps over a message, and returns its kind.
func checkMessage(c *source.Cursor) (kind byte) {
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
		checkSchema(c.File, header)
	case dictionaryMessage:
		checkBatch(header.child(dictionaryData))
	case batchMessage:
		checkBatch(header)
	}
	body := int(message.GetInt64Slot(vtableEntry(messageBodyLength), 0))
	c.Require(c.At, body, "a batch")
	c.At += body
	return kind
}

func checkBatch(batch table) {
	for _, at := range batch.vector(batchVariadicCounts, 8) {
		if count := batch.GetUint64(at); count > uint64(len(batch.Bytes)) {
			panic(fmt.Errorf("a column claims %d buffers", count))
		}
	}
}

func checkSchema(f *source.File, schema table) {
	checkMetadata(f, schema, schemaMetadata)
	checkFields(f, schema, schemaFields, 1)
}

// Tables may be shared, so each use of one counts against the limit, with its strings.
const tableCost = 1024

func checkFields(f *source.File, parent table, slot, depth int) {
	for _, at := range parent.vector(slot, flatbuffers.SizeUOffsetT) {
		if depth > source.MaxDepth {
			panic(source.Errorf("the schema nests more than %d deep", source.MaxDepth))
		}
		field := parent.follow(at)
		f.Spend(tableCost+field.stringSize(0), 1)
		checkMetadata(f, field, fieldMetadata)
		if field.GetByteSlot(vtableEntry(fieldKind), 0) == unionType {
			field.child(fieldType).vector(unionCodes, 4)
		}
		checkFields(f, field, fieldChildren, depth+1)
	}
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
