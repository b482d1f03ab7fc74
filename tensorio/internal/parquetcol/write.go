package parquetcol

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

const (
	groupBytes = 32 << 20 // readers share row groups among their threads
	pageBytes  = 1 << 20
)

// Write returns any tensor as a Parquet file, compressed with Snappy.
func Write(a *array.Array) []byte {
	table, notes := column.ToTable(a)
	footer := pq.FileMetaData{
		Version: 1, CreatedBy: "tensorrepl", NumRows: int64(table.Len()),
		Schema:           appendSchema(nil, "schema", table),
		RowGroups:        []pq.RowGroup{},
		KeyValueMetadata: []pq.KeyValue{{Key: column.NotesKey, Value: notes.String()}},
	}
	footer.Schema[0].RepetitionType.Reset()
	out, watch := []byte(magic), fault.NewWatch()
	step := max(table.Len()/(table.Bytes()/groupBytes+1), 1)
	for lo := 0; lo < table.Len(); lo += step {
		rows := table.Slice(lo, min(lo+step, table.Len()))
		group, start := pq.RowGroup{NumRows: int64(rows.Len()), Ordinal: int16(len(footer.RowGroups))}, len(out)
		for _, w := range columnWriters(rows, nil, nil) {
			watch.Check()
			out = w.appendChunk(out, rows.Len())
			group.Columns = append(group.Columns, pq.ColumnChunk{MetaData: w.meta})
			group.TotalByteSize += w.meta.TotalUncompressedSize
		}
		group.FileOffset, group.TotalCompressedSize = int64(start), int64(len(out)-start)
		footer.RowGroups = append(footer.RowGroups, group)
	}
	encoded := encodeThrift(&footer)
	return append(binary.LittleEndian.AppendUint32(append(out, encoded...), uint32(len(encoded))), magic...)
}

func encodeThrift(v any) []byte {
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), v)
	source.Check(err, "the metadata")
	return encoded
}

func appendSchema(schema []pq.SchemaElement, name string, a *array.Array) []pq.SchemaElement {
	e := pq.SchemaElement{Name: name, RepetitionType: thrift.New(pq.Required)}
	if a.Valid().Present() {
		e.RepetitionType.Set(pq.Optional)
	}
	switch a.Kind() {
	case array.Record:
		if len(a.Fields()) == 0 {
			panic(column.Refuse("Parquet cannot hold records without fields"))
		}
		e.NumChildren.Set(int32(len(a.Fields())))
		schema = append(schema, e)
		for k, field := range a.Fields() {
			schema = appendSchema(schema, a.Names()[k], field)
		}
		return schema
	case array.Level, array.Axis:
		e.NumChildren.Set(1)
		e.ConvertedType.Set(deprecated.List)
		e.LogicalType.Value = &pq.ListType{}
		repeated := pq.SchemaElement{Name: "list", RepetitionType: thrift.New(pq.Repeated), NumChildren: thrift.New[int32](1)}
		return appendSchema(append(schema, e, repeated), "element", a.Child())
	}
	e.Type.Set(physicalType(a.DType()))
	switch t := a.DType(); {
	case t == dtype.String && column.IsUTF8(a):
		e.ConvertedType.Set(deprecated.UTF8)
		e.LogicalType.Value = &pq.StringType{}
	case t == dtype.Float16:
		e.TypeLength.Set(2)
		e.LogicalType.Value = &pq.Float16Type{}
	case t.IsUnsigned():
		e.ConvertedType.Set(deprecated.Uint8 + deprecated.ConvertedType(t-dtype.Uint8))
		e.LogicalType.Value = new(intType(t))
	case t == dtype.Int8 || t == dtype.Int16:
		e.ConvertedType.Set(deprecated.Int8 + deprecated.ConvertedType(t-dtype.Int8))
		e.LogicalType.Value = new(intType(t))
	}
	return append(schema, e)
}

func physicalType(t dtype.DType) pq.Type {
	switch t {
	case dtype.Bool:
		return pq.Boolean
	case dtype.Int64, dtype.Uint64:
		return pq.Int64
	case dtype.Float16:
		return pq.FixedLenByteArray
	case dtype.Float32:
		return pq.Float
	case dtype.Float64:
		return pq.Double
	case dtype.String:
		return pq.ByteArray
	}
	return pq.Int32
}
