package assist_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

func TestComplete(t *testing.T) {
	a, e := newAssistant(t)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("storms.csv", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for code, want := range map[string]string{
		"grö":          "größe",
		"ra":           "ragged range",
		"math.Log1":    "Log10 Log10E Log1p",
		"math.log1":    "Log10 Log10E Log1p",
		"ops.ushback":  "ListPushBackBatch",
		"ops.Rest‸ore": "Restore",
		"str.ToUpperS": "ToUpperSpecial",
		"sort.Ints":    "Ints IntsAreSorted",
		"docs[0].":     "base body id title Describe retitle",
		"table.Ind":    "Indices",
		"load().Off":   "Offsets",

		"ops.Gather(x, []int{0}).Values().Sh":        "Shape",
		"ops.Gather(x).Le":                           "Len Lengths Levels",
		"fmt.Println(1, ops.First(x.Va":              "Values",
		"fmt.Println(x.Va‸, 1)":                      "Values",
		"x.\n\tVa":                                   "Values",
		"y := x.At(0)\ny.Va":                         "Values",
		"x := docs[0]\nx.ti":                         "title",
		"later().ti‸\nfunc later() doc { panic(0) }": "title",
		"for _, d := range docs {\n\tif d.ti":        "title",
		"for _, d := range docs {\n\t_ = d.ti‸\n}":   "title",
		"for i := 0; i < x.Lev":                      "Levels",
		"for i := x.Lev":                             "Levels",
		"if n := x.Lev":                              "Levels",
		"switch 1 {\ncase x.Lev":                     "Levels",
		"for range []int{x.Lev":                      "Levels",
		"defer x.Lev":                                "Levels",
		"func f(param *ragged.Te":                    "Tensor",
		"func f(param doc) { go func() { par":        "param",
		"ops.Cond(nil, x, func(t *ragged.Tensor) *ragged.Tensor { return t.Va": "Values",
		"not go at all )\nx.Va":          "Values",
		"ops.LastOptions{First: true, B": "Bias",
		"[]doc{{tit":                     "title",
		"ops.Reorder(x, t":               "table tensorio true type",

		`import "encoding/js`:           "encoding/json",
		"import (\n\t\"os\"\n\t\"os/ex": "os/exec",
		`tensorio.MustLoad("sto`:        "storms.csv",

		`events.Field("`:                                  `muons met say \"hi\"`,
		`events.Field("m‸")`:                              "muons met",
		`fmt.Println(events.Field("muons").Field("`:       "pt phi",
		`ops.Gather(events, []int{9}).At(7).Field("mu`:    "muons",
		"m := events.Field(\"muons\")\nm.Field(\"ph":      "phi",
		`docs[0].body.Field("me`:                          "met",
		`docs[5].body.Field("`:                            "",
		`events.Field("absent").Field("`:                  "",
		`load().Field("`:                                  "",
		`nothing.Field("`:                                 "",
		`func f(events *ragged.Tensor) { events.Field("m`: "",

		strings.Repeat("y := x\n", 20_000) + "x.Va": "Values",
		strings.Repeat("f(", 20_000) + "x.Va":       "",

		"// x.Va":    "",
		"1.":         "",
		"unknown.":   "",
		"x.Len().":   "",
		`"closed"`:   "",
		"ops.Zzzzzz": "",
	} {
		code, cursor := marked(code)
		var got []string
		completions := a.Complete(code, cursor)
		for _, c := range completions.Candidates {
			got = append(got, c.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.80q gives %q, want %q", code, got, want)
		}
	}
	if calls, _ := e.Value("calls"); calls != 0 {
		t.Errorf("the user's function ran %v times", calls)
	}
}

func TestCompletionReplacesTheWordBeforeTheCursor(t *testing.T) {
	a, _ := newAssistant(t)
	code, cursor := marked(`é := ops.Reor‸(x)`)
	c := a.Complete(code, cursor)
	if len(c.Candidates) != 1 {
		t.Fatalf("got %v", c.Candidates)
	}
	if got := code[:c.Start] + c.Candidates[0].Text + code[c.End:]; got != "é := ops.Reorder(x)" {
		t.Errorf("completes to %q", got)
	}
	if got := c.Candidates[0]; got.Kind != "function" || got.Signature != "func(x *ragged.Tensor, table *ops.RankTable) *ragged.Tensor" {
		t.Errorf("describes it as %+v", got)
	}
}

// FuzzAnyCursor also runs its seeds as a test: real cells, cut off or entered at every byte.
func FuzzAnyCursor(f *testing.F) {
	a, _ := newAssistant(f)
	f.Add("for i, d := range docs[1:] { switch v := any(d).(type) { case doc: go v.retitle(`é`, largest[int](i, 'x') > 0) } } /* é */")
	f.Add("import (\"os\")\ntype T[P any] struct{ *T[P]; a, b P }\nl: m := map[string]T[int]{\"k\": {a: len(events.Field(\"met\").Shape())}}")
	f.Add("package main\nfunc (d doc) f() (n int) { a, b := b, a; return a.Field(\"\") }")
	f.Fuzz(func(t *testing.T, code string) {
		for cursor := range min(len(code), 200) + 1 {
			for _, code := range []string{code, code[:cursor]} {
				if c := a.Complete(code, cursor); c.Start < 0 || c.Start > c.End || c.End != cursor {
					t.Fatalf("%q at %d gives the range %d to %d", code, cursor, c.Start, c.End)
				}
				a.Inspect(code, cursor, display.Medium{Height: cursor % 2})
				a.Hints(code, cursor)
			}
		}
	})
}

func BenchmarkComplete(b *testing.B) {
	a, _ := newAssistant(b)
	for _, code := range []string{"ops.Ga", "ops.", "ta", `if ops.First(events).Field("`} {
		b.Run(code, func(b *testing.B) {
			for b.Loop() {
				a.Complete(code, len(code))
			}
		})
	}
}
