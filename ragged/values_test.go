package ragged_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ragged"
)

func TestScalarsBecomeGoValues(t *testing.T) {
	x := ragged.Of([][]int8{{1}, {2, -3}})
	got := fmt.Sprint(x.At(1, 1).Int(), x.At(1, 1).Float(), ragged.Of(uint64(math.MaxInt)).Int(), ragged.Of(float32(0.5)).Float(), ragged.Of(true).Bool())
	if want := "-3 -3 9223372036854775807 0.5 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for want, call := range map[string]func(){
		"Int: the tensor is 1 × int8, not a scalar":         func() { x.At(0).Int() },
		"is 2, of dtype float64; want an integer":           func() { ragged.Of(2.0).Int() },
		"is 18446744073709551615, which an int cannot hold": func() { ragged.Of(uint64(math.MaxUint64)).Int() },
		`is "1", of dtype string; want a number`:            func() { ragged.Of("1").Float() },
		"is 1, of dtype int64; want a bool":                 func() { ragged.Of(1).Bool() },
		"Float: the scalar is null":                         func() { ragged.Of([]any{1, nil}).At(1).Float() },
		"{a: int64}; take one field":                        func() { ragged.Record("a", []int{1}).At(0).Int() },
	} {
		if err := ragged.Try(call); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVerbsApplyToElements(t *testing.T) {
	storms := ragged.Of([]struct {
		name string
		peak *int
		ace  float32
	}{{"Amy", new(60), 5.625}, {"Bo", nil, 1}})
	name := storms.Field("name").At(0)
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{"%.1f", ragged.Of([][]float64{{1.26}, {}}), "[[1.3] []]"},
		{"%3d", storms.Field("peak"), "[ 60 null]"},
		{"%.1f", storms.At(0), `{name: "Amy", peak: 60, ace: 5.6}`},
		{"%-5s|%[1]q|%[1]v", name, `Amy  |"Amy"|"Amy"`},
		{"%7v|%[1]s|%#[1]v", ragged.Of([]int{1, 2}), "  [1 2]|[1 2]|[1 2]"},
		{"%t", ragged.Of(true), "true"},
		{"%.2f", ragged.NewList(ragged.Float64, nil, ragged.Of(0.5)), "list[0.50]"},
		{"%d", (*ragged.Tensor)(nil), "<nil>"},
		{"%d", (*ragged.List)(nil), "<nil>"},
	} {
		if got := fmt.Sprintf(c.format, c.value); got != c.want {
			t.Errorf("%s gives %s, want %s", c.format, got, c.want)
		}
	}
}

func TestJSONHoldsTheValues(t *testing.T) {
	got, err := json.Marshal([]*ragged.Tensor{ragged.Of([][]uint8{{1}, {}}), ragged.Record("a", []any{nil, 0.5}), nil})
	if want := `[[[1],[]],[{"a":null},{"a":0.5}],null]`; string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}
