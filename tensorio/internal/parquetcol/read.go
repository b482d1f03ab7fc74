// Package parquetcol reads and writes Parquet.
//
// Each column chunk is decoded straight into the offsets, null flags and values of the nodes above it, and
// chunks are decoded on all cores. The metadata, bit packing and compression come from libraries. The loop
// over pages is our own, because theirs allocate whatever a header claims.
package parquetcol

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/arrowcol"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

const magic = "PAR1"

// Read returns the wanted columns of a Parquet file, or all if that is nil.
func Read(f *source.File, wanted []string) *array.Array {
	footer := readFooter(f)
	root, leaves := parseSchema(footer.Schema)
	frame := ""
	for _, pair := range footer.KeyValueMetadata {
		if pair.Key == column.PandasKey {
			frame = pair.Value
		}
	}
	index, wanted := column.FindRangeIndex(frame, root.names, wanted)
	chosen := column.TableColumns(root.names, wanted)
	root.names, root.children = column.Pick(root.names, chosen), column.Pick(root.children, chosen)
	paths := root.paths(nil)

	// Some writers leave a row group without rows incomplete. A file without any still has a type.
	groups := slices.DeleteFunc(footer.RowGroups, func(g pq.RowGroup) bool { return g.NumRows == 0 })
	if len(groups) == 0 {
		groups = append(groups, pq.RowGroup{Columns: make([]pq.ColumnChunk, leaves)})
	}
	rows := 0
	for g, group := range groups {
		if len(group.Columns) != leaves {
			panic(source.Errorf("row group %d has %d columns and the schema %d: the file is damaged", g, len(group.Columns), leaves))
		}
		f.Spend(int(group.NumRows), 1)
		rows += int(group.NumRows)
	}
	columns := make([]*leafColumn, len(paths))
	for k, path := range paths {
		columns[k] = newLeafColumn(f, path, groups)
	}
	source.Each(len(groups)*len(columns), func(i int) { columns[i%len(columns)].readChunk(i / len(columns)) })
	source.Each(len(columns), func(k int) { columns[k].join() })
	return column.FromTable(f, index.AddTo(f, root.assemble(rows, 0)), notes(footer.KeyValueMetadata))
}

func readFooter(f *source.File) *pq.FileMetaData {
	if start := string(f.Bytes(0, len(magic), "the header")); start == "PARE" {
		panic(source.Errorf("the file is encrypted"))
	} else if start != magic {
		panic(source.Errorf("the file starts with %q, and Parquet with %q", start, magic))
	}
	trailer := source.Cursor{File: f, At: max(f.Size()-8, 0)}
	size := trailer.Int(4, "the footer")
	if string(trailer.Next(len(magic), "the footer")) != magic {
		panic(source.Errorf("the file ends at byte %d without Parquet's footer: it is cut short, or its writer was not closed", f.Size()))
	}
	var footer pq.FileMetaData
	at := f.Size() - 8 - size
	_, err := decodeThrift(f, f.Bytes(at, size, "the footer"), &footer)
	source.Check(err, fmt.Sprint("the footer at byte ", at))
	return &footer
}

func notes(metadata []pq.KeyValue) column.Notes {
	all := column.Notes{}
	for _, pair := range metadata {
		switch pair.Key {
		case column.NotesKey:
			maps.Copy(all, column.ParseNotes(pair.Value))
		case "ARROW:schema":
			// It only refines types, so one that the library cannot read leaves the file readable.
			_ = source.Catch(func() { maps.Copy(all, arrowcol.SchemaNotes(pair.Value)) })
		}
	}
	return all
}

// decodeThrift reads a structure from the start of content, and returns its size.
func decodeThrift(f *source.File, content []byte, v any) (int, error) {
	r := &boundedThrift{BytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(content), file: f, size: len(content), open: []int{1}}
	err := thrift.NewDecoder(r).Decode(v)
	return r.BytesRead(), err
}

// boundedThrift refuses the counts and the nesting that the decoder would take on trust.
type boundedThrift struct {
	thrift.BytesReader
	file *source.File
	size int
	open []int // at each depth, the structures that have yet to end
}

var errNotParquet = errors.New("it has a shape that Parquet's metadata never has")

func (r *boundedThrift) ReadField() (thrift.Field, error) {
	field, err := r.BytesReader.ReadField()
	const deepest = 16
	last := len(r.open) - 1
	switch {
	case err != nil:
	case last < 0 || last > deepest || field.Type == thrift.MAP || field.Type == thrift.SET:
		err = errNotParquet
	case field.Type == thrift.STRUCT:
		r.open = append(r.open, 1)
	case field.Type == thrift.STOP:
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

func (r *boundedThrift) ReadList() (thrift.List, error) {
	list, err := r.BytesReader.ReadList()
	const largestStruct = 512
	switch {
	case err != nil || list.Size == 0:
	case int(list.Size) > r.size-r.BytesRead():
		err = io.ErrUnexpectedEOF
	case list.Type == thrift.LIST || list.Type == thrift.MAP || list.Type == thrift.SET:
		err = errNotParquet
	case list.Type == thrift.STRUCT:
		r.file.Spend(int(list.Size), largestStruct)
		r.open = append(r.open, int(list.Size))
	}
	return list, err
}
