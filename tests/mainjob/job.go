package mainjob

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

// facts is what other tools computed about one column of sequences. The data's SOURCES.md has them.
type facts struct {
	name, file, field string
	flatten           bool // the sequences are those of the field's second level
	levels            int

	title                                 string
	sequences, items, empty               int
	shortest, longest                     int
	lengths, offsets, ranks, rankedLength string // the first few
	lastRank                              int
	alive, gathered                       string
	unsorted, sorted                      string
}

var columns = []facts{
	{
		name: "documents", file: "litbank", field: "sentences", levels: 2, title: "40 × var × var × string · 82,968 rows",
		sequences: 40, items: 3610, shortest: 45, longest: 172,
		lengths: "60 45 84 94 91", offsets: "0 60 105 189 283 374", ranks: "6 27 17 31 26", rankedLength: "172 125 123 121 116",
		lastRank: 1, alive: "40 40 40 40 40", gathered: "94 60 94 106",
		unsorted: "6,352 slots, 2,742 wasted (43.2%)", sorted: "6,008 slots, 2,398 wasted (39.9%)",
	},
	{
		name: "sentences", file: "litbank", field: "sentences", flatten: true, levels: 1, title: "3610 × var × string · 82,968 rows",
		sequences: 3610, items: 82968, shortest: 1, longest: 160,
		lengths: "6 16 4 47 39", offsets: "0 6 22 26 73 112", ranks: "1145 901 149 2533 1283", rankedLength: "160 159 156 152 144",
		lastRank: 1697, alive: "3610 3609 3594 3530 3454", gathered: "47 6 47 32",
		unsorted: "258,700 slots, 175,732 wasted (67.9%)", sorted: "85,902 slots, 2,934 wasted (3.4%)",
	},
	{
		name: "muons", file: "events", field: "muons", levels: 1, title: "1000 × var × {pt: float64, eta: float64,",
		sequences: 1000, items: 2372, empty: 23, shortest: 0, longest: 13,
		lengths: "2 2 1 4 4", offsets: "0 2 4 5 9 13", ranks: "946 802 313 652 113", rankedLength: "13 10 9 8 7",
		lastRank: 988, alive: "977 872 318 126 48", gathered: "4 2 4 3",
		unsorted: "5,760 slots, 3,388 wasted (58.8%)", sorted: "2,656 slots, 284 wasted (10.7%)",
	},
}

// step is a cell, and what it must show.
type step struct {
	code  string
	is    string   // all of its text, unless has is given
	has   []string // parts of its text
	chart bool
}

// steps returns the job for one column. It saves its larger results in dir, for checkSaved.
func (f facts) steps(t *testing.T, dir string) []step {
	column := fmt.Sprintf("data.Field(%q)", f.field)
	if f.flatten {
		column = "ops.Flatten(" + column + ", 0)"
	}
	save := func(name, value string) step {
		return step{code: fmt.Sprintf("fmt.Println(tensorio.Save(%q, %s))", filepath.Join(dir, name+".json"), value), is: "<nil>"}
	}
	rankedFirst, _, _ := strings.Cut(f.ranks, " ")
	return []step{
		{code: `import "slices"`},
		{code: fmt.Sprintf("data := tensorio.MustLoad(%q)", f.path(t))},
		{code: "data", has: []string{f.field + ": var × ", "[0 "}},
		{code: "x := " + column},
		{code: "x", has: []string{f.title, "offsets [" + f.offsets + " "}},
		{code: "visual.Structure(x)", has: []string{"level 0", fmt.Sprint("#", f.sequences-1), fmt.Sprint(f.items)}, chart: true},
		{code: "n, lengths := x.Len(), x.Lengths(0)"},
		{code: "fmt.Println(n, x.Offsets(0)[n], slices.Min(lengths), slices.Max(lengths))", is: fmt.Sprint(f.sequences, f.items, f.shortest, f.longest)},
		{code: "fmt.Println(lengths[:5], x.Offsets(0)[:6])", is: "[" + f.lengths + "] [" + f.offsets + "]"},
		{code: "visual.Lengths(x)", has: []string{f.unsorted, f.sorted}, chart: true},

		{code: "table := ops.Rank(x, 0)"},
		{code: "fmt.Println(table.Indices()[:5], table.Lengths()[:5], table.Indices()[n-1])", is: fmt.Sprintf("[%s] [%s] %d", f.ranks, f.rankedLength, f.lastRank)},
		{code: "sorted := ops.Reorder(x, table)"},
		{code: "fmt.Println(sorted.Lengths(0)[:5], ragged.Equal(sorted, x), ragged.Equal(ops.Restore(sorted, table), x))", is: "[" + f.rankedLength + "] false true"},
		{code: "visual.Reorder(x, table)", has: []string{" " + rankedFirst + "\n", fmt.Sprint(" ", f.lastRank, "\n"), "lengths after"}, chart: true},
		{code: "steps := ops.ToSteps(x, table)"},
		{code: "fmt.Println(steps.At(0).Len(), steps.At(1).Len(), steps.At(2).Len(), steps.At(3).Len(), steps.At(4).Len())", is: f.alive},

		{code: "fmt.Println(ops.Gather(data, []int{3, 0, 3}).Len(), ops.Gather(x, []int{3, 0, 3, n - 1}).Lengths(0))", is: "3 [" + f.gathered + "]"},
		{code: "visual.Gather(x, []int{3, 0, 3, n - 1})", has: []string{"1 repeated", "×2"}, chart: true},

		{code: "even, empty := make([]bool, n), 0"},
		{code: "for i, length := range lengths {\n\teven[i] = length%2 == 0\n\tif length == 0 {\n\t\tempty++\n\t}\n}"},
		{code: "empty", is: fmt.Sprint(f.empty)},
		{code: "branched := ops.Cond(even, x, ops.Reverse, func(odd *ragged.Tensor) *ragged.Tensor { return odd })"},
		save("sorted", "sorted"), save("branched", "branched"), save("last", "ops.Last(x)"),
		save("instances", "ops.LastInstance(x, ops.LastOptions{})"),
	}
}

func (f facts) path(t *testing.T) string { return testenv.Shared(t, "data/"+f.file+".jsonl") }

func (s step) check(t *testing.T, text string) {
	t.Helper()
	if s.has == nil && strings.TrimSpace(text) != s.is {
		t.Errorf("%s\n got %s\nwant %s", s.code, text, s.is)
	}
	for _, part := range s.has {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nlacks %q:\n%s", s.code, part, text)
		}
	}
}
