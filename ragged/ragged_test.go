package ragged_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ragged"
)

type muon struct {
	Pt     float32
	charge int8
	_      int
}

type event struct {
	id    *int
	Muons []muon
	Where [2]float64
}

type tree struct{ Kids []tree }

func typeOf(x *ragged.Tensor) string { return (*array.Array)(x).Type() }

func TestOf(t *testing.T) {
	for _, c := range []struct {
		value       any
		typ, prints string
	}{
		{3.5, "float64", "3.5"},
		{"é\n", "string", `"é\n"`},
		{nil, "?float64", "null"},
		{[]int(nil), "0 × int64", "[]"},
		{[][]uint16{{1}, nil, {2, 3}}, "3 × var × uint16", "[[1] [] [2 3]]"},
		{[][][]bool{}, "0 × var × var × bool", "[]"},
		{[][2]int32{{1, 2}}, "1 × 2 × int32", "[[1 2]]"},
		{[2][1][]int{{{1}}, {{}}}, "2 × var × var × int64", "[[[1]] [[]]]"},
		{[]*[]string{nil, {"a"}}, "2 × ?var × string", `[null ["a"]]`},
		{[]*[2]int{nil, {1, 2}}, "2 × ?2 × int64", "[null [1 2]]"},
		{[]any{nil, []any{}, []int{1}, []any{nil}}, "4 × ?var × ?int64", "[null [] [1] [null]]"},
		{[]float16.Float16{float16.Fromfloat32(1.5)}, "1 × float16", "[1.5]"},
		{[]event{}, "0 × {id: ?int64, Muons: var × {Pt: float32, charge: int8}, Where: 2 × float64}", "[]"},
		{
			[]*event{{id: new(7), Muons: []muon{{Pt: 1.5, charge: -1}}, Where: [2]float64{1, 2}}, nil, {}},
			"3 × ?{id: ?int64, Muons: var × {Pt: float32, charge: int8}, Where: 2 × float64}",
			"[{id: 7, Muons: [{Pt: 1.5, charge: -1}], Where: [1 2]} null {id: null, Muons: [], Where: [0 0]}]",
		},
		{[]map[string]int{{"b": 1}, {"a b": 2}}, `2 × {"a b": ?int64, b: ?int64}`, `[{"a b": null, b: 1} {"a b": 2, b: null}]`},
		{map[string][]int{"v": {1, 2}}, "{v: var × int64}", "{v: [1 2]}"},
		{mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6}).T(), "3 × 2 × float64", "[[1 4] [2 5] [3 6]]"},
		{mat.NewVecDense(2, []float64{1, 2}), "2 × float64", "[1 2]"},
	} {
		if x := ragged.Of(c.value); typeOf(x) != c.typ || x.String() != c.prints {
			t.Errorf("Of(%#v) is %s: %v, want %s: %s", c.value, typeOf(x), x, c.typ, c.prints)
		}
	}
}

func TestViews(t *testing.T) {
	books := ragged.FromLengths(ragged.Dense([]int{1, 2, 3, 4, 5, 6}, 3, 2), []int{2, 0, 1}, []int{1, 0, 2})
	events := ragged.Of([]*event{{Muons: []muon{{Pt: 1}, {Pt: 2}}}, nil})
	params := ragged.Bundle("w", books, "rate", 0.5)
	for _, c := range [][2]any{
		{[]any{books.Len(), books.Levels(), books.Shape(), books.DType(), books.Device()}, "[3 2 [3 2] int64 cpu]"},
		{[]any{books.Offsets(0), books.Offsets(-1), books.Lengths(1), books.Data()}, "[[0 2 2 3] [0 1 1 3] [1 0 2] [1 2 3 4 5 6]]"},
		{[]any{books.At(2), books.At(2).Offsets(0), books.At(2, 0, 1), books.At(2, 0, 1, 0)}, "[[[[3 4] [5 6]]] [0 2] [5 6] 5]"},
		{[]any{books.At(0, 0, 0, 0).Shape(), books.Values(), books.To("cpu").Len()}, "[[] [[1 2] [3 4] [5 6]] 3]"},
		{[]any{events.Fields(), events.Field("Muons").Field("Pt"), events.At(0).Field("Muons").At(1).Field("Pt")}, "[[id Muons Where] [[1 2] null] 2]"},
		{[]any{params.Fields(), params.Field("rate").Nested(), params.Len()}, "[[w rate] 0.5 0]"},
		{events.At(1).Field("Muons").Nested(), "<nil>"},
	} {
		if got := fmt.Sprint(c[0]); got != c[1] {
			t.Errorf("got %s, want %s", got, c[1])
		}
	}
}

func TestNothingIsSharedWithGo(t *testing.T) {
	values, offsets, shape := []int{1, 2}, []int{0, 2}, []int{2}
	x := ragged.FromOffsets(values, offsets)
	record, list := ragged.Record("a", x), ragged.NewList(ragged.Int64, shape, x.Values())
	values[0], offsets[1], shape[0] = 9, 1, 9
	x.Data().([]int64)[1], x.Offsets(0)[1], record.Fields()[0], list.ElementShape()[0] = 9, 1, "b", 9
	if got := fmt.Sprint(record, list.ElementShape()); got != "[{a: [1 2]}] [2]" {
		t.Errorf("got %s", got)
	}
}

func TestStringIsBounded(t *testing.T) {
	long := ragged.Of(slices.Repeat([][]string{slices.Repeat([]string{strings.Repeat("é", 1000)}, 50)}, 50)).String()
	if len(long) > 400 || !utf8.ValidString(long) || !strings.HasSuffix(long, "… 49 more]") {
		t.Errorf("got %s", long)
	}
}

func TestMessagesNameTheCauseAndTheFix(t *testing.T) {
	rows, cycle := []int{1, 2, 3, 4, 5, 6}, []any{nil}
	cycle[0] = cycle
	x, list := ragged.Of([][]int{{1}, {}}), ragged.NewList(ragged.Int64, nil, ragged.Of(rows))
	for want, call := range map[string]func(){
		"FromOffsets: the offsets of level 0 must start at 0, got 3; [3 1 2] sums to the 6 rows: did you mean FromLengths?": func() { ragged.FromOffsets(rows, []int{3, 1, 2}) },
		"level 1 must never decrease, but position 2 is 3, after 4":                                                         func() { ragged.FromOffsets(rows, []int{0, 3}, []int{0, 4, 3, 6}) },
		"level 0 must end at the 2 level-1 sequences that they group":                                                       func() { ragged.FromOffsets(rows, []int{0, 6}, []int{0, 4, 6}) },
		"put 6 last":                         func() { ragged.FromOffsets(rows, []int{0, 2, 5}) },
		"put a 0 first":                      func() { ragged.FromOffsets(rows, []int{2, 5, 6}) },
		"subtract 1 from each":               func() { ragged.FromOffsets(rows, []int{1, 3, 7}) },
		"never decrease":                     func() { ragged.FromOffsets(rows, []int{0, math.MaxInt, -2, 6}) },
		"offsets [0]":                        func() { ragged.FromOffsets([]int{}, []int{}) },
		"outermost level first":              func() { ragged.FromLengths(rows, []int{1, 2, 3}, []int{2, 1}) },
		"did you mean ragged.FromOffsets?":   func() { ragged.FromLengths(rows, []int{0, 2, 6}) },
		"position 1 is -1":                   func() { ragged.FromLengths(rows, []int{7, -1}) },
		"position 0 alone is":                func() { ragged.FromLengths(rows, []int{math.MaxInt, math.MaxInt, 8}) },
		"holds 8 elements, but values has 6": func() { ragged.Dense(rows, 2, 4) },
		"negative size":                      func() { ragged.Dense(rows, -2, -3) },
		"v[1][0] holds string, but the values before it hold int": func() { ragged.Of([]any{[]any{1}, []any{"a"}}) },
		"v[1].k holds float64": func() { ragged.Of([]map[string]any{{"k": 1}, {"k": 1.5}}) },
		"no dtype can hold":    func() { ragged.Of([]complex64{1}) },
		"recursive type":       func() { ragged.Of(tree{}) },
		"contain itself":       func() { ragged.Of(cycle) },
		"ops.Concat":           func() { ragged.Of([]*ragged.Tensor{x}) },
		`field "b" has 2 items, but field "a" has 6`: func() { ragged.Record("a", rows, "b", x) },
		"given twice":                          func() { ragged.Bundle("a", 1, "a", 2) },
		"names and values in turn":             func() { ragged.Record(cycle...) },
		`no field "c" in 2 × {b: var × int64}`: func() { ragged.Record("b", x).Field("c") },
		"item [1] has no items":                func() { x.At(1, 0) },
		"is the scalar 1":                      func() { x.At(0, 0, 0) },
		"no level 1":                           func() { x.Offsets(1) },
		"FillNull":                             func() { ragged.Of([]any{1, nil}).Data() },
		`no device "tpu"`:                      func() { x.To("tpu") },
		"but the list holds float32":           func() { ragged.NewList(ragged.Float32, nil, x) },
		"element shape [? 2]":                  func() { list.WithElementShape([]int{-1, 2}) },
		"the list has 1 item":                  func() { list.WithMaxSize(0) },
		"use ListAt":                           func() { ragged.ListOfLists(list).At(0) },
	} {
		var misuse *ragged.Error
		if err := ragged.Try(call); !errors.As(err, &misuse) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTryLetsOtherPanicsThrough(t *testing.T) {
	defer func() {
		if got := recover(); got != "other" {
			t.Errorf("recovered %v", got)
		}
	}()
	t.Error(ragged.Try(func() { panic("other") }))
}
