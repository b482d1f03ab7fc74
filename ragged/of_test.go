package ragged_test

import (
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func TestNestedMatricesGiveTheirValues(t *testing.T) {
	m, v := mat.NewDense(2, 2, []float64{1, 2, 3, 4}), mat.NewVecDense(2, []float64{5, 6})
	type layer struct {
		w *mat.Dense
		b mat.Vector
	}
	type labelled struct {
		*mat.Dense
		Label string
	}
	for want, value := range map[string]any{
		"[[1 2] [3 4]]":                         *m,
		"[[5 6] null [2 4]]":                    []*mat.VecDense{v, nil, m.ColView(1).(*mat.VecDense)},
		"[[[1 3] [2 4]] [[3 4]] []]":            []mat.Matrix{m.T(), m.Slice(1, 2, 0, 2), &mat.Dense{}},
		"{v: [5 6], w: [[1 2] [3 4]]}":          map[string]any{"w": m, "v": *v},
		"{a: {w: [[1 2] [3 4]], b: [5 6]}}":     map[string]layer{"a": {m, v}},
		`{Dense: [[1 2] [3 4]], Label: "mine"}`: labelled{m, "mine"},
	} {
		if got := ragged.Of(value).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestValuesThatAreNoTensorAreRefused(t *testing.T) {
	type stamp time.Time
	for phrase, value := range map[string]any{
		"v.At holds a time.Time, whose fields are private": []struct{ At time.Time }{},
		"holds a ragged_test.stamp":                        stamp{},
		"v[0] holds a big.Int":                             []any{big.NewInt(1)},
		"v[1] is 1 × 3, but the values before it":          []*mat.Dense{mat.NewDense(1, 2, nil), mat.NewDense(1, 3, nil)},
		"v[1] is 2 × 1, but the values before it":          []mat.Matrix{mat.NewDense(1, 2, nil), mat.NewVecDense(2, nil)},
	} {
		if err := ragged.Try(func() { ragged.Of(value) }); !strings.Contains(fmt.Sprint(err), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

func TestShortAndLongSlicesKeepTheirOrder(t *testing.T) {
	var all []int16
	var sequences [][]int16
	for _, n := range slices.Repeat([]int{1, 0, 127, 128, 3, 200_001, 5}, 3) {
		for range n {
			all = append(all, int16(len(all)))
		}
		sequences = append(sequences, all[len(all)-n:])
	}
	if !slices.Equal(ragged.Of(sequences).Data().([]int16), all) {
		t.Error("the values differ from the slices end to end")
	}
}

func TestLongAndShortListsOfRunsKeepTheirOrder(t *testing.T) {
	type group struct {
		Runs  [][]int16
		Words []string
	}
	var groups []*group
	var runs, words []any // which go one by one
	for _, n := range []int{3, 256, -1, 255, 0, 9000, 1} {
		if n < 0 {
			groups = append(groups, nil)
			continue
		}
		g := new(group)
		for i := range n {
			size := []int{0, 2, 130, 17}[i%4] + 140_000*(i/8999)
			g.Runs, g.Words = append(g.Runs, slices.Repeat([]int16{int16(i)}, size)), append(g.Words, strings.Repeat(fmt.Sprint(i%10), 2*size))
			runs, words = append(runs, g.Runs[i]), append(words, g.Words[i])
		}
		groups = append(groups, g)
	}
	x := ragged.Of(groups)
	for name, want := range map[string][]any{"Runs": runs, "Words": words} {
		if diff := ragged.Diff(ops.Flatten(x.Field(name), 0), ragged.Of(want)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestALargeSliceFromDataIsTheCallersOwn(t *testing.T) {
	x := ops.Range(0, 100_000, 1)
	kept := x.Data().([]int64)[99_000:]
	for range 3 {
		runtime.GC()
		clear(x.Data().([]int64))
	}
	if kept[0] != 99_000 || x.Data().([]int64)[5] != 5 {
		t.Error("clearing one slice changed another, or the tensor")
	}
}
