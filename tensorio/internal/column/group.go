package column

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// GroupBy makes a sequence of the records that agree in the keys, within each innermost sequence of a.
// Groups come in the order of their first rows, and rows keep their order.
func GroupBy(a *array.Array, keys []string) *array.Array {
	rows, levels := a.Rows(), a.Levels()
	if rows.Kind() != array.Record || a.IsScalar() {
		panic(source.Errorf("GroupBy needs rows with columns, but the file holds %s", a.Type()))
	}
	parents := []int{0, rows.Len()}
	if levels > 0 {
		parents = View[int](a.Under(levels - 1).Offsets())
	}
	var spellers []speller
	for _, k := range Choose(rows.Names(), keys) {
		spellers = append(spellers, spellerOf(rows.Field(k), rows.Names()[k]))
	}

	group, sizes, firstGroups := make([]int, rows.Len()), []int{}, []int{0}
	var key, previous []byte
	for p := range len(parents) - 1 {
		known := map[string]int{}
		for i := parents[p]; i < parents[p+1]; i++ {
			key, previous = previous[:0], key
			for _, spell := range spellers {
				key = spell(key, i)
			}
			if i > parents[p] && bytes.Equal(key, previous) {
				group[i] = group[i-1]
			} else if g, found := known[string(key)]; found {
				group[i] = g
			} else {
				group[i], known[string(key)], sizes = len(sizes), len(sizes), append(sizes, 0)
			}
			sizes[group[i]]++
		}
		firstGroups = append(firstGroups, len(sizes))
	}
	if !slices.IsSorted(group) {
		order := cpu.Device.Alloc(dtype.Int64, len(group))
		cpu.Device.Sort(order, Adopt(dtype.Int64, group), 0, len(sizes)-1)
		rows = array.Take(device.Rows(order), rows)
	}
	groups := array.NewLevel(device.Scan(Adopt(dtype.Int64, sizes)), rows)
	if levels == 0 {
		return groups
	}
	return a.WithUnder(levels-1, array.NewLevel(Adopt(dtype.Int64, firstGroups), groups).WithValid(a.Under(levels-1).Valid()))
}

// speller appends bytes that tell entry i of a column from every entry with another value.
type speller func(key []byte, i int) []byte

func spellerOf(a *array.Array, name string) speller {
	var value speller
	switch a.Kind() {
	case array.Leaf:
		content, size := View[byte](a.Data()), a.DType().Size()
		value = func(key []byte, i int) []byte { return append(key, content[i*size:][:size]...) }
	case array.Text:
		at := StringAt(a)
		value = func(key []byte, i int) []byte { return append(binary.AppendUvarint(key, uint64(len(at(i)))), at(i)...) }
	case array.Record:
		fields := make([]speller, len(a.Fields()))
		for k, field := range a.Fields() {
			fields[k] = spellerOf(field, name)
		}
		value = func(key []byte, i int) []byte {
			for _, spell := range fields {
				key = spell(key, i)
			}
			return key
		}
	default:
		panic(source.Errorf("the key %s holds sequences; GroupBy takes columns of single values", array.Label(name)))
	}
	valid := View[bool](a.Valid())
	return func(key []byte, i int) []byte {
		if valid != nil && !valid[i] {
			return append(key, 0)
		}
		return value(append(key, 1), i)
	}
}
