package column

import (
	"encoding/json"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// PandasKey names the entry of a table's metadata in which pandas describes its frame.
const PandasKey = "pandas"

// RangeIndex is a named index of evenly spaced integers, which pandas keeps in the metadata and not as a column.
type RangeIndex struct {
	Kind, Name        string
	Start, Stop, Step int
}

// FindRangeIndex returns the index if a table has one that is wanted, and the wanted columns without it.
func FindRangeIndex(metadata string, names, wanted []string) (_ *RangeIndex, others []string) {
	var frame struct {
		Indexes []RangeIndex `json:"index_columns"`
	}
	if json.Unmarshal([]byte(metadata), &frame) != nil || len(frame.Indexes) != 1 { // other indexes are columns, listed by name
		return nil, wanted
	}
	x := &frame.Indexes[0]
	if x.Kind != "range" || x.Name == "" || x.Step == 0 || slices.Contains(names, x.Name) || wanted != nil && !slices.Contains(wanted, x.Name) {
		return nil, wanted
	}
	return x, slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return name == x.Name })
}

// AddTo returns a table with the index as its last column, where pandas puts any other. An index that is nil, or
// that describes other rows because a program has filtered them since, adds nothing.
func (x *RangeIndex) AddTo(f *source.File, table *array.Array) *array.Array {
	n := table.Len()
	if x == nil || (x.Stop-x.Start+x.Step-max(-1, min(x.Step, 1)))/x.Step != n {
		return table
	}
	f.Spend(n, dtype.Int64.Size())
	index := array.NewLeaf(device.Iota(cpu.Device, n, x.Start, x.Step))
	return Record(n, append(slices.Clone(table.Names()), x.Name), append(slices.Clone(table.Fields()), index))
}
