package library_test

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

//go:embed testdata/peers.jsonl
var peerResults []byte

// peerCase is what a peer returned for some arguments.
type peerCase struct {
	names     []string
	arguments []any
	want      any
}

// line is a case, or a tensor that later cases refer to by its number.
type line struct {
	Peer string
	Args map[string]argument
	Want any

	Type   *entryType
	Values []any
}

// argument has one field set.
type argument struct {
	Tensor, Int   *int
	Float         *float64
	Level         string
	Ints, Tensors []int
	Bundle        map[string]int
	List          []*int
	Shape         []int // of the list
}

type entryType struct {
	DType   string
	Var, Of *entryType
	Size    int
	Names   []string
	Fields  []*entryType
}

func readCases(t *testing.T) map[string][]peerCase {
	cases, tensors := map[string][]peerCase{}, []T{}
	for text := range bytes.Lines(peerResults) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			t.Fatal(err)
		}
		if l.Type != nil {
			tensors = append(tensors, l.Type.build(l.Values))
			continue
		}
		c := peerCase{names: slices.Sorted(maps.Keys(l.Args)), want: l.Want}
		for _, name := range c.names {
			c.arguments = append(c.arguments, l.Args[name].value(tensors))
		}
		cases[l.Peer] = append(cases[l.Peer], c)
	}
	return cases
}

func (a argument) value(tensors []T) any {
	switch {
	case a.Tensor != nil:
		return tensors[*a.Tensor]
	case a.Int != nil:
		return *a.Int
	case a.Float != nil:
		return *a.Float
	case a.Level != "":
		return map[string]int{"Whole": ops.Whole, "Columns": ops.Columns}[a.Level]
	case a.Ints != nil:
		return a.Ints
	case a.Tensors != nil:
		return mapped(a.Tensors, func(i int) T { return tensors[i] })
	case a.Bundle != nil:
		var pairs []any
		for _, name := range slices.Sorted(maps.Keys(a.Bundle)) {
			pairs = append(pairs, name, tensors[a.Bundle[name]])
		}
		return ragged.Bundle(pairs...)
	}
	return ragged.NewList(ragged.Float64, a.Shape, mapped(a.List, func(i *int) T {
		if i == nil {
			return nil
		}
		return tensors[*i]
	})...)
}

// build returns a tensor of the type, which JSON alone would not give for empty sequences.
func (e *entryType) build(values []any) T {
	var x T
	switch {
	case e.Var != nil || e.Of != nil:
		var entries []any
		lengths := mapped(values, func(v any) int {
			inner, _ := v.([]any)
			entries = append(entries, inner...)
			return len(inner)
		})
		if e.Var != nil {
			x = ragged.FromLengths(e.Var.build(entries), lengths)
		} else {
			inner := e.Of.build(entries)
			x = ragged.Dense(inner, append([]int{len(values), e.Size}, inner.Shape()[1:]...)...)
		}
	case e.Names != nil:
		var pairs []any
		for k, name := range e.Names {
			pairs = append(pairs, name, e.Fields[k].build(mapped(values, func(v any) any {
				if record, ok := v.(map[string]any); ok {
					return record[name]
				}
				return nil
			})))
		}
		x = ragged.Record(pairs...)
	case e.DType == "string":
		x = ragged.Of(mapped(values, orZero[string]))
	case e.DType == "bool":
		x = ragged.Of(mapped(values, orZero[bool]))
	default:
		x = ragged.Of(mapped(values, number))
		if e.DType != "float64" {
			x = ops.Cast(x, map[string]ragged.DType{"int32": ragged.Int32, "int64": ragged.Int64}[e.DType])
		}
	}
	if present := mapped(values, func(v any) bool { return v != nil }); slices.Contains(present, false) {
		return ops.Where(present, x, nil)
	}
	return x
}

func orZero[V any](v any) V {
	value, _ := v.(V)
	return value
}

// number reads any Go number, the strings "nan", "inf" and "-inf", and nil as 0.
func number(v any) float64 {
	f, _ := strconv.ParseFloat(fmt.Sprint(v), 64)
	return f
}

func mapped[V, W any](values []V, f func(V) W) []W {
	results := make([]W, len(values))
	for i, v := range values {
		results[i] = f(v)
	}
	return results
}
