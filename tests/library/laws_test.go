package library_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// forLevels checks a law at each level of three, on records, with empty sequences and with no items.
func forLevels(t *testing.T, law func(t *testing.T, x T, level int)) {
	for seed, items := range []int{0, 1, 6, 9} {
		shape := []any{items, ops.Var(0, 3), ops.Var(0, 3), ops.Var(0, 4)}
		words := ops.Gather(ragged.Of([]string{"", "a", "bc"}), ops.RandomInts(seed, 3, shape...))
		x := ops.Zip("word", words, "v", ops.Normal(seed, ragged.Float64, append(shape, 2)...))
		for level := range 3 {
			t.Run(fmt.Sprintf("items=%d/level=%d", items, level), func(t *testing.T) { law(t, x, level) })
		}
	}
}

// scrambled returns a number below n for each entry of a level's sequences.
func scrambled(x T, level, n int) T {
	return ops.Mod(ops.Mul(ops.Add(ops.Positions(x, level), ops.SequenceIDs(x, level)), 7), n)
}

func TestOpsUndoOneAnother(t *testing.T) {
	forLevels(t, func(t *testing.T, x T, level int) {
		ids := scrambled(x, level, 3)
		mask := ops.Equal(ids, 1)
		yes, no := ops.Split(x, mask)
		table := ops.Rank(x, level)
		order := ops.ArgSort(x, level, ops.Descending)
		for name, same := range map[string]T{
			"Merge":         ops.Merge(mask, yes, no),
			"Stitch":        ops.Stitch(ids, ops.Partition(x, ids, 4)),
			"Unflatten":     ops.Unflatten(ops.Flatten(x, level), ops.Count(x, level)),
			"Flatten":       ops.Flatten(ops.Chunk(x, level, 2), level+1),
			"RunLengths":    ops.Flatten(ops.Unflatten(x, ops.RunLengths(x, level)), level+1),
			"FromSteps":     ops.FromSteps(ops.ToSteps(x, table), table),
			"Unpack":        ops.Unpack(ops.Pack(x)),
			"ConcatWithin":  ops.ConcatWithin(level, ops.Slice(x, level, nil, -1), ops.Slice(x, level, -1, nil)),
			"Stride":        ops.Stride(ops.Repeat(x, level, 3), level, 3),
			"Slice":         ops.Slice(ops.Tile(x, level, 2), level, ops.Count(x, level), nil),
			"ScatterWithin": ops.ScatterWithin(x, level, order, ops.Sort(x, level, ops.Descending)),
			"Where":         ops.Where(mask, x, ops.Where(mask, nil, x)),
			"Windows":       ops.GatherWithin(ops.Windows(x, -1, -1, 3, nil), ops.Columns, 1),
		} {
			requireRules(t, same)
			if diff := ragged.Diff(same, x); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
		requireEqual(t, ops.Flatten(ops.GroupBy(x, ids), level+1), ops.SortBy(x, ids, ops.Ascending))
	})
}

func TestOpsOnOuterLevelsReachTheRows(t *testing.T) {
	forLevels(t, func(t *testing.T, x T, level int) {
		v := x.Field("v")
		rows := v
		for rows.Levels() > level+1 {
			rows = ops.Flatten(rows, -1)
		}
		requireEqual(t, ops.CumSum(v, level).Values(), ops.CumSum(rows, -1).Values())
		requireEqual(t, ops.LogSoftmax(v, level).Values(), ops.LogSoftmax(rows, -1).Values())
		requireEqual(t, ops.Sub(v, ops.Max(v, level)).Values(), ops.Sub(rows, ops.Expand(ops.Max(rows, -1), rows)).Values())
		checkGradient(t, func(v T) T { return ops.LogSoftmax(ops.CumSum(ops.Sub(v, ops.Mean(v, level)), level), level) }, v)
	})
}

func TestScanningWithAddIsCumSum(t *testing.T) {
	forLevels(t, func(t *testing.T, x T, level int) {
		n := ops.Positions(x, -1)
		collapsed := func(n T, levels int) T {
			if n.Levels() > levels {
				return ops.Sum(n, levels)
			}
			return n
		}
		start := ops.Count(n, level)
		states, final := ops.Scan(n, level, ops.Zip("sum", start), func(state, input T) T {
			return ops.Zip("sum", ops.Add(state.Field("sum"), collapsed(input, 0)))
		})
		requireEqual(t, states.Field("sum"), ops.Add(ops.CumSum(collapsed(n, level+1), level), start))
		requireEqual(t, final.Field("sum"), ops.Add(ops.Sum(n, level), start))
	})
	matrix := ragged.Dense(ops.Range(0, 6, 1), 2, 3)
	for level, zero := range map[int]any{ops.Whole: [][3]int{{}}, ops.Columns: 0} {
		states, final := ops.Scan(matrix, level, zero, func(state, input T) T { return ops.Add(state, input) })
		requireEqual(t, states, ops.CumSum(matrix, level))
		requireEqual(t, final, ops.Sum(matrix, level))
	}
}

func TestBucketsHoldTheirLengths(t *testing.T) {
	forLevels(t, func(t *testing.T, x T, level int) {
		short := ops.Less(ops.Count(x, level), 2)
		yes, no := ops.Split(x, short)
		parent := level - 1
		if level == 0 {
			parent = ops.Whole
		}
		requireEqual(t, ops.Bucket(x, level, 2), ops.Stack(parent, yes, no))
	})
	waste, slots := ops.PaddingWaste(ragged.Of([][][]int{{{1}, {2, 3, 4}}, {}, {{}, {5}}}), 1)
	requirePrints(t, []int{waste, slots}, "[3 8]")
	requirePrints(t, fmt.Sprint(ops.PaddingWaste(ragged.Of([][]int{}), 0)), "0 0")
}

// TestTypesDoNotDependOnTheItems matters to a model that meets an empty batch.
func TestTypesDoNotDependOnTheItems(t *testing.T) {
	x := ops.Normal(1, ragged.Float32, 3, ops.Var(1, 3), 6)
	for i, f := range []func(T) T{
		func(x T) T { return ops.Slice(x, ops.Columns, 1, -1) },
		func(x T) T { return ops.Stride(x, ops.Columns, -4) },
		func(x T) T { return ops.Tile(ops.Repeat(x, ops.Columns, 2), ops.Columns, 3) },
		func(x T) T { return ops.ConcatWithin(ops.Columns, x, ops.Sort(x, ops.Columns, ops.Ascending)) },
		func(x T) T { return ops.MatMul(ops.Transpose(ops.Reshape(x, 2, -1)), ops.Zeros(ragged.Float32, 2, 5)) },
		func(x T) T { return ops.Mul(ops.Windows(x, 0, 0, 2, 0), ops.Sum(x, ops.Columns)) },
	} {
		full, empty := f(x), f(ops.Slice(x, ops.Whole, 0, 0))
		if full.Levels() != 1 || empty.Levels() != 1 || !slices.Equal(full.Shape()[1:], empty.Shape()[1:]) {
			t.Errorf("call %d gives the shape %v, but %v for no items", i, full.Shape(), empty.Shape())
		}
	}
}

func TestStringsOrderAsInGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func(int) string {
		word := []byte(strings.Repeat("p", []int{0, 0, 6, 7, 8, 300}[r.IntN(6)]))
		for range r.IntN(4) {
			word = append(word, "\x00p\xff"[r.IntN(3)])
		}
		return string(word)
	}
	a, b := mapped(make([]int, 600), draw), mapped(make([]int, 600), draw)
	sorted := slices.Sorted(slices.Values(a))
	requireEqual(t, ops.Sort(ragged.Of(a), ops.Whole, ops.Ascending), ragged.Of(sorted))
	requireEqual(t, ops.Unique(ragged.Of(a), ops.Whole), ragged.Of(slices.Compact(sorted)))
	requirePrints(t, ops.Equal([]string{"a", "b"}, [][2]string{{"a", "a"}, {"bb", "b"}}), "[[true false] [false true]]")
	less, same, found := ops.Less(a, b).Data().([]bool), ops.Equal(a, b).Data().([]bool), ops.FillNull(ops.IndexOf(a, b), -1).Data().([]int64)
	for i := range a {
		if less[i] != (a[i] < b[i]) || same[i] != (a[i] == b[i]) || int(found[i]) != slices.Index(a, b[i]) {
			t.Fatalf("for %q and %q: less is %t, equal %t, the index %d", a[i], b[i], less[i], same[i], found[i])
		}
	}
}

func TestRecordsOfSequencesOrderAsInGo(t *testing.T) {
	type entry struct {
		Flag bool
		Path []int64
		Last float32
	}
	r, extremes := rand.New(rand.NewPCG(3, 4)), []int64{math.MinInt64, -1, 0, math.MaxInt64}
	entries := mapped(make([]int, 400), func(int) entry {
		return entry{r.IntN(2) == 0, mapped(make([]int, r.IntN(4)), func(int) int64 { return extremes[r.IntN(4)] }), float32(r.IntN(3)) - 1}
	})
	x := ragged.Of(entries)
	slices.SortStableFunc(entries, func(a, b entry) int {
		return -cmp.Or(cmp.Compare(fmt.Sprint(a.Flag), fmt.Sprint(b.Flag)), slices.Compare(a.Path, b.Path), cmp.Compare(a.Last, b.Last))
	})
	requireEqual(t, ops.Sort(x, ops.Whole, ops.Descending), ragged.Of(entries))
}

func TestBroadcastingGoesByTypeNotSize(t *testing.T) {
	x := ragged.Of([][][2]int{{{0, 0}}, {{0, 0}, {0, 0}}})
	requirePrints(t, ops.Add(x, []int{1, 2}), "[[[1 2]] [[1 2] [1 2]]]")
	requirePrints(t, ops.Add(x, [][1]int{{1}, {2}}), "[[[1 1]] [[2 2] [2 2]]]")
	requirePrints(t, ops.Sub([]int{1, 2}, x), "[[[1 2]] [[1 2] [1 2]]]")
	requirePrints(t, ops.Where([]bool{true, false}, x, []int{1, 2}), "[[[0 0]] [[1 2] [1 2]]]")
	requirePrints(t, ops.Where(ops.Equal(x, []int{0, 1}), 1, 2.5), "[[[1 2.5]] [[1 2.5] [1 2.5]]]")
	requirePrints(t, ops.Where(ops.Equal(x, []int{0, 1}), x, []int{7, 8}), "[[[0 8]] [[0 8] [0 8]]]")
	requireRefusal(t, func() { ops.Add(ops.Gather(x, []int{0, 1, 1}), []int{1, 2, 3}) }, "b is 3 × int64, but a is 3 × var × 2 × int64")
}

func TestNullsTravel(t *testing.T) {
	x := ragged.Of([]any{[]any{4, nil}, nil, []any{}})
	requirePrints(t, ops.Div(8, x), "[[2 null] null []]")
	requirePrints(t, ops.Mod(7, ops.Last(ragged.Of([][][1]int{{{4}}, {}}))), "[[3] null]")
	requirePrints(t, ops.ConcatSequences(x, ops.Gather(x, []int{1, 1, 1})), "[[4 null] null []]")
	requirePrints(t, ops.Less(x, 5), "[[true null] null []]")
	requirePrints(t, ops.Count(x, 0), "[2 null 0]")
	requirePrints(t, ops.Stride(x, 0, -1), "[[null 4] null []]")
	requirePrints(t, ops.Filter(x, ops.IsNull(x, 0)), "[[null] null []]")
	requirePrints(t, ops.IndexOf([]int{0, 4}, x), "[[1 null] null []]")
	requirePrints(t, ops.Zip("x", x, "n", 1), "[[{x: 4, n: 1} {x: null, n: 1}] null []]")
}

func TestListsAreImmutable(t *testing.T) {
	one := ragged.Of(1)
	l := ragged.NewList(ragged.Int64, []int{}, one, nil)
	rest, _ := ops.ListPop(l)
	ops.ListPush(rest, one)
	ops.ListPush(ops.ListResize(l, 1), one)
	ops.ListSet(l, 1, one)
	ops.ListScatterInto(l, []int{1}, ragged.Of([]int{2}))
	requirePrints(t, l, "list[1 unset]")
	nested := ragged.ListOfLists(l)
	requirePrints(t, ops.ListJoin(ops.ListResize(nested, 2), nested), "list[list[1 unset] unset list[1 unset]]")
}

func TestRandomTensors(t *testing.T) {
	const n = 100_000 // more than one block
	moments := func(x T) (mean, variance float64) {
		x = ops.Cast(x, ragged.Float64)
		centred := ops.Sub(x, ops.Mean(x, ops.Whole))
		return number(ops.Mean(x, ops.Whole)), number(ops.Mean(ops.Mul(centred, centred), ops.Whole))
	}
	for name, c := range map[string]struct {
		x              T
		mean, variance float64
	}{
		"Uniform":    {ops.Uniform(1, ragged.Float32, n), 0.5, 1.0 / 12},
		"Normal":     {ops.Normal(1, ragged.Float64, n), 0, 1},
		"RandomInts": {ops.RandomInts(1, 3, n), 1, 2.0 / 3},
		"Var":        {ops.Count(ops.RandomInts(1, 1, n, ops.Var(1, 3)), 0), 2, 2.0 / 3},
	} {
		if mean, variance := moments(c.x); math.Abs(mean-c.mean) > 0.02 || math.Abs(variance-c.variance) > 0.02 {
			t.Errorf("%s has the mean %v and the variance %v, want %v and %v", name, mean, variance, c.mean, c.variance)
		}
	}
	requirePrints(t, ops.All(ops.Less(ops.Uniform(2, ragged.BFloat16, n), 1), ops.Whole), "true")
	requireEqual(t, ops.Normal(3, ragged.Float32, 4, ops.Var(0, 5)), ops.Normal(3, ragged.Float32, 4, ops.Var(0, 5)))
	if ragged.Equal(ops.Normal(3, ragged.Float32, 4), ops.Normal(4, ragged.Float32, 4)) {
		t.Error("two seeds gave one tensor")
	}
}
