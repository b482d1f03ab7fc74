package ops_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/ragged"
)

type (
	T = *ragged.Tensor
	L = *ragged.List
)

// encoded is a tensor, a record or a list as testdata/ops.jsonl writes it.
type encoded struct {
	DType        string
	Shape        []int
	Values       []json.RawMessage
	LoD          [][]int
	Fields       [][2]json.RawMessage
	ElementShape []int `json:"element_shape"`
	Items        []json.RawMessage
}

func decode[V any](raw json.RawMessage) (v V) {
	if err := json.Unmarshal(raw, &v); err != nil {
		panic(fmt.Errorf("decoding %s: %w", raw, err))
	}
	return v
}

func decodeEach[V any](raws []json.RawMessage, one func(json.RawMessage) V) []V {
	values := make([]V, len(raws))
	for i, raw := range raws {
		values[i] = one(raw)
	}
	return values
}

// decodeFloat also reads "nan", "inf" and "-inf".
func decodeFloat[F float32 | float64](raw json.RawMessage) F {
	f, err := strconv.ParseFloat(strings.Trim(string(raw), `"`), 64)
	if err != nil {
		panic(err)
	}
	return F(f)
}

func decodeValues(dtype string, raws []json.RawMessage) any {
	switch dtype {
	case "bool":
		return decodeEach(raws, decode[bool])
	case "int32":
		return decodeEach(raws, decode[int32])
	case "int64":
		return decodeEach(raws, decode[int64])
	case "float32":
		return decodeEach(raws, decodeFloat[float32])
	case "float64":
		return decodeEach(raws, decodeFloat[float64])
	}
	return decodeEach(raws, decode[string])
}

func isNull(raw json.RawMessage) bool { return raw == nil || string(raw) == "null" }

func decodeTensor(raw json.RawMessage) T {
	if isNull(raw) {
		return nil
	}
	e := decode[encoded](raw)
	var rows T
	if e.Fields != nil {
		var fields []any
		for _, field := range e.Fields {
			fields = append(fields, decode[string](field[0]), decodeTensor(field[1]))
		}
		rows = ragged.Record(fields...)
	} else {
		rows = ragged.Dense(decodeValues(e.DType, e.Values), e.Shape...)
	}
	for _, offsets := range slices.Backward(e.LoD) {
		rows = ragged.FromOffsets(rows, offsets)
	}
	return rows
}

func decodeList(raw json.RawMessage) L {
	e := decode[encoded](raw)
	return ragged.NewList(ragged.Dense(decodeValues(e.DType, nil)).DType(), e.ElementShape, decodeEach(e.Items, decodeTensor)...)
}
