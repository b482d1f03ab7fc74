package visual_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

var update = flag.Bool("update", false, "rewrite the expected files")

type example struct {
	name  string
	value any
}

func render(t testing.TB, v any, m display.Medium) (text, html string) {
	t.Helper()
	data, ok := visual.Render(v, m)
	if !ok {
		t.Fatalf("%T is not rendered", v)
	}
	html, _ = data.Data[display.MIMETypeHTML].(string)
	return data.Data[display.MIMETypeText].(string), html
}

func transcript(t *testing.T, examples []example) string {
	t.Helper()
	var got strings.Builder
	for _, e := range examples {
		text, _ := render(t, e.value, display.Medium{Width: 72, Height: 16})
		fmt.Fprintf(&got, "-- %s --\n%s\n", e.name, text)
	}
	return got.String()
}

func compareWithFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("differs from %s; run with -update and review the change. Got:\n%s", path, got)
	}
}

func batch() *ragged.Tensor { return ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}}) }

func twoLevels() *ragged.Tensor { return ragged.Of([][][]int{{{1, 2}, {3, 4, 5}}, {{}}, {}, {{6}}}) }

func withNulls() *ragged.Tensor { return ragged.Of([]any{[]any{"a", nil, "", "null"}, nil, []any{}}) }

func counting(shape ...int) *ragged.Tensor {
	size := 1
	for _, n := range shape {
		size *= n
	}
	values := make([]float32, size)
	for i := range values {
		values[i] = float32(i)
	}
	return ragged.Dense(values, shape...)
}

// sequences returns n sequences, of lengths up to 21.
func sequences(n int) *ragged.Tensor {
	lengths, rows := make([]int, n), 0
	for i := range lengths {
		lengths[i] = (i*i + 5*i + 3) % 43 / 2
		rows += lengths[i]
	}
	return ragged.FromLengths(counting(rows), lengths)
}

func events() *ragged.Tensor {
	type muon struct {
		pt     float64
		charge int
	}
	type event struct {
		name  string
		muons []muon
	}
	return ragged.Of([]event{{"first", []muon{{10.5, -1}, {1.0 / 3, 1}}}, {"none", nil}, {"many", make([]muon, 30)}})
}

func TestPrinting(t *testing.T) {
	list := ragged.NewList(ragged.Float32, nil, counting(2), nil, counting(0), counting(2, 2))
	compareWithFile(t, "testdata/printing.txt", transcript(t, []example{
		{"one level", batch()},
		{"two levels", twoLevels()},
		{"nulls, empty sequences and strings", withNulls()},
		{"many sequences", sequences(1000)},
		{"sequences of rows", ragged.FromLengths(counting(3, 2), []int{2, 0, 1})},
		{"wide and tall", counting(100, 100)},
		{"no items", counting(0, 3)},
		{"floats", ragged.Of([]float64{0.1, 1.0 / 3, 123456789012, 1e-9, math.NaN(), math.MaxFloat64})},
		{"a scalar is exact", ragged.Of(1.0 / 3)},
		{"a long string", ragged.Of(strings.Repeat("é", 1000))},
		{"records", events()},
		{"one record", events().At(0)},
		{"a bundle", ragged.Bundle("weights", counting(30, 2), "step", ragged.Of(7))},
		{"a list", list.WithMaxSize(8)},
		{"lists in a list", ragged.ListOfLists(list, nil)},
		{"a rank table", ops.Rank(sequences(1000), 0)},
		{"a matrix", mat.NewDense(2, 3, []float64{1, 2, 3, 4.5, 5, 6}).T()},
	}))
}

func TestOtherValuesAreLeftToTheCaller(t *testing.T) {
	for _, v := range []any{nil, 1, []int{1}, (*ragged.Tensor)(nil), new(ragged.Tensor), new(ragged.List), new(ops.RankTable), (*mat.Dense)(nil), new(visual.Chart)} {
		if _, ok := visual.Render(v, display.Medium{}); ok {
			t.Errorf("rendered %T", v)
		}
	}
}

func largeValues() []example {
	fields := make([]any, 0, 2000)
	for i := range 1000 {
		fields = append(fields, fmt.Sprint("field", i), counting(50))
	}
	text := strings.Repeat("<&\u0301", 1<<20)
	words := ragged.Of(strings.Fields(strings.Repeat("<<<<<<< &&&&&&&& ", 1<<15)))
	return []example{
		{"sequences", sequences(1e6)},
		{"dense", counting(1000, 100, 100)},
		{"deep", ragged.FromLengths(counting(1<<20), repeat(64, 1), repeat(32, 64), repeat(32, 1<<11), repeat(16, 1<<16))},
		{"words", ragged.FromLengths(words, repeat(64, 32), repeat(32, 1<<11))},
		{"strings", ragged.Of([]string{text, strings.Repeat("\u0301", 1<<20)})},
		{"fields", ragged.Record(fields...)},
		{"list", ops.ListFromTensor(counting(10000, 30, 30))},
		{"ranks", ops.Rank(sequences(1e6), 0)},
		{"matrix", mat.NewDense(2000, 2000, nil)},
	}
}

func repeat(length, count int) []int { return slices.Repeat([]int{length}, count) }

func TestLargeValuesPrintSmall(t *testing.T) {
	for _, e := range largeValues() {
		text, html := render(t, e.value, display.Medium{Rich: true})
		if size := len(text) + len(html); size > 50_000 || !regexp.MustCompile(`…\+\d|⋮ \d`).MatchString(text) {
			t.Errorf("%s: %d bytes, want under 50 kB and the cuts counted:\n%s", e.name, size, text)
		}
	}
}

func TestPrintingCostsWhatItShows(t *testing.T) {
	allocated := func(v any) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		render(t, v, display.Medium{Rich: true})
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	small, large := sequences(1e4), sequences(1e6)
	if a, b := allocated(small), allocated(large); b > 2*a {
		t.Errorf("a hundred times the sequences take %d bytes to print, against %d", b, a)
	}
}

func TestNotebookTreeOpensNestedSequences(t *testing.T) {
	_, html := render(t, twoLevels(), display.Medium{Rich: true})
	if !regexp.MustCompile(`<details><summary>\[\[1 2\] \[3 4 5\]\]</summary><table.*rgba\([\d,]+0\.45\)">5`).MatchString(html) {
		t.Errorf("item 0 does not open to a table in which 5 is the hottest:\n%s", html)
	}
}

func TestNotebookShowsEveryColumnOfAWideTable(t *testing.T) {
	var fields []any
	for k := range 13 {
		fields = append(fields, fmt.Sprint("measurement", k), []int{k})
	}
	if _, html := render(t, ragged.Record(fields...), display.Medium{Rich: true}); strings.Count(html, "<th ")+strings.Count(html, "<th>") != 14 {
		t.Errorf("want a heading for the item and each field:\n%s", html)
	}
}

func BenchmarkRender(b *testing.B) {
	for _, e := range largeValues() {
		b.Run(e.name, func(b *testing.B) {
			var text, html string
			for b.Loop() {
				text, html = render(b, e.value, display.Medium{Rich: true})
			}
			b.ReportMetric(float64(len(text)+len(html))/1000, "kB")
		})
	}
}

func TestLineNamesAPeak(t *testing.T) {
	if text := visual.Line([]int{20, 150, 25}).String(); !strings.Contains(text, "greatest 150 at 1") {
		t.Errorf("got:\n%s", text)
	}
}
