// Package arrowcol reads and writes Arrow's IPC file and stream, through arrow-go.
//
// The library hands over buffers as the file has them, so this package checks every size and offset before a
// tensor takes the memory over.
package arrowcol

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	arrowarray "github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tensorrepl/tensorrepl/internal/array"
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
	options := []ipc.Option{ipc.WithAllocator(newAllocator(f)), ipc.WithBodySizeLimit(int64(f.Size())), ipc.WithMetadataSizeLimit(int64(f.Size()))}
	var table *array.Array
	switch start := string(f.Bytes(0, len(fileMagic), "the header")); {
	case start == fileMagic:
		table = r.readFile(options)
	case strings.HasPrefix(start, "FEA1"):
		panic(source.Errorf("this is Feather 1, which Arrow's file format replaced; save it again with pyarrow.feather"))
	default:
		table = r.readStream(options)
	}
	notes, _ := r.schema.Metadata().GetValue(column.NotesKey)
	all := column.ParseNotes(notes)
	maps.Copy(all, schemaNotes(r.schema))
	return column.FromTable(f, r.index.AddTo(f, table), all)
}

type reader struct {
	file   *source.File
	wanted []string
	schema *arrow.Schema
	names  []string
	chosen []int
	index  *column.RangeIndex

	mu           sync.Mutex
	dictionaries map[arrow.ArrayData]*array.Array
}

func (r *reader) readFile(options []ipc.Option) *array.Array {
	guard("the footer", func() error { checkFile(r.file); return nil })
	var file *ipc.FileReader
	guard("the schema or a dictionary", func() (err error) {
		file, err = ipc.NewFileReader(r.file.Section(0), options...)
		return err
	})
	r.choose(file.Schema())
	return r.join(file.NumRecords(), source.Each, file.RecordBatchAt)
}

func (r *reader) readStream(options []ipc.Option) *array.Array {
	var stream *ipc.Reader
	var count int
	guard("the stream", func() (err error) {
		count = checkStream(r.file)
		stream, err = ipc.NewReader(r.file.Section(0), options...)
		return err
	})
	r.choose(stream.Schema())
	inOrder := func(n int, work func(i int)) {
		for i := range n {
			work(i)
		}
	}
	return r.join(count, inOrder, func(int) (arrow.RecordBatch, error) {
		if !stream.Next() {
			return nil, cmp.Or(stream.Err(), io.ErrUnexpectedEOF)
		}
		stream.RecordBatch().Retain()
		return stream.RecordBatch(), nil
	})
}

// join reads the batches a few at a time, so that the same memory serves them all.
func (r *reader) join(count int, each func(n int, work func(i int)), read func(i int) (arrow.RecordBatch, error)) *array.Array {
	if count == 0 {
		return r.table(0, func(k int) arrow.ArrayData { return empty(r.schema.Field(k).Type) })
	}
	const waveBytes, mostGarbage = 4 << 20, 32 << 20
	collected := allocated()
	wave := max(runtime.GOMAXPROCS(0), count/(r.file.Size()/waveBytes+1))
	var all column.Joiner
	// The first comes alone, because the library joins the pieces of a dictionary on first use.
	for done, n := 0, 1; done < count; done, n = done+n, min(wave, count-done-n) {
		batches, tables := make([]arrow.RecordBatch, n), make([]*array.Array, n)
		each(n, func(i int) {
			what := fmt.Sprint("batch ", done+i)
			guard(what, func() (err error) {
				batches[i], err = read(done + i)
				return err
			})
			source.Within(func() {
				tables[i] = r.table(int(batches[i].NumRows()), func(k int) arrow.ArrayData { return batches[i].Column(k).Data() })
			}, "%s", what)
		})
		if count == 1 && len(r.chosen) == len(r.names) {
			return tables[0]
		}
		all.Append(tables, r.growth(done+n, count))
		for _, batch := range batches {
			batch.Release()
		}
		// The LZ4 reader leaves garbage as large as its output, and the collector, which counts the room that
		// the result has not yet touched, would let all of it pile up.
		if garbage := allocated() - collected; garbage > mostGarbage {
			runtime.GC()
			collected += garbage
		}
	}
	return all.Array()
}

// allocated returns how many bytes the process has ever allocated.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// growth guesses how many times as much as the batches so far all of them hold. Room that stays untouched costs nothing.
func (r *reader) growth(done, count int) float64 {
	if done == count {
		return 1
	}
	const margin = 1.25
	return margin * min(float64(count)/float64(done), float64(r.file.Size())/float64(r.file.Progress()), r.file.Headroom())
}

func (r *reader) choose(schema *arrow.Schema) {
	for _, field := range schema.Fields() {
		r.names = append(r.names, field.Name)
	}
	frame, _ := schema.Metadata().GetValue(column.PandasKey)
	r.index, r.wanted = column.FindRangeIndex(frame, r.names, r.wanted)
	r.schema, r.chosen = schema, column.TableColumns(r.names, r.wanted)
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
