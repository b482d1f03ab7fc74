package visual_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

func ExampleStructure() {
	fmt.Println(visual.Structure(ragged.Of([][]int{{1, 2}, {}, {3}})))
	// Output:
	// Structure
	// 3 × var × int64
	//
	// offsets  0       2       2    3
	// level 0  ├─ #0 ──┼─ #1 ──┼ #2 ┤
	// rows     │ 1 │ 2 │   ∅   │ 3  │
}

func ExampleLengths() {
	fmt.Println(visual.Lengths(ragged.Of([][]int{{1}, {2, 3, 4}, {5}, {6, 7, 8}})))
	// Output:
	// Lengths
	// 4 × var × int64
	//
	// level 0: 4 sequences
	// shortest 1, median 2, mean 2.0, longest 3
	// length │sequences
	//      1 │████████ 2
	//      2 │ 0
	//      3 │████████ 2
	// padded in batches of 2: █ data ░ padding
	// unsorted █████████████████████░░░░░░░░░░░ 12 slots, 4 wasted (33.3%)
	// sorted   █████████████████████            8 slots, 0 wasted (0.0%)
}

func ExampleGather() {
	fmt.Println(visual.Gather(ragged.Of([][]int{{1, 2}, {}, {3}}), []int{2, 0, 2}))
	// Output:
	// Gather
	// 3 × var × int64
	// 3 items from 3: 1 repeated, 1 dropped
	//
	// before                    after
	// #  length values          #  length values  from
	// 0  2 ██   [1 2]  ───╮
	//                     │ ╭─→ 0  1 █    [3]        2
	// 1  0      []     ✗  │ │
	//                     ╰─│─→ 1  2 ██   [1 2]      0
	// 2  1 █    [3]    ×2───┤
	//                       ╰─→ 2  1 █    [3]        2
}

func ExampleReorder() {
	x := ragged.Of([][]int{{1}, {2, 3, 4}, {5, 6}})
	fmt.Println(visual.Reorder(x, ops.Rank(x, 0)))
	// Output:
	// Reorder
	// 3 × var × int64
	// 3 of 3 items moved: longest first, ties in their original order
	//
	// before                   after
	// #  length values         #  length values   from
	// 0  1 █    [1]     ─╮
	//                    │ ╭─→ 0  3 ███  [2 3 4]     1
	// 1  3 ███  [2 3 4] ─│─╯
	//                    │ ╭─→ 1  2 ██   [5 6]       2
	// 2  2 ██   [5 6]   ─│─╯
	//                    ╰───→ 2  1 █    [1]         0
}

func reorder(x *ragged.Tensor) *visual.Chart { return visual.Reorder(x, ops.Rank(x, 0)) }

func TestChartText(t *testing.T) {
	compareWithFile(t, "testdata/charts.txt", transcript(t, []example{
		{"structure of two levels", visual.Structure(twoLevels())},
		{"structure with nulls", visual.Structure(withNulls())},
		{"structure of records", visual.Structure(events())},
		{"structure of many", visual.Structure(sequences(1000))},
		{"lengths of many", visual.Lengths(sequences(1000))},
		{"gather from many", visual.Gather(sequences(1000), []int{3, 0, 3, 999})},
		{"gather nothing", visual.Gather(batch(), []int{})},
		{"gather rows", visual.Gather(counting(3, 2), []int{1})},
		{"lines", visual.Line("train", []float64{9, 4, 2, math.NaN(), 1, 0.5}, "test", []int{9, 6, 5, 4, 5, 6})},
		{"a log scale", visual.Line([]float64{100, 1, 0, 0.01, 0.002}).LogScale()},
		{"a histogram", visual.Histogram([]any{-0.2, 0.1, 0.3, 0.3, 0.35, 0.9, nil, math.Inf(1)})},
		{"a heat map", visual.HeatMap([][]any{{-4.0, -1.0, 0.0, 2.0, 4.0}, {}, {nil, math.NaN(), 1.0}})},
		{"offsets of two levels", visual.Offsets(counting(6), []int{0, 2, 4}, []int{1, 4, 3, 5})},
		{"offsets in reverse order", visual.Offsets(3, []int{0, 1, 3}, []int{0, 2})},
		{"no offsets", visual.Offsets(2, []int{})},
		{"one fault in a million", visual.Offsets(1_000_000, oneFault())},
		{"reorder many", reorder(sequences(1000))},
		{"reorder rows", visual.Reorder(counting(4), ops.Rank(batch(), 0))},
		{"reorder by another's lengths", visual.Reorder(twoLevels(), ops.Rank(batch(), 0))},
	}))
}

func TestMisuseIsRefusedByName(t *testing.T) {
	for want, call := range map[string]func(){
		"Structure: x is nil":                     func() { visual.Structure(nil) },
		"Structure: x is the scalar":              func() { visual.Structure(ragged.Of(1)) },
		"Lengths: x has no sequences":             func() { visual.Lengths(counting(3)) },
		"Gather: indices[0] is 9":                 func() { visual.Gather(batch(), []int{9}) },
		"Line: loss is 1 × string":                func() { visual.Line("loss", []string{"a"}) },
		"Line: the name \"b\" has no":             func() { visual.Line("a", []int{1}, "b") },
		"Line: values is float64":                 func() { visual.Line(1.5) },
		"Histogram: values is nil":                func() { visual.Histogram(nil) },
		"HeatMap: values is 2 × 2 × 2":            func() { visual.HeatMap(counting(2, 2, 2)) },
		"LogScale: only":                          func() { visual.Lengths(batch()).LogScale() },
		"Offsets: there are no offsets":           func() { visual.Offsets(3) },
		"Offsets: the offsets of level 0 must be": func() { visual.Offsets(3, []float64{0.5}) },
		"Progress: total is -1":                   func() { visual.Progress("", -1) },
		"Reorder: the table is nil":               func() { visual.Reorder(batch(), nil) },
	} {
		if err := ragged.Try(call); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func saved(t testing.TB, chart *visual.Chart, name string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := chart.Save(path); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// svgLabels returns the texts of a picture, which must be well formed.
func svgLabels(t testing.TB, chart *visual.Chart) []string {
	t.Helper()
	var picture struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(saved(t, chart, "chart.svg"), &picture); err != nil {
		t.Fatal(err)
	}
	return picture.Texts
}

func TestSave(t *testing.T) {
	chart := visual.Gather(batch(), []int{3, 0, 3})
	if labels := strings.Join(svgLabels(t, chart), " "); !strings.Contains(labels, "dropped dropped ×2") {
		t.Errorf("the SVG's labels are %s", labels)
	}
	picture, err := png.Decode(bytes.NewReader(saved(t, chart, "CHART.PNG")))
	if err != nil {
		t.Fatal(err)
	}
	colors := map[string]bool{}
	for y := range picture.Bounds().Dy() {
		for x := 0; x < picture.Bounds().Dx(); x += 8 {
			r, g, b, _ := picture.At(x, y).RGBA()
			colors[fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8)] = true
		}
	}
	if !colors["0072b2"] || !colors["cc79a7"] || colors["e69f00"] {
		t.Error("the PNG does not have the colours of items 0 and 3 alone")
	}
	if err := chart.Save(filepath.Join(t.TempDir(), "chart.pdf")); err == nil || !strings.Contains(err.Error(), ".svg, .png or .html") {
		t.Errorf("got %v, want the formats named", err)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "</script><b>\x1b[2J\u202e"
	x := ragged.Record(hostile, ragged.Of([][]string{{hostile}, {}}))
	values := []any{x, x.At(0), ragged.Bundle(hostile, x), ragged.Of(hostile), visual.Structure(x), visual.Lengths(x), visual.Gather(x, []int{0}),
		visual.Line(hostile, []int{1, 2}), visual.Histogram([]int{1}).Titled(hostile), visual.Offsets(ragged.Of([]int{1}), []int{0, 2}).Titled(hostile),
		visual.Check([]string{hostile}, []string{""})}
	t.Setenv("TENSORREPL_ECHARTS", "")
	for i, v := range values {
		text, html := render(t, v, display.Medium{Rich: true, Width: 120})
		scripts := 0
		if chart, ok := v.(*visual.Chart); ok {
			scripts, text = 1, text+strings.Join(svgLabels(t, chart), " ")
		}
		if !strings.Contains(text, `</script><b>\x1b[2J\u202e`) || strings.ContainsAny(text+html, "\x1b\u202e") ||
			strings.Contains(html, "<b>") || strings.Count(html, "</script") != scripts {
			t.Errorf("value %d:\n%s\n%s", i, text, html)
		}
	}
}

func TestLocalEChartsCostsANotebookOneCopyAtMost(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my kernel")
	path := filepath.Join(folder, "echarts.min.js")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(path, []byte(`local("</script>")`), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TENSORREPL_ECHARTS", path)
	const inlined = `local("\x3c/script>")`
	chart := reorder(batch())
	if !bytes.Contains(saved(t, chart, "chart.html"), []byte(inlined)) {
		t.Error("a saved page lacks the local copy")
	}
	render(t, chart, display.Medium{Rich: true})
	if _, html := render(t, chart, display.Medium{Rich: true}); strings.Contains(html, inlined) {
		t.Error("the second chart carries the local copy too")
	}
	if err := os.WriteFile(filepath.Join(folder, "kernel.json"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, html := render(t, chart, display.Medium{Rich: true}); !strings.Contains(html, `"kernelspecs/my%20kernel/echarts.min.js"`) {
		t.Error("a copy beside the kernel's spec is not loaded from the server")
	}
}

func largeCharts() map[string]func() *visual.Chart {
	x := sequences(1e6)
	table := ops.Rank(x, 0)
	indices, noise := ragged.Of(table.Indices()), ops.Normal(1, ragged.Float32, 1_000_000)
	return map[string]func() *visual.Chart{
		"Structure": func() *visual.Chart { return visual.Structure(x) },
		"Lengths":   func() *visual.Chart { return visual.Lengths(x) },
		"Gather":    func() *visual.Chart { return visual.Gather(x, indices) },
		"Offsets":   func() *visual.Chart { return visual.Offsets(x.Values(), indices) },
		"Line":      func() *visual.Chart { return visual.Line(noise) },
		"Histogram": func() *visual.Chart { return visual.Histogram(noise) },
		"HeatMap":   func() *visual.Chart { return visual.HeatMap(ragged.Dense(noise, 1000, 1000)) },
		"Reorder":   func() *visual.Chart { return visual.Reorder(x, table) },
	}
}

func TestChartsOfAMillionSequencesStaySmall(t *testing.T) {
	t.Setenv("TENSORREPL_ECHARTS", "")
	charts := largeCharts()
	charts["three levels"] = func() *visual.Chart {
		return visual.Structure(ragged.FromLengths(sequences(1e6), repeat(10, 1e4), repeat(10, 1e5)))
	}
	holed := ops.Log(ops.Normal(1, ragged.Float32, 1000, 1000)) // half are NaN
	charts["a heat map of NaNs"] = func() *visual.Chart { return visual.HeatMap(holed) }
	charts["lines with gaps"] = func() *visual.Chart { return visual.Line(holed) }
	for _, n := range []int{30_000, 100_000, 170_000, 1_000_000} {
		x := ops.Uniform(1, ragged.Float32, n, ops.Var(0, 20)) // lengths that do not compress
		charts[fmt.Sprint("Structure of ", n)] = func() *visual.Chart { return visual.Structure(x) }
		charts[fmt.Sprint("Gather of ", n)] = func() *visual.Chart { return visual.Gather(x, ops.RandomInts(1, n, n)) }
	}
	for name, chart := range charts {
		if text, html := render(t, chart(), display.Medium{Rich: true}); len(text)+len(html) > 300_000 {
			t.Errorf("%s takes %d bytes", name, len(text)+len(html))
		}
	}
}

func BenchmarkChart(b *testing.B) {
	b.Setenv("TENSORREPL_ECHARTS", "")
	for name, chart := range largeCharts() {
		b.Run(name, func(b *testing.B) {
			var text, html string
			for b.Loop() {
				text, html = render(b, chart(), display.Medium{Rich: true})
			}
			b.ReportMetric(float64(len(text)+len(html))/1000, "kB")
		})
	}
}

func TestPicturesInTheManualAreCurrent(t *testing.T) {
	words := ragged.Of([][]string{{"a", "cat"}, {"it", "was", "too", "late"}, {}, {"no"}, {"we", "go", "on"}})
	for name, chart := range map[string]*visual.Chart{
		"reorder.svg":   reorder(words),
		"structure.svg": visual.Structure(twoLevels()),
	} {
		compareWithFile(t, filepath.Join("..", "docs", "images", name), string(saved(t, chart, name)))
	}
}
