package explain_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

var update = flag.Bool("update", false, "rewrite the expected text and the pictures in docs")

func batch() tensor { return ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}}) }

func words() tensor {
	return ragged.Of([][]string{{"the", "cat"}, {"a", "dog", "", "barks"}, {}, {"hi"}})
}

func timesTen(x tensor) tensor { return ops.Mul(x, 10) }

func contains(t *testing.T, v fmt.Stringer, wants ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(v.String()), " ")
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%v", want, v)
		}
	}
}

func TestText(t *testing.T) {
	x, w, mask := batch(), words(), []bool{true, false, false, true}
	var y tensor
	run := visual.Trace(func() {
		kept := ops.Filter(x, ops.Greater(x, 1))
		y = ops.Sum(ops.Cond(mask, kept, ops.Neg, timesTen), 0)
		ops.Grad(func(x tensor) tensor {
			picked := ops.Gather(x, []int{0, 0, 3})
			return ops.Total(picked)
		}, x)
		ops.Log(y)
		ops.Gather(y, []int{9})
	})
	pictures := map[string]*visual.Chart{"cond": visual.Cond(mask, x, ops.Neg, timesTen), "steps": visual.ToSteps(w, ops.Rank(w, 0))}
	var all strings.Builder
	for _, shown := range []fmt.Stringer{
		run, run.Origin(y, 1), run.Fate(x, 0, 0), run.FirstNaN(), run.Step(11), run.Step(13),
		pictures["cond"], pictures["steps"], visual.Pool(x, 0, ops.Mean), visual.Pad(w, ""),
		visual.Scatter(x, []int{3, 0, 3}, ragged.Of([][]float32{{7}, {8, 8}, {9}})),
		visual.Op(func() { ops.ListScatter(x, []int{4, 0, 1, 4}, -1) }),
		visual.Pad(ops.Range(0, ops.Mod(ops.Range(0, 1000, 1), 30), 1), -1),
	} {
		fmt.Fprintf(&all, "%v\n\n════\n", shown)
	}
	got := regexp.MustCompile(`[\d.]+ [nµm]?s\b|\.go:\d+`).ReplaceAllString(all.String(), "…")
	files := map[string]string{filepath.Join("testdata", "text.txt"): got}
	for name, chart := range pictures {
		path := filepath.Join(t.TempDir(), "chart.svg")
		err := chart.Save(path)
		picture, readErr := os.ReadFile(path)
		if err = errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		files[filepath.Join("..", "..", "docs", "images", name+".svg")] = string(picture)
	}
	for path, got := range files {
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); see it with -update and git diff", path, err)
		}
	}
}

func TestFailures(t *testing.T) {
	x := batch()
	inBranch := visual.Trace(func() {
		ops.Cond([]bool{true, false, true, true}, x, ops.Neg, func(x tensor) tensor { return ops.Sum(x, 3) })
		t.Error("the function went on")
	})
	var misuse *ragged.Error
	if !errors.As(inBranch.Err(), &misuse) || misuse.Op != "Sum" || strings.Count(inBranch.String(), "there is no level 3") != 1 {
		t.Errorf("%v\n%v", inBranch.Err(), inBranch)
	}
	contains(t, inBranch, "1 Cond failed", "2 Neg ·", "3 Sum failed")

	caught := visual.Trace(func() { _ = ragged.Try(func() { ops.Gather(nil, nil) }); ops.Neg(x) })
	if contains(t, caught, "1 Gather failed", "x is nil"); caught.Err() != nil || !slices.Equal(caught.Ops(), []string{"Gather", "Neg"}) {
		t.Error(caught)
	}
	contains(t, visual.Explain(func() { ops.Neg(x).At(7) }), "1 Neg", "outside any op failed", "At: the index is 7")
	contains(t, visual.Explain(func() {}), "No op ran")

	defer func() {
		if r := recover(); r != "other" || trace.Recording() {
			t.Errorf("recovered %v, recording %v", r, trace.Recording())
		}
	}()
	visual.Explain(func() { ops.Grad(func(tensor) tensor { panic("other") }, x) })
}

func TestMisuse(t *testing.T) {
	x := batch()
	run := visual.Trace(func() { ops.Neg(x) })
	for want, call := range map[string]func(){
		"Explain: f is nil":                     func() { visual.Explain(nil) },
		"Op: the function called no op":         func() { visual.Op(func() {}) },
		"Pool: pool is nil":                     func() { visual.Pool(x, 0, nil) },
		"Pad: x is nil":                         func() { visual.Pad(nil, 0) },
		"Step: there is no step 0":              func() { run.Step(0) },
		"Origin: no recorded op took or made":   func() { run.Origin(batch()) },
		"Origin: x is nil":                      func() { run.Origin(nil) },
		"Origin: x is a bundle":                 func() { run.Origin(ragged.Bundle("x", x)) },
		"Fate: the index is 3, but x[1] has 3":  func() { run.Fate(x, 1, 3) },
		"Fate: got 3 indices, but x[1][0] is 3": func() { run.Fate(x, 1, 0, 0) },
		"Rows: no recorded op":                  func() { run.Fate(x, 1).Rows(batch()) },
		"Ops: the recording is nil":             func() { new(visual.Recording).Ops() },
		"Op: the provenance is nil":             func() { new(visual.Provenance).Op() },
	} {
		if err := ragged.Try(call); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGoroutinesKeepTheirOwnSteps(t *testing.T) {
	x := batch()
	var group sync.WaitGroup
	for name, op := range map[string]func(tensor) tensor{"Neg": ops.Neg, "Exp": ops.Exp, "Reverse": ops.Reverse} {
		group.Go(func() {
			run := visual.Trace(func() {
				for range 200 {
					op(x)
				}
				var inner sync.WaitGroup
				inner.Go(func() { ops.Grad(ops.Total, x) })
				inner.Wait()
			})
			if !slices.Equal(run.Ops(), slices.Repeat([]string{name}, 200)) {
				t.Errorf("%s recorded %v", name, run.Ops())
			}
			contains(t, run, "on other goroutines", "more: steps")
		})
	}
	group.Wait()

	outer := visual.Trace(func() { ops.Neg(x); visual.Pool(x, 0, ops.Sum); ops.Exp(x) })
	if !slices.Equal(outer.Ops(), []string{"Neg", "Exp"}) {
		t.Errorf("around another recording: %v", outer.Ops())
	}
}

func TestAFullRecordingSaysSo(t *testing.T) {
	x := ragged.Of(1.0)
	y := x
	run := visual.Trace(func() {
		for range trace.MostCalls + 5 {
			y = ops.Add(y, 1)
		}
	})
	if contains(t, run, "The recording filled up"); len(run.Ops()) != trace.MostCalls || y.Nested() != 6.0+trace.MostCalls {
		t.Errorf("%d steps gave %v", len(run.Ops()), y)
	}
	if run.Fate(x).Complete() || ragged.Try(func() { run.Origin(y) }) == nil {
		t.Error("a trail that may go on claims to be whole")
	}
}

func TestSizeIsBounded(t *testing.T) {
	x := ops.Uniform(1, ragged.Float32, 100_000, ops.Var(0, 20))
	views := largeViews(x)
	views["many steps"] = func() any {
		return visual.Explain(func() {
			for range 100 {
				ops.Scan(ops.Uniform(1, ragged.Float32, 12, ops.Var(5, 30)), 0, 0, func(h, v tensor) tensor { return ops.Tanh(ops.Add(h, v)) })
			}
		})
	}
	views["a long list"] = func() any {
		return visual.Explain(func() { ops.ListStack(ops.ListFromTensor(ops.Range(0, 20_000, 1))) })
	}
	for name, view := range views {
		if size := renderedBytes(view()); size > 300_000 {
			t.Errorf("%s takes %d bytes", name, size)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "</script><img src=x>\x1b[2J__f__"
	x := ragged.Record(hostile, [][]string{{hostile}, {}})
	var y tensor
	run := visual.Trace(func() {
		y = ops.WithField(ops.Zip(hostile, x), hostile+"2", hostile) // </script><img src=x>
		ops.Pack(ops.Cartesian(ops.Whole, hostile, x))
	})
	for _, shown := range []any{run, run.Step(2), run.Origin(y, 0), run.Fate(x, 0)} {
		data, _ := visual.Render(shown, display.Medium{Rich: true, Width: 200})
		text, page := data.Data[display.MIMETypeText].(string), data.Data[display.MIMETypeHTML].(string)
		if !strings.Contains(text, "<img src=x>") || strings.Contains(text+page, "\x1b") || strings.Contains(page, "<img src=x") ||
			strings.Count(page, "</script>") != strings.Count(page, "<script>") {
			t.Errorf("%s\n%s", text, page)
		}
	}
}

func TestTextFitsAnyWidth(t *testing.T) {
	x := words()
	run := visual.Trace(func() { ops.Cond([]bool{true, false, true, true}, x, ops.Reverse, ops.Reverse); ops.Pad(x, 1) })
	for width := 20; width < 130; width += 9 {
		for _, shown := range []any{run, run.Step(1), run.Step(4), run.Fate(x, 1)} {
			data, _ := visual.Render(shown, display.Medium{Width: width})
			for line := range strings.Lines(data.Data[display.MIMETypeText].(string)) {
				if len([]rune(line)) > width+1 {
					t.Errorf("wider than %d: %s", width, line)
				}
			}
		}
	}
}

func TestArgumentsHaveTheUsersNames(t *testing.T) {
	p, q := batch(), words()
	for want, f := range map[string]func(){
		"[0] ← p[0]": func() {
			ops.Scan(p, 0, 0, func(_, v tensor) tensor {
				return v
			})
		},
		"[0] ← a[0], b": func() { ops.Zip("a", p, "b", p.At(1, 0)) },
		"[0] ← #1[0]":   func() { ops.Reverse(ops.Reverse(q)) },
	} {
		if text := visual.Explain(f).String(); !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestEmptySequencesAreDroppedLikeOthersAndAreNoFill(t *testing.T) {
	x, deep := batch(), ragged.Of([][][]int{{{1, 2}, {}}, {}})
	contains(t, visual.Op(func() { ops.Gather(x, []int{1, 0, 3}) }), "dropped 1 empty or null sequence: x[2]", "(empty)")
	contains(t, visual.Explain(func() { ops.DropNull(ragged.Of([]*[]int{{1}, nil, {}})) }), "dropped 1 empty or null sequence: x[1]")
	contains(t, visual.ToSteps(deep, ops.Rank(deep, 0)), "1 [] ← x[0][1]")
	contains(t, visual.Op(func() { ops.Filter(x, make([]bool, 4)) }), "(empty)")
	if text := visual.Op(func() { ops.Merge(slices.Repeat([]bool{true, false}, 4), x, ops.Neg(x)) }).String(); strings.Count(text, "← x[2]") > 1 {
		t.Error(text)
	}
	mask := []bool{true, false, false, true}
	for _, chart := range []*visual.Chart{
		visual.Op(func() { ops.Reverse(deep) }), visual.ToSteps(deep, ops.Rank(deep, 0)), visual.Op(func() { ops.Gather(deep, []int{1, 0}) }),
		visual.Op(func() { ops.Split(x, mask) }), visual.Cond(mask, x, ops.Neg, ops.Reverse), visual.Op(func() { ops.Concat(x, x) }),
	} {
		if text := chart.String(); strings.Contains(text, "fill") || strings.Contains(text, "dropped") {
			t.Error(text)
		}
	}
}

func TestWideWindowsAreFollowedInFull(t *testing.T) {
	x := ragged.FromLengths(ops.Range(0, 1000, 1), []int{1000})
	for _, start := range []int{0, -128, -300} {
		text := visual.Explain(func() { ops.Windows(x, 0, start, 256, nil) }).String()
		want := "[0] ← x[0]\n"
		if start == -300 {
			want = "[0] ← x[0][0:955]\n"
		}
		if !strings.Contains(text+"\n", want) {
			t.Errorf("from %d: no %q in\n%s", start, want, text)
		}
	}
}
