package tensorio

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// A safetensors file is the size of a header, that header in JSON, and the arrays' bytes.

const safetensorsMetadata = "__metadata__"

var safetensorsTypes = [dtype.Variant]string{
	dtype.Bool: "BOOL", dtype.Int8: "I8", dtype.Int16: "I16", dtype.Int32: "I32", dtype.Int64: "I64",
	dtype.Uint8: "U8", dtype.Uint16: "U16", dtype.Uint32: "U32", dtype.Uint64: "U64",
	dtype.Float16: "F16", dtype.BFloat16: "BF16", dtype.Float32: "F32", dtype.Float64: "F64",
}

type safetensorsEntry struct {
	DType   string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func readSafetensors(f *source.File, s settings) *array.Array {
	c := source.Cursor{File: f}
	names, entries := parseSafetensorsHeader(c.Next(c.Int(8, "the header"), "the header"))
	return readBundle(names, s, func(k int) *array.Array {
		e := entries[k]
		t := coded(safetensorsTypes[:], e.DType)
		if t == dtype.Invalid {
			panic(source.Errorf("a tensor cannot hold the dtype %.20q; choose the others with tensorio.Columns", e.DType))
		}
		if start, end := e.Offsets[0], e.Offsets[1]; start < 0 || end-start != column.Count(e.Shape)*t.Size() {
			panic(source.Errorf("bytes %d to %d cannot be a %v %s: the file is damaged", start, end, t, fault.Ints(e.Shape)))
		}
		return column.Read(f, c.At+e.Offsets[0], t, e.Shape)
	})
}

// parseSafetensorsHeader keeps the order of the names, which a map would lose.
func parseSafetensorsHeader(header []byte) (names []string, entries []safetensorsEntry) {
	const what = "the JSON header"
	decoder := json.NewDecoder(bytes.NewReader(header))
	if opener, _ := decoder.Token(); opener != json.Delim('{') {
		panic(source.Errorf("%s at byte 8 is not an object: the file is damaged", what))
	}
	for decoder.More() {
		name, err := decoder.Token()
		source.Check(err, what)
		if name == safetensorsMetadata {
			source.Check(decoder.Decode(new(json.RawMessage)), what)
			continue
		}
		var e safetensorsEntry
		source.Check(decoder.Decode(&e), what)
		names, entries = append(names, fmt.Sprint(name)), append(entries, e)
	}
	_, err := decoder.Token()
	source.Check(err, what)
	return names, entries
}

func writeSafetensors(a *array.Array) []byte {
	type member struct {
		safetensorsEntry
		data device.Buffer
	}
	var members []*member
	eachMember(a, ".safetensors", func(name string, a *array.Array) {
		elements, shape := column.Dense(a, "safetensors")
		if elements.Kind() == array.Text || name == safetensorsMetadata {
			panic(column.Refuse("safetensors holds no strings, and no array named %s", safetensorsMetadata))
		}
		members = append(members, &member{safetensorsEntry{DType: safetensorsTypes[a.DType()], Shape: shape}, elements.Data()})
	})
	// With the widest dtypes first, every array is aligned for those who map the file.
	contents, size := [][]byte{nil}, 0
	for _, m := range slices.SortedStableFunc(slices.Values(members), func(a, b *member) int { return b.data.DType().Size() - a.data.DType().Size() }) {
		m.Offsets = [2]int{size, size + m.data.Size()}
		contents, size = append(contents, column.View[byte](m.data)), m.Offsets[1]
	}
	pairs := make([]string, len(members))
	for k, m := range members {
		pair, _ := json.Marshal(map[string]safetensorsEntry{a.Names()[k]: m.safetensorsEntry}) // its types cannot fail
		pairs[k] = string(pair[1 : len(pair)-1])
	}
	header := "{" + strings.Join(pairs, ",") + "}"
	header += strings.Repeat(" ", -len(header)&7)
	contents[0] = append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return slices.Concat(contents...)
}
