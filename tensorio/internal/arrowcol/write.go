package arrowcol

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	arrowarray "github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// WriteFile returns any tensor as an Arrow file.
func WriteFile(a *array.Array) []byte {
	return write(a, func(w io.Writer, options ...ipc.Option) (writer, error) { return ipc.NewFileWriter(w, options...) })
}

// WriteStream returns any tensor as an Arrow stream.
func WriteStream(a *array.Array) []byte {
	return write(a, func(w io.Writer, options ...ipc.Option) (writer, error) { return ipc.NewWriter(w, options...), nil })
}

type writer interface {
	Write(arrow.RecordBatch) error
	Close() error
}

func write(a *array.Array, open func(io.Writer, ...ipc.Option) (writer, error)) []byte {
	table, notes := column.ToTable(a)
	columns := arrowarray.NewStructData(export(table, numbers()))
	metadata := arrow.MetadataFrom(map[string]string{column.NotesKey: notes.String()})
	schema := arrow.NewSchema(columns.DataType().(*arrow.StructType).Fields(), &metadata)

	var out bytes.Buffer
	out.Grow(table.Bytes() + 64<<10)
	w, err := open(&out, ipc.WithSchema(schema))
	if err == nil {
		err = errors.Join(w.Write(arrowarray.RecordFromStructArray(columns, schema)), w.Close())
	}
	if err != nil {
		panic(source.Errorf("%v", err))
	}
	return out.Bytes()
}

// export describes a's own memory to the library.
func export(a *array.Array, numbers map[dtype.DType]arrow.DataType) arrow.ArrayData {
	var (
		t        arrow.DataType
		buffers  = []*memory.Buffer{nil}
		children []arrow.ArrayData
	)
	flags := column.View[byte](a.Valid())
	nulls := bytes.Count(flags, []byte{0})
	if nulls > 0 {
		buffers[0] = memory.NewBufferBytes(column.PackBits(flags))
	}
	add := func(b device.Buffer) { buffers = append(buffers, memory.NewBufferBytes(column.View[byte](b))) }
	switch a.Kind() {
	case array.Leaf:
		if t = numbers[a.DType()]; t != nil {
			add(a.Data())
		} else {
			t = arrow.FixedWidthTypes.Boolean
			buffers = append(buffers, memory.NewBufferBytes(column.PackBits(column.View[byte](a.Data()))))
		}
	case array.Text:
		if t = arrow.BinaryTypes.LargeString; !column.IsUTF8(a) {
			t = arrow.BinaryTypes.LargeBinary
		}
		add(a.Offsets())
		add(a.Child().Data())
	case array.Level:
		children = append(children, export(a.Child(), numbers))
		t = arrow.LargeListOf(children[0].DataType())
		add(a.Offsets())
	case array.Axis:
		if a.Size() > math.MaxInt32 {
			panic(source.Errorf("Arrow's axes end at 2³¹-1, and one has %d entries; an .npy file can hold it", a.Size()))
		}
		children = append(children, export(a.Child(), numbers))
		t = arrow.FixedSizeListOf(int32(a.Size()), children[0].DataType())
	default:
		fields := make([]arrow.Field, len(a.Fields()))
		for k, field := range a.Fields() {
			children = append(children, export(field, numbers))
			fields[k] = arrow.Field{Name: a.Names()[k], Type: children[k].DataType(), Nullable: true}
		}
		t = arrow.StructOf(fields...)
	}
	return arrowarray.NewData(t, a.Len(), buffers, children, nulls, 0)
}
