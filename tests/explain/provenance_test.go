package explain_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
)

func hasRows(t *testing.T, p *visual.Provenance, x tensor, want string) {
	t.Helper()
	if got := fmt.Sprint(p.Rows(x)); got != want || !p.Complete() {
		t.Errorf("rows %s, want %s:\n%v", got, want, p)
	}
}

func TestStringsAndRecords(t *testing.T) {
	w := words()
	var joined, found tensor
	run := visual.Trace(func() {
		joined = ops.Concat(ops.Reverse(w).At(1), w.At(0))
		found = ops.Equal(joined, "")
	})
	hasRows(t, run.Origin(found, 1), w, "[4]") // an empty string has no bytes to follow
	hasRows(t, run.Origin(found, 5), w, "[1]")
	hasRows(t, run.Fate(w, 1, 2), joined, "[1]")

	type muon struct{ Pt, Eta float32 }
	events := ragged.Record("id", []int{7, 8}, "muons", [][]muon{{{1, 2}}, {{3, 4}, {5, 6}}})
	var hardest tensor
	run = visual.Trace(func() { hardest = ops.Last(ops.Gather(events, []int{1}).Field("muons").Field("Pt")) })
	contains(t, run.Origin(hardest, 0), "1 row, as given to step 1, Gather: events[1].muons[1].Pt")
}

func TestElementsOfAMatrix(t *testing.T) {
	a, b := ops.Uniform(1, ragged.Float32, 3, 2), ops.Uniform(2, ragged.Float32, 2, 4)
	var y tensor
	run := visual.Trace(func() { y = ops.Transpose(ops.MatMul(a, b)) })
	origin := run.Origin(y, 3, 1)
	hasRows(t, origin, a, "[1]")
	contains(t, origin, "b[0][3], b[1][3]")
	hasRows(t, run.Fate(b, 0, 2), y, "[2]")
}

func TestAnOffByOneAmongManyRows(t *testing.T) {
	const n = 200_000
	x := ops.Chunk(ops.Range(0, n, 1), ops.Whole, 10)
	ends := make([]int, n/10)
	for i := range ends {
		ends[i] = 10
	}
	ends[12_345] = 9
	var y tensor
	run := visual.Trace(func() { y = ops.Sum(ops.Slice(ops.Mul(x, 2), 0, 0, ends), 0) })
	contains(t, run, "dropped 1 of 200,000 rows: #1[12345][9]")
	if lost, kept := run.Fate(x, 12_345, 9), run.Fate(x, 12_345, 8); lost.Op() != "Slice" || kept.Op() != "" {
		t.Errorf("%v\n%v", lost, kept)
	} else {
		hasRows(t, lost, y, "[]")
		hasRows(t, kept, y, "[12345]")
	}
	contains(t, run.Fate(x, 12_345), "Part of it was dropped by step 2, Slice: #1[12345][9].")
	if whole := run.Fate(x, 12_344); strings.Contains(whole.String(), "dropped") {
		t.Error(whole)
	}
}

func TestWhatOnlySteersIsNotDropped(t *testing.T) {
	x, indices := batch(), ragged.Of([]int{1, 1})
	run := visual.Trace(func() { ops.Gather(x, indices) })
	if fate := run.Fate(indices, 0); fate.Op() != "" {
		t.Error(fate)
	} else {
		contains(t, fate, "only to steer by")
	}
	contains(t, run.Fate(x, 2), "no values to follow")
	contains(t, run.Origin(x, 0), "It is an input")
}

func TestDataBehindAGradientIsNotLostSilently(t *testing.T) {
	data := batch()
	run := visual.Trace(func() { ops.Grad(func(w tensor) tensor { return ops.Total(ops.Mul(data, w)) }, ragged.Of(float32(2))) })
	if fate := run.Fate(data, 0); fate.Complete() {
		t.Error(fate)
	}
}

func TestFirstNaN(t *testing.T) {
	x := ragged.Of([][]float64{{math.NaN(), 4}, {}, {0, -1}})
	finite := func() tensor { return ops.Slice(x, 0, 1, nil) }
	for _, c := range []struct {
		op, rows, says string
		run            func()
	}{
		{"Sqrt", "[3]", "The first is result[2][1]", func() { ops.Log(ops.Sqrt(ops.Mul(x, 2))) }},
		{"Log", "[3]", "step 3, Log", func() { ops.Cond([]bool{false, false, true}, finite(), ops.Log, func(x tensor) tensor { return x }) }},
		{"", "[0]", "step 1, Exp, was given one: x[0][0]", func() { ops.Softmax(ops.Exp(x)) }},
		{"", "[]", "No op made a NaN", func() {
			m := ops.Mean(x.At(2), ops.Whole)
			e := ops.Mean(ragged.Of([][]float64{{}}), 0)
			ops.Div(ops.Mul(e, m), e)
		}},
		{"Pad", "[]", "fill", func() { ops.Pad(finite(), math.NaN()) }},
		{"gradient of Sqrt", "[2]", "∂", func() {
			ops.Grad(func(x tensor) tensor { return ops.Total(ops.Mul(ops.Sqrt(ops.Abs(x.At(2))), 0)) }, x)
		}},
	} {
		found := visual.Trace(c.run).FirstNaN()
		if hasRows(t, found, x, c.rows); found.Op() != c.op {
			t.Errorf("want %q:\n%v", c.op, found)
		}
		contains(t, found, c.says)
	}
}

func TestATensorThatABranchReturnsIsAnInput(t *testing.T) {
	x, other := batch(), ragged.Of([]int{7, 8})
	constant := func(tensor) tensor { return other }
	var y tensor
	run := visual.Trace(func() { y = ops.Cond([]bool{true, false, false, true}, x, constant, constant) })
	hasRows(t, run.Origin(y, 2), other, "[1]")
	contains(t, run.Origin(y, 2), "a tensor that no op took as an argument")
}

func TestTrailsSayWhatTheyLeaveOut(t *testing.T) {
	events := ragged.Record("id", []int{7, 8}, "pt", [][]float32{{1}, {30}})
	var y tensor
	run := visual.Trace(func() { y = ops.Mean(ops.Filter(events.Field("pt"), ops.Greater(events.Field("pt"), 20)), 0) })
	contains(t, run.Fate(events, 0), "dropped by step 2", "no op took the others")
	contains(t, run.Origin(y, 0), "step 3, Mean, read none for it")
}

func TestWhatOneOpDropsAnotherMayKeep(t *testing.T) {
	x := batch()
	contains(t, visual.Trace(func() { ops.Last(x); ops.First(x) }).Fate(x, 1, 2), "dropped by step 2, First. But it reached step 1, Last: result[1].")
	if fate := visual.Trace(func() { ops.First(ops.Neg(x)) }).Fate(x, 1, 2); strings.Contains(fate.String(), "reached") {
		t.Error(fate)
	}
}
