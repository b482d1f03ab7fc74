// Package ops_test checks the op library through its public API, against its peers' results and its own laws.
package ops_test

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tests"
)

type conformanceCase struct {
	Name, Op, Error string
	Args            arguments
	Want            json.RawMessage
}

type arguments map[string]json.RawMessage

func (a arguments) tensor(name string) T   { return decodeTensor(a[name]) }
func (a arguments) list(name string) L     { return decodeList(a[name]) }
func (a arguments) int(name string) int    { return decode[int](a[name]) }
func (a arguments) ints(name string) []int { return decode[[]int](a[name]) }
func (a arguments) mask() []bool           { return decode[[]bool](a["mask"]) }
func (a arguments) table() *ops.RankTable  { return ops.Rank(a.tensor("by"), a.int("level")) }
func (a arguments) tensors(name string) []T {
	return decodeEach(decode[[]json.RawMessage](a[name]), decodeTensor)
}

// zeroFilled gives the peers' zero rows where the library gives null rows.
func zeroFilled(x T) T {
	switch x.DType() {
	case ragged.Bool:
		return ops.FillNull(x, false)
	case ragged.String:
		return ops.FillNull(x, "")
	}
	return ops.FillNull(x, 0)
}

// unary returns the ops that make a tensor from x, which are the ones that the gradient cases use.
func unary(op string, a arguments) func(T) T {
	return map[string]func(T) T{
		"gather":      func(x T) T { return ops.Gather(x, a.ints("indices")) },
		"scatter":     func(x T) T { return ops.Scatter(x, a.ints("indices"), a.tensor("updates")) },
		"scatter_add": func(x T) T { return ops.ScatterAdd(x, a.ints("indices"), a.tensor("updates")) },
		"reorder":     func(x T) T { return ops.Reorder(x, a.table()) },
		"restore":     func(x T) T { return ops.Restore(x, a.table()) },
		"cond": func(x T) T {
			return ops.Cond(a.mask(), x, func(x T) T { return ops.Mul(x, 2) }, func(x T) T { return ops.Add(x, 100) })
		},
		"first": func(x T) T { return zeroFilled(ops.First(x)) },
		"last":  func(x T) T { return zeroFilled(ops.Last(x)) },
		"last_instance": func(x T) T {
			activations := map[string]func(T) T{"tanh": ops.Tanh, "relu": ops.ReLU, "sigmoid": ops.Sigmoid}
			return ops.LastInstance(x, ops.LastOptions{
				Level: a.int("level"), First: decode[bool](a["first"]), Bias: a.tensor("bias"),
				Activation: activations[decode[string](a["activation"])],
			})
		},
		"pool": func(x T) T {
			kinds := map[string]func(T, int) T{"sum": ops.Sum, "mean": ops.Mean, "max": ops.Max, "min": ops.Min, "sqrt": ops.SqrtN}
			return zeroFilled(kinds[decode[string](a["kind"])](x, a.int("level")))
		},
		"softmax": ops.Softmax,
		"reverse": ops.Reverse,
		"pad": func(x T) T {
			fill := ragged.Of(decodeValues(x.DType().String(), []json.RawMessage{a["fill"]})).At(0).Nested()
			if isNull(a["length"]) {
				return ops.Pad(x, fill)
			}
			return ops.PadTo(x, a.int("length"), fill)
		},
		"unpad":  func(x T) T { return ops.Unpad(x, a.ints("lengths")) },
		"expand": func(x T) T { return ops.Expand(x, a.tensor("like")) },
	}[op]
}

func run(op string, a arguments) any {
	switch op {
	case "rank":
		return ops.Rank(a.tensor("x"), a.int("level"))
	case "to_steps":
		x := a.tensor("x")
		return items(ops.ToSteps(x, ops.Rank(x, 0)))
	case "split":
		yes, no := ops.Split(a.tensor("x"), a.mask())
		return []T{yes, no}
	case "merge":
		return ops.Merge(a.mask(), a.tensor("yes"), a.tensor("no"))
	case "concat":
		return ops.Concat(a.tensors("xs")...)
	case "concat_sequences":
		return ops.ConcatSequences(a.tensors("xs")...)
	case "list_from_tensor":
		return ops.ListFromTensor(a.tensor("x"))
	case "list_stack":
		return ops.ListStack(a.list("list"))
	case "list_gather":
		return ops.ListGather(a.list("list"), a.ints("indices"))
	case "list_scatter":
		return ops.ListScatter(a.tensor("x"), a.ints("indices"), a.int("size"))
	case "list_add":
		return ops.ListAdd(a.list("a"), a.list("b"))
	case "list_zeros_like":
		return ops.ListZerosLike(a.list("list"))
	case "list_push_back_batch":
		return ops.ListPushBackBatch(decodeEach(decode[[]json.RawMessage](a["lists"]), decodeList), a.tensor("x"))
	case "list_concat":
		return ops.ListConcat(a.list("list"))
	case "list_split":
		return ops.ListSplit(a.tensor("x"), a.ints("lengths"))
	case "grad":
		of := decode[conformanceCase](a["of"])
		return ops.VJP(unary(of.Op, of.Args), of.Args.tensor("x"), a.tensor("cotangent"))
	}
	return unary(op, a)(a.tensor("x"))
}

func TestConformance(t *testing.T) {
	for line := range bytes.Lines(tests.OpCases) {
		c := decode[conformanceCase](line)
		t.Run(c.Name, func(t *testing.T) {
			var got any
			err := ragged.Try(func() { got = run(c.Op, c.Args) })
			switch {
			case c.Error != "" && err == nil:
				t.Fatalf("got %v, want a refusal: %s", got, c.Error)
			case c.Error != "":
				t.Log(err)
			case err != nil:
				t.Fatal(err)
			default:
				compare(t, got, c.Want)
			}
		})
	}
}

func compare(t *testing.T, got any, want json.RawMessage) {
	switch got := got.(type) {
	case T:
		requireClose(t, got, decodeTensor(want))
	case L:
		list := decodeList(want)
		if got.DType() != list.DType() || !reflect.DeepEqual(got.ElementShape(), list.ElementShape()) {
			t.Fatalf("got a list of %v %#v, want %v %#v", got.DType(), got.ElementShape(), list.DType(), list.ElementShape())
		}
		compareEach(t, items(got), decode[encoded](want).Items)
	case []T:
		compareEach(t, got, decode[[]json.RawMessage](want))
	case []L:
		compareEach(t, got, decode[[]json.RawMessage](want))
	case *ops.RankTable:
		table := decode[struct{ Indices, Lengths []int }](want)
		if !slices.Equal(got.Indices(), table.Indices) || !slices.Equal(got.Lengths(), table.Lengths) {
			t.Fatalf("got %v, want %v", got, table)
		}
	default:
		t.Fatalf("no comparison for %T", got)
	}
}

func compareEach[V any](t *testing.T, got []V, want []json.RawMessage) {
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		compare(t, got[i], want[i])
	}
}

func items(l L) []T {
	all := make([]T, l.Len())
	for i := range all {
		all[i] = l.At(i)
	}
	return all
}

func floats(x T) []float64 { return ops.Cast(x, ragged.Float64).Data().([]float64) }

// requireClose wants everything exact but floats, which may differ by rounding.
func requireClose(t *testing.T, got, want T) {
	t.Helper()
	if got == nil || want == nil {
		if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		return
	}
	diff := ragged.Diff(got, want)
	if diff == "" {
		return
	}
	tolerance, isFloat := map[ragged.DType]float64{ragged.Float32: 1e-5, ragged.Float64: 1e-12}[want.DType()]
	if !isFloat || !ragged.Equal(structure(got), structure(want)) {
		t.Fatal(diff)
	}
	wanted := floats(want)
	for i, v := range floats(got) {
		w := wanted[i]
		if near := v == w || math.IsNaN(v) && math.IsNaN(w) || math.Abs(v/w-1) <= tolerance; !near {
			t.Fatalf("element %d is %v, want %v", i, v, w)
		}
	}
}

// structure returns x with zeros for values.
func structure(x T) T { return ops.ListZerosLike(ragged.NewList(x.DType(), nil, x)).At(0) }
