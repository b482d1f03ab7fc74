package column

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// NotesKey names the entry of a table's metadata that holds its [Notes].
const NotesKey = "tensorrepl"

// Notes say what a table's types cannot, by the path of a node. Other programs ignore them, and may keep
// them while they change the table, so a note that does not fit its node counts for nothing.
type Notes map[string]Note

// Note says what a node stands for.
type Note struct {
	Value    bool         `json:"value,omitempty"`    // the one row is the whole value: a scalar or a bundle
	Bundle   bool         `json:"bundle,omitempty"`   // the one record is a bundle
	BFloat16 bool         `json:"bfloat16,omitempty"` // widened to float32
	Axis     *int         `json:"axis,omitempty"`     // every sequence has this length
	Duration string       `json:"duration,omitempty"` // the unit that the integers count
	Zone     string       `json:"-"`                  // of the instants
	Tensor   *TensorShape `json:"-"`                  // of each sequence
}

// FieldPath returns the path of a field of the record at path.
func FieldPath(path, name string) string { return path + "." + strconv.QuoteToASCII(name) }

// ItemPath returns the path of what the sequences at path hold.
func ItemPath(path string) string { return path + "[]" }

// ParseNotes reads what [Notes.String] wrote. Anything else gives no notes.
func ParseNotes(text string) Notes {
	notes := Notes{}
	if json.Unmarshal([]byte(text), &notes) != nil || notes == nil {
		return Notes{}
	}
	return notes
}

func (n Notes) String() string {
	text, _ := json.Marshal(map[string]Note(n)) // its types cannot fail
	return string(text)
}

// ToTable returns any tensor as records that are never null. What is not such records already becomes a
// column with an empty name, as in Awkward.
func ToTable(a *array.Array) (*array.Array, Notes) {
	notes := Notes{}
	if a.IsScalar() || a.Kind() == array.Bundle {
		notes[""] = Note{Value: true}
		a = notes.entry(a, FieldPath("", ""))
	} else if a.Kind() == array.Record && device.All(a.Valid()) && len(a.Names()) > 0 && !isWrapper(a) {
		return notes.lower(a.WithValid(device.Buffer{}), "", 0), notes
	}
	return notes.lower(Record(a.Len(), []string{""}, []*array.Array{a}), "", 0), notes
}

func isWrapper(table *array.Array) bool { return slices.Equal(table.Names(), []string{""}) }

// entry returns an array whose one entry is a.
func (n Notes) entry(a *array.Array, path string) *array.Array {
	if a.Kind() != array.Bundle {
		return a.AsEntry()
	}
	n[path] = Note{Bundle: true}
	fields := make([]*array.Array, len(a.Fields()))
	for k, member := range a.Fields() {
		fields[k] = n.entry(member, FieldPath(path, a.Names()[k]))
	}
	return Record(1, a.Names(), fields)
}

func (n Notes) lower(a *array.Array, path string, depth int) *array.Array {
	if depth > source.MaxDepth {
		panic(source.Errorf("it nests more than %d deep, so it could not be loaded again", source.MaxDepth))
	}
	switch a.Kind() {
	case array.Leaf:
		if a.DType() == dtype.BFloat16 {
			n[path] = Note{BFloat16: true}
			return array.NewLeaf(device.Cast(a.Data(), dtype.Float32)).WithValid(a.Valid())
		}
	case array.Axis:
		n[path] = Note{Axis: new(a.Size())}
		fallthrough
	case array.Level:
		return a.WithChild(n.lower(a.Child(), ItemPath(path), depth+1))
	case array.Record:
		return a.WithFields(func(k int, field *array.Array) *array.Array {
			if !utf8.ValidString(a.Names()[k]) {
				panic(source.Errorf("the field name %q is not valid UTF-8", a.Names()[k]))
			}
			return n.lower(field, FieldPath(path, a.Names()[k]), depth+1)
		})
	}
	return a
}

// TableColumns is [Choose] for a table. The fields of a column with an empty name are chosen later.
func TableColumns(names, wanted []string) []int {
	if slices.Equal(names, []string{""}) {
		wanted = nil
	}
	return Choose(names, wanted)
}

// FromTable undoes [ToTable], for a table from any program.
func FromTable(f *source.File, table *array.Array, notes Notes) *array.Array {
	if table = EmptyUnderNulls(table); len(notes) > 0 {
		table = notes.raise(f, table, "", device.Buffer{})
	}
	switch {
	case !isWrapper(table):
		return table
	case notes[""].Value && table.Len() == 1:
		return notes.value(table.Fields()[0], FieldPath("", ""))
	}
	return table.Fields()[0]
}

// value undoes entry.
func (n Notes) value(a *array.Array, path string) *array.Array {
	if !n[path].Bundle || a.Kind() != array.Record || a.IsNull(0) {
		return a.Item(0)
	}
	members := a.WithFields(func(k int, field *array.Array) *array.Array { return n.value(field, FieldPath(path, a.Names()[k])) })
	return Bundle(a.Names(), members.Fields())
}

// raise undoes lower. Above is false where a record around a is null.
func (n Notes) raise(f *source.File, a *array.Array, path string, above device.Buffer) *array.Array {
	note, valid := n[path], device.BothTrue(a.Valid(), above)
	switch a.Kind() {
	case array.Leaf:
		if note.Duration != "" && a.DType() == dtype.Int64 {
			return Timed(a, note.Duration, Duration)
		}
		if note.BFloat16 && a.DType() == dtype.Float32 && !slices.ContainsFunc(View[uint32](a.Data()), func(bits uint32) bool { return bits<<16 != 0 }) {
			return array.NewLeaf(device.Cast(a.Data(), dtype.BFloat16)).WithValid(a.Valid())
		}
	case array.Axis, array.Level:
		if a = a.WithChild(n.raise(f, a.Child(), ItemPath(path), device.Buffer{})); note.Axis != nil && a.Kind() == array.Level {
			a = asAxis(f, a.WithValid(valid), *note.Axis).WithValid(a.Valid())
		}
		if note.Tensor != nil && a.Kind() == array.Axis {
			return note.Tensor.unflatten(f, a)
		}
	case array.Record:
		if note.Zone != "" && len(a.Names()) == 1 && strings.HasSuffix(a.Names()[0], SinceEpochUTC) {
			return InZone(f, a, note.Zone)
		}
		return a.WithFields(func(k int, field *array.Array) *array.Array {
			return n.raise(f, field, FieldPath(path, a.Names()[k]), valid)
		})
	}
	return a
}

// asAxis returns a level as an axis, if each sequence that is not null has the size.
func asAxis(f *source.File, level *array.Array, size int) *array.Array {
	offsets, valid, full := View[int](level.Offsets()), View[bool](level.Valid()), 0
	for i := range level.Len() {
		if offsets[i+1]-offsets[i] == size {
			full++
		} else if valid == nil || valid[i] {
			return level
		}
	}
	if size < 0 || size > math.MaxInt32 || level.Child().Kind() == array.Level {
		return level
	}
	rows := array.NewAxis(full, size, level.Child())
	if full == level.Len() {
		return rows
	}
	indices := make([]int, level.Len())
	for i := range indices {
		indices[i] = offsets[i] / size
	}
	return Lookup(f, rows, indices, level.Valid())
}
