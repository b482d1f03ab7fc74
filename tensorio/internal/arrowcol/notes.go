package arrowcol

import (
	"bytes"
	"encoding/base64"
	"encoding/json"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// SchemaNotes returns what a Parquet file's copy of its Arrow schema says beyond the Parquet one.
func SchemaNotes(encoded string) column.Notes {
	message, err := base64.StdEncoding.DecodeString(encoded)
	source.Check(err, "the Arrow schema")
	f, notes := source.New(bytes.NewReader(message), len(message), 0), column.Notes{}
	guard("the Arrow schema", func() error {
		checkStream(f)
		stream, err := ipc.NewReader(f.Section(0), ipc.WithAllocator(newAllocator(f)))
		if err == nil {
			notes = schemaNotes(stream.Schema())
		}
		return err
	})
	return notes
}

func schemaNotes(schema *arrow.Schema) column.Notes {
	notes := column.Notes{}
	noteFields(notes, "", schema.Fields())
	return notes
}

func noteFields(notes column.Notes, path string, fields []arrow.Field) {
	for _, field := range fields {
		note(notes, column.FieldPath(path, field.Name), field)
	}
}

func note(notes column.Notes, path string, field arrow.Field) {
	switch t := field.Type.(type) {
	case *arrow.DictionaryType:
		note(notes, path, arrow.Field{Type: t.ValueType})
	case *arrow.TimestampType:
		notes[path] = column.Note{Zone: t.TimeZone}
	case *arrow.DurationType:
		notes[path] = column.Note{Duration: t.Unit.String()}
	case *arrow.StructType:
		noteFields(notes, path, t.Fields())
	case arrow.ListLikeType:
		if fixed, ok := t.(*arrow.FixedSizeListType); ok {
			notes[path] = column.Note{Axis: new(int(fixed.Len())), Tensor: tensorShape(field.Metadata)}
		}
		note(notes, column.ItemPath(path), t.ElemField())
	}
}

// tensorShape returns nil unless a field's metadata declares tensors.
func tensorShape(metadata arrow.Metadata) (shape *column.TensorShape) {
	if name, _ := metadata.GetValue(ipc.ExtensionTypeKeyName); name == "arrow.fixed_shape_tensor" {
		text, _ := metadata.GetValue(ipc.ExtensionMetadataKeyName)
		source.Check(json.Unmarshal([]byte(text), &shape), "the shape of a column of tensors")
	}
	return shape
}
