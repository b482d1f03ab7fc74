package visual_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/console"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

func ExampleOffsets() {
	fmt.Println(visual.Offsets([]int{10, 20, 30}, []int{0, 2, 1, 4}))
	// Output:
	// Offsets
	// 3 rows under 1 level: 2 faults
	//
	// level 0: 4 offsets
	// offsets     0    1    2    3      4
	// rows        │ 10 │ 20 │ 30 │ none │
	// #0: 0 to 2  ├─────────┤
	// #1: 2 to 1       ◀════┤ ✗(a)
	// #2: 1 to 4       ├════════════════┤ ✗(b)
	// (a) offsets must never decrease, but position 2 is 1, after 2
	// (b) offsets must end at the 3 rows that they group, but position 3, the last, is
	//     4
}

func ExampleHistogram() {
	fmt.Println(visual.Histogram([]int{1, 3, 3}))
	// Output:
	// Histogram
	// 3 × int64
	// 3 values, least 1, mean 2.333, greatest 3
	//
	// value │elements
	//     1 │████ 1
	//     2 │ 0
	//     3 │████████ 2
}

func ExampleCheck() {
	fmt.Println(visual.Check(ragged.Of([]int{1, 2}), []int{1, 3}))
	// Output:
	// ✗ Not yet (a is your answer, and b what is wanted)
	// [1]: a is 2, b is 3
}

func oneFault() []int {
	offsets := make([]int, 250_001)
	for i := range offsets {
		offsets[i] = 4 * i
	}
	offsets[123_456] -= 5
	return offsets
}

func TestOffsetsMarksWhatTheConstructorRefuses(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 500 {
		rows, offsets := make([]int, r.IntN(3)), make([]int, r.IntN(4))
		for i := range offsets {
			offsets[i] = []int{0, 0, 1, 2, 2, -1, math.MinInt64, math.MaxInt64}[r.IntN(8)]
		}
		chart := visual.Offsets(rows, offsets)
		text, _ := render(t, chart, display.Medium{Width: 200, Rich: true})
		want := "no fault"
		if err := ragged.Try(func() { ragged.FromOffsets(rows, offsets) }); err != nil {
			want, _, _ = strings.Cut(strings.Replace(err.Error(), "FromOffsets: the offsets of level 0", "(a) offsets", 1), ";")
		} else {
			accepted++
		}
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in\n%s", want, text)
		}
	}
	if accepted == 0 {
		t.Error("no offsets were right")
	}
}

func TestChartsTakeAnyNumbers(t *testing.T) {
	odd := []float64{0, 1, -1, 1 + 1e-15, 1 + 3e-12, 1e15, 1e-200, 5e-324, math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(-1)}
	cases := [][]float64{nil}
	for i, a := range odd {
		for _, b := range odd[i:] {
			cases = append(cases, []float64{a, b})
		}
	}
	for _, values := range cases {
		for _, chart := range []*visual.Chart{visual.Line(values), visual.Line(values).LogScale(), visual.Histogram(values), visual.HeatMap(values)} {
			if text, html := render(t, chart, display.Medium{Rich: true}); strings.Count(text, "\n") > 28 || len(html) > 50_000 {
				t.Errorf("%v takes %d bytes:\n%s", values, len(html), text)
			}
		}
	}
}

func TestOneValueInAMillionShows(t *testing.T) {
	values := make([]float64, 1e6)
	values[777_777] = 4
	_, html := render(t, visual.Line(values), display.Medium{Rich: true})
	if !strings.Contains(html, "[777777,4]") {
		t.Error("the line lost its spike")
	}
	values[5] = math.NaN()
	if text := visual.Line(values).String(); !strings.Contains(text, "the first NaN at 5") {
		t.Errorf("the line hides a NaN:\n%s", text)
	}
	if text := visual.HeatMap(ragged.Dense(values, 1000, 1000)).String(); !strings.Contains(text, " 0 │!") {
		t.Errorf("the heat map hides a NaN:\n%s", text)
	}
}

func TestTitledLeavesItsChartAlone(t *testing.T) {
	chart := visual.Structure(batch())
	if titled := chart.Titled("mine"); !strings.HasPrefix(titled.String(), "mine\n") || !strings.HasPrefix(chart.String(), "Structure\n") {
		t.Errorf("got\n%v\nand\n%v", titled, chart)
	}
}

// film is a screen that keeps the text of what it is shown.
type film struct {
	console.Screen
	t      *testing.T
	frames []string
}

func (f *film) Show(v any, _ string, update bool) error {
	if text, _ := render(f.t, v, display.Medium{}); update == (f.frames != nil) {
		f.frames = append(f.frames, text)
	} else {
		f.t.Errorf("not drawn in place:\n%s", text)
	}
	return nil
}

func TestProgressEndsOnItsLastFrame(t *testing.T) {
	for want, job := range map[string]func(*visual.ProgressBar){
		`10,000 of 10,000 \(100%\) in .*\nloss: 10,000 values, last 9,999`: func(bar *visual.ProgressBar) {
			for i := range bar.Steps() {
				bar.Plot("loss", i)
			}
		},
		`2,500 of 10,000 \(25%\), stopped after`: func(bar *visual.ProgressBar) {
			for i := range bar.Steps() {
				if i == 2500 {
					break
				}
			}
		},
		`^job █+ 10,000 of 10,000`: func(bar *visual.ProgressBar) {
			var workers sync.WaitGroup
			for range 100 {
				workers.Go(func() { bar.Add(100) })
			}
			workers.Wait()
		},
	} {
		shown := &film{t: t}
		console.Attach(shown)
		job(visual.Progress("job", 10_000))
		if last := shown.frames[len(shown.frames)-1]; !regexp.MustCompile(want).MatchString(last) || len(shown.frames) > 1000 {
			t.Errorf("%d frames, the last\n%s\nwant %s", len(shown.frames), last, want)
		}
	}
}

// remote is the CPU passing for a GPU, and counting the trips to it.
type remote struct {
	device.Backend
	reads, bytes int
}

func (*remote) Name() string { return "far" }

func (r *remote) Alloc(t dtype.DType, n int) device.Buffer {
	memory, _ := r.Backend.Alloc(t, n).Memory()
	return device.NewBuffer(new(device.Backend(r)), t, n, memory)
}

func (r *remote) Read(dst []byte, src device.Buffer) {
	r.reads, r.bytes = r.reads+1, r.bytes+len(dst)
	r.Backend.Read(dst, src)
}

func TestPrintingTakesFewTripsToADevice(t *testing.T) {
	type row struct {
		name   string
		values []float32
	}
	value := slices.Repeat([]row{{"one", []float32{1}}, {"many", make([]float32, 300)}, {}}, 1000)
	far := &remote{Backend: cpu.Device}
	x := (*ragged.Tensor)(array.FromGo("", "", far, value))
	far.reads = 0
	got, _ := render(t, x, display.Medium{Rich: true})
	want, _ := render(t, ragged.Of(value), display.Medium{})
	if strings.Replace(got, "far", "cpu", 1) != want || far.reads > 60 {
		t.Errorf("%d trips gave\n%s\nwant\n%s", far.reads, got, want)
	}
}

func TestChartsOfStructureFetchWhatTheyShow(t *testing.T) {
	far, near := &remote{Backend: cpu.Device}, sequences(2e6)
	level := (*array.Array)(near)
	x := (*ragged.Tensor)(array.NewLevel(level.Offsets().To(far), array.NewLeaf(level.Child().Data().To(far))))
	for _, chart := range []func(*ragged.Tensor) *visual.Chart{visual.Structure, visual.Lengths, reorder, func(x *ragged.Tensor) *visual.Chart { return visual.Gather(x, []int{5, 0}) }} {
		for rich, most := range map[bool]int{false: 100_000, true: 1_200_000} { // a notebook can zoom in
			far.bytes = 0
			if text, _ := render(t, chart(x), display.Medium{Rich: rich}); text != chart(near).String() || far.bytes > most {
				t.Errorf("read %d of the offsets' 16,000,000 bytes, want at most %d, for\n%s", far.bytes, most, text)
			}
		}
	}
}

func TestChartsOfValuesFetchWhatTheyShow(t *testing.T) {
	values := make([]float32, 500_000)
	for i := range values {
		values[i] = float32(i % 1001)
	}
	values[77] = float32(math.NaN())
	far, near := &remote{Backend: cpu.Device}, [][]float32{values[:1000], {}, values[1000:]}
	x := (*ragged.Tensor)(array.FromGo("", "", far, near))
	for _, chart := range []func(any) *visual.Chart{visual.Histogram, visual.HeatMap, func(x any) *visual.Chart { return visual.Line(x) }} {
		far.bytes = 0
		if text, _ := render(t, chart(x), display.Medium{Rich: true}); text != chart(near).String() || far.bytes > 200_000 {
			t.Errorf("read %d of the values' 2,000,000 bytes for\n%s", far.bytes, text)
		}
	}
}

func TestAValueOnAnEdgeIsInTheBinThatStartsThere(t *testing.T) {
	tenths := ragged.Of([]float64{-0.3, -0.1, -1e-4, 0.1, 0.7, 0.9})
	for _, kind := range []ragged.DType{ragged.Float64, ragged.Float32, ragged.Float16, ragged.BFloat16} {
		text := visual.Histogram(ops.Cast(tenths, kind)).String()
		for _, bin := range []string{"-0.3 to -0.2 │█+ 1", "-0.1 to 0 │█+ 2", "0.1 to 0.2 │█+ 1", "0.7 to 0.8 │█+ 1", "0.9 to 1.0 │█+ 1"} {
			if !regexp.MustCompile(bin).MatchString(text) {
				t.Errorf("want %s in\n%s", bin, text)
			}
		}
	}
}

func TestANullSequenceIsNeitherEmptyNorANullValue(t *testing.T) {
	x := ragged.Of([]*[]float32{{1, 2}, nil, {}})
	for chart, want := range map[*visual.Chart]string{
		visual.Line(x): "values[1]: null\n", visual.Histogram(x): "level 0 has 1 null sequence\n", visual.HeatMap(x): "level 0 has 1 null sequence\n",
		visual.Lengths(x): "level 0 has 1 null sequence, of length 0\n",
	} {
		if !strings.Contains(chart.String(), want) {
			t.Errorf("want %q in\n%v", want, chart)
		}
	}
}
