// Package arrowcol reads and writes Arrow's IPC file and stream, through arrow-go.
//
// The library hands over buffers as the file has them, so this package checks every size and offset before a
// tensor takes the memory over.
package arrowcol

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	arrowarray "github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

const (
	fileMagic = "ARROW1"
	// columnHint ends a message about a column that cannot be loaded.
	columnHint = "; choose the others with tensorio.Columns"
)

// Read returns the wanted columns, or all if that is nil, of an Arrow file or stream.
func Read(f *source.File, wanted []string) *array.Array {
	r := &reader{file: f, wanted: wanted, dictionaries: map[arrow.ArrayData]*array.Array{}}
	options := []ipc.Option{ipc.WithAllocator(allocator{f}), ipc.WithBodySizeLimit(int64(f.Size())), ipc.WithMetadataSizeLimit(int64(f.Size()))}
	var batches []*array.Array
	switch start := string(f.Bytes(0, len(fileMagic), "the header")); {
	case start == fileMagic:
		batches = r.readFile(options)
	case strings.HasPrefix(start, "FEA1"):
		panic(source.Errorf("this is Feather 1, which Arrow's file format replaced; save it again with pyarrow.feather"))
	default:
		batches = r.readStream(options)
	}
	if len(batches) == 0 {
		batches = append(batches, r.table(0, func(k int) arrow.ArrayData { return empty(r.schema.Field(k).Type) }))
	}
	notes, _ := r.schema.Metadata().GetValue(column.NotesKey)
	return column.FromTable(f, column.Join(batches), column.ParseNotes(notes))
}

type reader struct {
	file   *source.File
	wanted []string
	schema *arrow.Schema
	names  []string
	chosen []int

	mu           sync.Mutex
	dictionaries map[arrow.ArrayData]*array.Array
}

func (r *reader) readFile(options []ipc.Option) []*array.Array {
	guard("the footer", func() error { checkFile(r.file); return nil })
	var file *ipc.FileReader
	guard("the schema or a dictionary", func() (err error) {
		file, err = ipc.NewFileReader(r.file.Section(0), options...)
		return err
	})
	r.choose(file.Schema())
	batches := make([]*array.Array, file.NumRecords())
	read := func(i int) {
		var batch arrow.RecordBatch
		guard(fmt.Sprint("batch ", i), func() (err error) {
			batch, err = file.RecordBatchAt(i)
			return err
		})
		batches[i] = r.batch(i, batch)
	}
	if len(batches) > 0 {
		read(0) // alone, because the library joins the pieces of a dictionary on first use
		source.Each(len(batches)-1, func(i int) { read(i + 1) })
	}
	return batches
}

func (r *reader) readStream(options []ipc.Option) (batches []*array.Array) {
	var stream *ipc.Reader
	guard("the stream", func() (err error) {
		checkStream(r.file)
		stream, err = ipc.NewReader(r.file.Section(0), options...)
		return err
	})
	r.choose(stream.Schema())
	for {
		more := false
		guard(fmt.Sprint("batch ", len(batches)), func() error { more = stream.Next(); return stream.Err() })
		if !more {
			return batches
		}
		batches = append(batches, r.batch(len(batches), stream.RecordBatch()))
	}
}

func (r *reader) choose(schema *arrow.Schema) {
	for _, field := range schema.Fields() {
		r.names = append(r.names, field.Name)
	}
	r.schema, r.chosen = schema, column.TableColumns(r.names, r.wanted)
}

func (r *reader) batch(i int, batch arrow.RecordBatch) (table *array.Array) {
	source.Within(func() {
		table = r.table(int(batch.NumRows()), func(k int) arrow.ArrayData { return batch.Column(k).Data() })
	}, "batch %d", i)
	if len(r.chosen) < len(r.names) {
		return array.Concat(table) // a copy lets go of the other columns' memory
	}
	return table
}

func (r *reader) table(rows int, data func(k int) arrow.ArrayData) *array.Array {
	r.file.Spend(rows, 1)
	fields := make([]*array.Array, len(r.chosen))
	for i, k := range r.chosen {
		source.Within(func() { fields[i] = first(r.convert(data(k)), rows) }, "column %s", array.Label(r.names[k]))
	}
	return column.Record(rows, column.Pick(r.names, r.chosen), fields)
}

// empty returns no entries of a type.
func empty(t arrow.DataType) arrow.ArrayData {
	var children []arrow.ArrayData
	switch t := t.(type) {
	case arrow.ExtensionType:
		return empty(t.StorageType())
	case *arrow.DictionaryType:
		return empty(t.ValueType)
	case arrow.NestedType:
		for _, field := range t.Fields() {
			children = append(children, empty(field.Type))
		}
	}
	return arrowarray.NewData(t, 0, nil, children, 0, 0)
}

// guard calls the library, which panics on some damage, and wraps our own panics in its errors.
func guard(what string, call func() error) {
	defer func() {
		r := recover()
		err, _ := r.(error)
		if ours, ok := errors.AsType[*source.Error](err); ok {
			panic(ours)
		} else if ours, ok := errors.AsType[*fault.Error](err); ok {
			panic(ours)
		} else if r != nil {
			source.Check(cmp.Or(err, fmt.Errorf("%v", r)), what)
		}
	}()
	if err := call(); err != nil {
		panic(err)
	}
}

// allocator gives the library memory that counts against the file's limit, and that tensors can keep.
type allocator struct{ file *source.File }

func (a allocator) Allocate(size int) []byte {
	return column.View[byte](a.file.Alloc(dtype.Uint8, size))
}
func (allocator) Free([]byte) {}

func (a allocator) Reallocate(size int, old []byte) []byte {
	block := a.Allocate(size)
	copy(block, old)
	return block
}

// SchemaNotes returns what a Parquet file's copy of its Arrow schema says beyond the Parquet one.
func SchemaNotes(encoded string) column.Notes {
	message, err := base64.StdEncoding.DecodeString(encoded)
	source.Check(err, "the Arrow schema")
	f, notes := source.New(bytes.NewReader(message), len(message), 0), column.Notes{}
	guard("the Arrow schema", func() error {
		checkStream(f)
		stream, err := ipc.NewReader(f.Section(0), ipc.WithAllocator(allocator{f}))
		if err == nil {
			note(notes, "", arrow.StructOf(stream.Schema().Fields()...))
		}
		return err
	})
	return notes
}

func note(notes column.Notes, path string, t arrow.DataType) {
	switch t := t.(type) {
	case *arrow.DurationType:
		notes[path] = column.Note{Duration: t.Unit.String()}
	case *arrow.StructType:
		for _, field := range t.Fields() {
			note(notes, column.FieldPath(path, field.Name), field.Type)
		}
	case arrow.ListLikeType:
		if fixed, ok := t.(*arrow.FixedSizeListType); ok {
			notes[path] = column.Note{Axis: new(int(fixed.Len()))}
		}
		note(notes, column.ItemPath(path), t.Elem())
	}
}
