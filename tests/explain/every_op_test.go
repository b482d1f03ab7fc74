// Package explain_test checks explanations, op charts and provenance against what the ops really do.
package explain_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

type tensor = *ragged.Tensor

// use is some ops on x, whose sequences have the lengths 2, 3, 0 and 1, and whose rows are two floats.
type use struct {
	run func(x tensor) any
	// want is the rows of x that each row of the result is made from. If it is empty, they are those
	// whose nudging changes that row.
	want string
}

const (
	same     = "[0] [1] [2] [3] [4] [5]"
	pooled   = "[0 1] [2 3 4] [] [5]"
	nowhere  = "none"
	unstated = "unknown"
)

// uses has an entry for every op, which is the last that it runs.
func uses() map[string]use {
	nudged := func(run func(x tensor) any) use { return use{run: run} }
	mask, lengths := []bool{true, false, true, true}, []int{2, 3, 0, 1}
	first := func(x tensor) tensor { return ops.GatherWithin(x, ops.Columns, 0) }
	big := func(x tensor) tensor { return ops.Greater(x, 0.5) }
	list := func(x tensor) *ragged.List { return ops.ListFromTensor(x.Values()) }
	second := func(_, b tensor) any { return b }
	within := [][]int{{1, 1}, {2, 0}, {}, {0}}
	padded := func(x tensor) tensor { return ops.Pad(x, nil) }
	beams := func(x tensor) tensor {
		return ops.BeamStep(ops.Zip("token", ops.Positions(x, 0), "score", first(x)), x, 2, 9)
	}
	all := map[string]use{
		"Softmax":          {func(x tensor) any { return ops.Softmax(x) }, "[0 1] [0 1] [2 3 4] [2 3 4] [2 3 4] [5]"},
		"LogSoftmax":       nudged(func(x tensor) any { return ops.LogSoftmax(x, ops.Columns) }),
		"CumSum":           nudged(func(x tensor) any { return ops.CumSum(x, 0) }),
		"Sum":              nudged(func(x tensor) any { return ops.Sum(ops.Transpose(x.Values()), ops.Whole) }),
		"Mean":             nudged(func(x tensor) any { return ops.Mean(x, 0) }),
		"SqrtN":            nudged(func(x tensor) any { return ops.SqrtN(x, 0) }),
		"EmbeddingBag":     nudged(func(x tensor) any { return ops.EmbeddingBag(x.Values(), within) }),
		"Total":            nudged(func(x tensor) any { return ops.Total(x.At(1)) }),
		"Cast":             {func(x tensor) any { return ops.Cast(x, ragged.Int32) }, same},
		"Floor":            {func(x tensor) any { return ops.Floor(x) }, same},
		"Not":              {func(x tensor) any { return ops.Not(big(x)) }, same},
		"And":              {func(x tensor) any { return ops.And(big(x), true) }, same},
		"Or":               {func(x tensor) any { return ops.Or(big(x), ops.Reverse(big(x))) }, "[0 1] [0 1] [2 4] [3] [2 4] [5]"},
		"Any":              {func(x tensor) any { return ops.Any(big(x), 0) }, pooled},
		"All":              {func(x tensor) any { return ops.All(big(x), 0) }, pooled},
		"Count":            {func(x tensor) any { return ops.Count(x, 0) }, pooled},
		"Offsets":          {func(x tensor) any { return ops.Offsets(x, 0) }, nowhere},
		"Positions":        {func(x tensor) any { return ops.Positions(x, 0) }, same},
		"SequenceIDs":      {func(x tensor) any { return ops.SequenceIDs(x, 0) }, same},
		"IsNull":           {func(x tensor) any { return ops.IsNull(ops.Mean(x, 0), ops.Whole) }, pooled},
		"ArgSort":          {func(x tensor) any { return ops.ArgSort(x, 0, ops.Ascending) }, "[0 1] [0 1] [2 3 4] [2 3 4] [2 3 4] [5]"},
		"RunLengths":       {func(x tensor) any { return ops.RunLengths(ops.SequenceIDs(x, 0).Values(), ops.Whole) }, "[0 1] [2 3 4] [5]"},
		"Vocabulary":       {func(x tensor) any { return second(ops.Vocabulary(ops.SequenceIDs(x, 0))) }, "[2 3 4] [0 1] [5]"},
		"IndexOf":          {func(x tensor) any { return ops.IndexOf([]int{1, 0}, ops.Positions(x, 0)) }, same},
		"Range":            {func(x tensor) any { return ops.Range(2, ops.Cast(ops.Count(x, 0), ragged.Int32), 1) }, "[2 3 4]"},
		"Zeros":            {func(tensor) any { return ops.Zeros(ragged.String, 2) }, nowhere},
		"ZerosLike":        {func(x tensor) any { return ops.ZerosLike(x) }, nowhere},
		"Uniform":          {func(tensor) any { return ops.Uniform(1, ragged.Float32, 2, ops.Var(1, 2)) }, nowhere},
		"Normal":           {func(tensor) any { return ops.Normal(1, ragged.Float32, 2) }, nowhere},
		"RandomInts":       {func(tensor) any { return ops.RandomInts(1, 5, 2) }, nowhere},
		"Rank":             {func(x tensor) any { return ops.Rank(x, 0).String() }, nowhere},
		"PaddingWaste":     {func(x tensor) any { return fmt.Sprint(ops.PaddingWaste(x, 0)) }, nowhere},
		"BeamStep":         {func(x tensor) any { return beams(x) }, unstated},
		"BeamDecode":       {func(x tensor) any { return ops.BeamDecode([]tensor{beams(x)}, 9) }, unstated},
		"Grad":             {func(x tensor) any { return ops.Grad(ops.Total, x) }, unstated},
		"VJP":              {func(x tensor) any { return ops.VJP(ops.Reverse, x, x) }, unstated},
		"Gather":           nudged(func(x tensor) any { return ops.Gather(x, []int{3, 2, 0, 0}) }),
		"Scatter":          nudged(func(x tensor) any { return ops.Scatter(x, []int{3, 0, 3, 1}, ops.Reverse(x)) }),
		"ScatterAdd":       nudged(func(x tensor) any { return ops.ScatterAdd(x.Values(), []int{5, 0, 5}, x.At(1)) }),
		"GatherWithin":     nudged(func(x tensor) any { return ops.GatherWithin(x, 0, within) }),
		"ScatterWithin":    nudged(func(x tensor) any { return ops.ScatterWithin(x, 0, within, ops.Slice(x, 0, 0, 2)) }),
		"ScatterAddWithin": nudged(func(x tensor) any { return ops.ScatterAddWithin(x, 0, within, ops.Slice(x, 0, 0, 2)) }),
		"Filter":           nudged(func(x tensor) any { return ops.Filter(x, big(first(x))) }),
		"Split":            nudged(func(x tensor) any { return second(ops.Split(x, mask)) }),
		"Merge": nudged(func(x tensor) any {
			yes, no := ops.Split(x, mask)
			return ops.Merge([]bool{false, true, true, true}, yes, no)
		}),
		"Cond":            nudged(func(x tensor) any { return ops.Cond(mask, x, ops.Reverse, ops.Softmax) }),
		"Where":           nudged(func(x tensor) any { return ops.Where(big(first(x)), first(x), 0) }),
		"Concat":          nudged(func(x tensor) any { return ops.Concat(x.At(1), x.At(0), x.At(1)) }),
		"ConcatSequences": nudged(func(x tensor) any { return ops.ConcatSequences(x, x) }),
		"ConcatWithin":    nudged(func(x tensor) any { return ops.ConcatWithin(ops.Columns, x, ops.Reverse(x)) }),
		"Stack":           nudged(func(x tensor) any { return ops.Stack(0, x, x) }),
		"GroupBy":         nudged(func(x tensor) any { return ops.GroupBy(x, mask) }),
		"Unique":          nudged(func(x tensor) any { return ops.Unique(x, 0) }),
		"Sort":            nudged(func(x tensor) any { return ops.Sort(x, 0, ops.Descending) }),
		"SortBy":          nudged(func(x tensor) any { return ops.SortBy(x, lengths, ops.Ascending) }),
		"First":           nudged(func(x tensor) any { return ops.First(x) }),
		"Last":            nudged(func(x tensor) any { return ops.Last(x) }),
		"LastInstance": nudged(func(x tensor) any {
			return ops.LastInstance(x, ops.LastOptions{Bias: x.At(0, 0), Activation: ops.Tanh})
		}),
		"MatMul":     nudged(func(x tensor) any { return ops.MatMul(x, x.At(0)) }),
		"Flatten":    nudged(func(x tensor) any { return ops.Flatten(x, 0) }),
		"Unflatten":  nudged(func(x tensor) any { return ops.Unflatten(x, []int{1, 3}) }),
		"Chunk":      nudged(func(x tensor) any { return ops.Chunk(x, 0, 2) }),
		"WithValues": nudged(func(x tensor) any { return ops.WithValues(x, ops.Reverse(x).Values()) }),
		"FillNull":   nudged(func(x tensor) any { return ops.FillNull(padded(x), 7) }),
		"DropNull":   nudged(func(x tensor) any { return ops.DropNull(ops.Last(x)) }),
		"Pack":       nudged(func(x tensor) any { return ops.Pack(x) }),
		"Unpack":     nudged(func(x tensor) any { return ops.Unpack(ops.Pack(x)) }),
		"Pad":        nudged(func(x tensor) any { return ops.Pad(x, 0) }),
		"PadTo":      nudged(func(x tensor) any { return ops.PadTo(x, 2, x.At(3, 0)) }),
		"Unpad":      nudged(func(x tensor) any { return ops.Unpad(padded(x), []int{1, 3, 1, 0}) }),
		"Partition":  nudged(func(x tensor) any { return ops.Partition(x, []int{1, 0, 1, 0}, 3) }),
		"Stitch":     nudged(func(x tensor) any { return ops.Stitch([]int{1, 0, 3, 1, 0, 1}, x) }),
		"Bucket":     nudged(func(x tensor) any { return ops.Bucket(x, 0, 2) }),
		"Reorder":    nudged(func(x tensor) any { return ops.Reorder(x, ops.Rank(x, 0)) }),
		"Restore":    nudged(func(x tensor) any { return ops.Restore(x, ops.Rank(x, 0)) }),
		"Zip":        nudged(func(x tensor) any { return ops.Zip("a", x, "b", ops.Sum(x, 0), "c", "text") }),
		"WithField":  nudged(func(x tensor) any { return ops.WithField(ops.Zip("a", x).At(1, 0), "b", x.At(0, 0)) }),
		"Scan": nudged(func(x tensor) any {
			states, _ := ops.Scan(first(x), 0, 1, func(h, v tensor) tensor { return ops.Mul(h, v) })
			return states
		}),
		"Reverse":           nudged(func(x tensor) any { return ops.Reverse(x) }),
		"Expand":            nudged(func(x tensor) any { return ops.Expand(ops.Last(x), x) }),
		"Repeat":            nudged(func(x tensor) any { return ops.Repeat(x, 0, []int{2, 0, 1, 3}) }),
		"Tile":              nudged(func(x tensor) any { return ops.Tile(x, 0, 2) }),
		"Windows":           nudged(func(x tensor) any { return ops.Windows(x, 0, -1, 2, 0) }),
		"Reshape":           nudged(func(x tensor) any { return ops.Reshape(ops.MatMul(x, ops.Transpose(x.At(1)))) }),
		"Transpose":         nudged(func(x tensor) any { return ops.Transpose(ops.Transpose(x.Values())) }),
		"Slice":             nudged(func(x tensor) any { ops.Slice(x, ops.Whole, 1, 4); return ops.Slice(x, ops.Whole, 1, 4) }),
		"Stride":            nudged(func(x tensor) any { return ops.Stride(x, 0, -2) }),
		"ToSteps":           nudged(func(x tensor) any { return ops.ToSteps(x, ops.Rank(x, 0)) }),
		"FromSteps":         nudged(func(x tensor) any { table := ops.Rank(x, 0); return ops.FromSteps(ops.ToSteps(x, table), table) }),
		"Combinations":      nudged(func(x tensor) any { return ops.Combinations(x, 0, "a", "b") }),
		"Cartesian":         nudged(func(x tensor) any { return ops.Cartesian(0, "a", x, "b", x) }),
		"ListFromTensor":    nudged(func(x tensor) any { return ops.ListFromTensor(x) }),
		"ListScatter":       nudged(func(x tensor) any { return ops.ListScatter(x, []int{4, 0, 1, 4}, -1) }),
		"ListScatterInto":   nudged(func(x tensor) any { return ops.ListScatterInto(list(x), []int{7, 5}, x.At(0)) }),
		"ListSplit":         nudged(func(x tensor) any { return ops.ListSplit(x.Values(), lengths) }),
		"ListPushBackBatch": nudged(func(x tensor) any { l := list(x); return ops.ListPushBackBatch([]*ragged.List{l, l}, x.At(0))[1] }),
		"ListAdd":           nudged(func(x tensor) any { return ops.ListAdd(list(x), list(ops.Reverse(x))) }),
		"ListZerosLike":     {func(x tensor) any { return ops.ListZerosLike(list(x)) }, nowhere},
		"ListPush":          nudged(func(x tensor) any { return ops.ListPush(list(x), x.At(1, 1)) }),
		"ListPop":           nudged(func(x tensor) any { _, last := ops.ListPop(list(x)); return last }),
		"ListPopList":       nudged(func(x tensor) any { _, last := ops.ListPopList(ragged.ListOfLists(list(x))); return last }),
		"ListGet":           nudged(func(x tensor) any { return ops.ListGet(list(x), 2) }),
		"ListSet":           nudged(func(x tensor) any { return ops.ListSet(list(x), 0, x.At(3, 0)) }),
		"ListResize":        nudged(func(x tensor) any { return ops.ListResize(list(x), 3) }),
		"ListJoin":          nudged(func(x tensor) any { return ops.ListJoin(list(x), list(x)) }),
		"ListStack":         nudged(func(x tensor) any { return ops.ListStack(ops.ListResize(list(x), 7)) }),
		"ListGather":        nudged(func(x tensor) any { return ops.ListGather(list(x), []int{4, 4, 0}) }),
		"ListConcat":        nudged(func(x tensor) any { return ops.ListConcat(ops.ListFromTensor(x)) }),
	}
	for name, f := range map[string]func(tensor) tensor{
		"Neg": ops.Neg, "Abs": ops.Abs, "ReLU": ops.ReLU, "Exp": ops.Exp, "Log": ops.Log, "Sqrt": ops.Sqrt, "Sin": ops.Sin,
		"Cos": ops.Cos, "Sinh": ops.Sinh, "Cosh": ops.Cosh, "Tanh": ops.Tanh, "Sigmoid": ops.Sigmoid,
	} {
		all[name] = nudged(func(x tensor) any { return f(x) })
	}
	for name, f := range map[string]func(a, b any) tensor{
		"Add": ops.Add, "Sub": ops.Sub, "Mul": ops.Mul, "Div": ops.Div, "Mod": ops.Mod, "Pow": ops.Pow, "Atan2": ops.Atan2,
		"Maximum": ops.Maximum, "Minimum": ops.Minimum, "Equal": ops.Equal, "NotEqual": ops.NotEqual, "Less": ops.Less,
		"LessEqual": ops.LessEqual, "Greater": ops.Greater, "GreaterEqual": ops.GreaterEqual,
	} {
		all[name] = use{func(x tensor) any { return f(x, x.At(1, 1)) }, "[0 3] [1 3] [2 3] [3] [3 4] [3 5]"}
	}
	for name, f := range map[string]func(tensor, int) tensor{"Max": ops.Max, "Min": ops.Min, "ArgMax": ops.ArgMax, "ArgMin": ops.ArgMin} {
		all[name] = use{func(x tensor) any { return f(x, 0) }, pooled}
	}
	return all
}

// sequences returns the x of every use, with one row nudged too little to change any order.
func sequences(nudge int) tensor {
	values := []float64{0.3, 0.9, 0.8, 0.15, 0.6, 0.45, 0.1, 0.7, 0.95, 0.2, 0.55, 0.35}
	if nudge >= 0 {
		values[2*nudge] += 1e-3
		values[2*nudge+1] += 3e-3
	}
	return ragged.FromLengths(ragged.Dense(values, 6, 2), []int{2, 3, 0, 1})
}

// row is one row of a result, as Origin takes it.
type row struct {
	in      tensor
	indices []int
}

func rowsOf(result any) (rows []row) {
	switch y := result.(type) {
	case *ragged.List:
		for i := range y.Len() {
			if y.At(i) != nil {
				rows = append(rows, rowsOf(y.At(i))...)
			}
		}
	case tensor:
		if strings.Contains(y.String(), "batch_sizes") {
			return rowsOf(y.Field("data"))
		}
		if len(y.Shape()) == 0 {
			return []row{{y, nil}}
		}
		for i := range y.Values().Len() {
			rows = append(rows, row{y.Values(), []int{i}})
		}
	}
	return rows
}

func TestEveryOpHasAUse(t *testing.T) {
	files, _ := filepath.Glob("../../ops/*.go")
	all, found := uses(), 0
	for _, path := range slices.DeleteFunc(files, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.IsExported() && !slices.Contains([]string{"Var", "Define", "CheckGrad"}, f.Name.Name) {
				if found++; all[f.Name.Name].run == nil {
					t.Errorf("ops.%s has no use", f.Name.Name)
				}
			}
		}
	}
	if found != len(all) {
		t.Errorf("%d ops, but %d uses", found, len(all))
	}
}

func TestEveryOpIsOneStepWithATrueTrail(t *testing.T) {
	inner := map[string]int{"Cond": 2, "LastInstance": 1, "Scan": 3, "Grad": 2, "VJP": 2}
	for name, u := range uses() {
		t.Run(name, func(t *testing.T) {
			x := sequences(-1)
			var result any
			recording := visual.Trace(func() { ops.Neg(x); result = u.run(x) })
			steps := recording.Ops()
			last := len(steps) - inner[name]
			if err := recording.Err(); err != nil || steps[last-1] != name || name != "Slice" && name != "Transpose" && last > 2 && steps[last-2] == name {
				t.Fatalf("steps %v, error %v", steps, err)
			}
			if plain := u.run(x); fmt.Sprint(result) != fmt.Sprint(plain) {
				t.Errorf("recorded, it gives %v, but otherwise %v", result, plain)
			}
			for _, shown := range []any{recording, recording.Step(last)} {
				if data, ok := visual.Render(shown, display.Medium{Rich: true, Width: 40}); !ok || !strings.Contains(data.Data[display.MIMETypeText].(string), name) {
					t.Errorf("it shows as %v", data)
				}
			}
			rows := rowsOf(result)
			var origins [][]int
			for _, r := range rows {
				origin := recording.Origin(r.in, r.indices...)
				if origin.Complete() == (u.want == unstated) || strings.Contains(origin.String(), "incomplete") == origin.Complete() {
					t.Fatalf("Complete is %v:\n%v", origin.Complete(), origin)
				}
				origins = append(origins, origin.Rows(x))
			}
			if u.want != unstated {
				checkOrigins(t, u, rows, origins)
				checkFates(t, recording, x, rows, origins)
			} else if recording.Fate(x, 1).Complete() {
				t.Error("the fate of a row claims to be complete")
			}
		})
	}
}

func checkOrigins(t *testing.T, u use, rows []row, origins [][]int) {
	t.Helper()
	changedBy := make([][]int, len(rows))
	for nudge := range 6 {
		for i, r := range rowsOf(u.run(sequences(nudge))) {
			if !reflect.DeepEqual(r.in.At(r.indices...).Nested(), rows[i].in.At(rows[i].indices...).Nested()) {
				if changedBy[i] = append(changedBy[i], nudge); !slices.Contains(origins[i], nudge) {
					t.Errorf("row %d changes with row %d of x, but its origin is %v", i, nudge, origins[i])
				}
			}
		}
	}
	want := "[" + u.want + "]"
	if u.want == "" || u.want == nowhere {
		want = fmt.Sprint(changedBy)
	}
	if got := fmt.Sprint(origins); got != want || (u.want == nowhere) == strings.ContainsAny(got, "012345") {
		t.Errorf("origins %s, want %s", got, want)
	}
}

// checkFates checks that following rows on gives what following them back does.
func checkFates(t *testing.T, recording *visual.Recording, x tensor, rows []row, origins [][]int) {
	t.Helper()
	for from := range 6 {
		fate := recording.Fate(x.Values(), from)
		for i, r := range rows {
			reached := slices.Contains(fate.Rows(r.in), append(r.indices, 0)[0])
			if reached != slices.Contains(origins[i], from) || !fate.Complete() {
				t.Errorf("row %d of the result comes from %v, but of row %d:\n%v", i, origins[i], from, fate)
			}
		}
	}
}
