package library_test

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func TestMismatchesNameTheFirstPath(t *testing.T) {
	// The difference inside item 0 comes before that of item 1, though it is deeper.
	a, b := ragged.Of([][][]int{{{1}, {2, 3}}, {{4}}}), ragged.Of([][][]int{{{1}, {2}}, {}})
	records := func(x T) T { return ragged.Record("n", []int{1, 2}, "x", x) }
	for phrase, call := range map[string]func(){
		"Add: the structures differ: a[0][1] has length 2, but b[0][1] has length 1": func() { ops.Add(a, b) },
		"a[0].x[1] has length 2, but b[0].x[1] has length 1":                         func() { ops.Mul(records(a), records(b)) },
		"a.x[1] has length 2, but b.x[1] has length 1":                               func() { ops.Mul(records(a).At(0), records(b).At(0)) },
		"a.w[0][1] has length 2, but b.w[0][1] has length 1":                         func() { ops.Sub(ragged.Bundle("w", a), ragged.Bundle("w", b)) },
		"a[1] has length 1, but b[1] has length 0":                                   func() { ops.Add(a, ops.Sum(b, -1)) },
		"x[0][1] has length 2, but mask[0][1] has length 1":                          func() { ops.Filter(a, ops.Less(b, 2)) },
		"x[0][1] has length 2, but keys[0][1] has length 1":                          func() { ops.GroupBy(a, b) },
		"x[1] has length 1, but indices[1] has length 0":                             func() { ops.GatherWithin(a, 1, ops.ZerosLike(b)) },
		"p[0][1] has length 2, but q[0][1] has length 1":                             func() { ops.Zip("p", a, "q", b) },
		"xs[0][1] has length 1, but xs[1][1] has length 0":                           func() { ops.ConcatSequences(a, b) },
		"mask[0][1] has length 1, but yes[0][1] has length 2":                        func() { ops.Where(ops.Less(b, 2), a, 0) },
		"lengths[0] sums to 3, but x[0] has length 2":                                func() { ops.Unflatten(a, [][]int{{1, 2}, {0}}) },
		"mask[0] has 1 true, but yes[0] has length 2":                                func() { ops.Merge([][]bool{{true, false}, {true}}, a, a) },
		"ids puts 2 in parts[1], which has length 1":                                 func() { ops.Stitch([]int{0, 0, 1, 1}, a) },
		"the result of f[0][1] has length 2, but the cotangent[0][1] has length 1": func() {
			ops.VJP(ops.Neg, ops.Cast(a, ragged.Float32), ops.Cast(b, ragged.Float32))
		},
	} {
		requireRefusal(t, call, phrase)
	}
}

func TestMisuseIsNamed(t *testing.T) {
	x, flat := ragged.Of([][]float32{{1, 2}, {}, {3}}), ragged.Of([]int{1, 2, 3})
	matrix, list := ops.Zeros(ragged.Float32, 2, 3), ops.ListFromTensor(flat)
	packed := ops.Pack(x)
	for phrase, call := range map[string]func(){
		"pass the level ops.Whole":                               func() { ops.Sort(flat, 0, ops.Ascending) },
		"whose rows have no columns":                             func() { ops.Sum(x, ops.Columns) },
		"there is no level -2":                                   func() { ops.Count(x, -2) },
		"indices[1][0] is 3, but x has 3 items":                  func() { ops.Gather(x, [][]int{{0}, {3}}) },
		"indices[2][1] is -1, but x[2] has 1 item":               func() { ops.GatherWithin(x, 0, [][]int{{1}, {}, {0, -1}}) },
		"indices holds nulls; replace them with ops.FillNull":    func() { ops.GatherWithin(x, 0, ops.ArgMax(x, 0)) },
		"Sort: x holds nulls":                                    func() { ops.Sort(ops.Last(x), ops.Whole, ops.Ascending) },
		"Where: mask holds nulls":                                func() { ops.Where(ops.Less(ops.Last(x), 1), 1, 0) },
		"MatMul: a holds nulls":                                  func() { ops.MatMul(ops.Last(x), ops.Transpose(matrix)) },
		"Div: b holds 0":                                         func() { ops.Div(flat, []int{1, 0, 1}) },
		"Mod: b holds 0":                                         func() { ops.Mod(1, ops.ZerosLike(flat)) },
		"a is 0.5, which int64 cannot hold exactly":              func() { ops.Sub(0.5, flat) },
		"a holds int64; want bools":                              func() { ops.And(flat, flat) },
		"no has int64, but yes has float32; nothing is promoted": func() { ops.Where([]bool{true, true, false}, ops.Sum(x, 0), flat) },
		"did you mean ops.Transpose(b)?":                         func() { ops.MatMul(matrix, matrix) },
		"times[1] is -1; want 0 or more":                         func() { ops.Repeat(flat, ops.Whole, []int{1, -1, 1}) },
		"ids[2] is 3, but with 3 parts":                          func() { ops.Partition(x, flat, 3) },
		"the bounds must rise":                                   func() { ops.Bucket(x, 0, 2, 2) },
		"mask is 3 × var × float32; want bools":                  func() { ops.Filter(x, x) },
		"only their numbers of columns may differ":               func() { ops.ConcatWithin(ops.Columns, matrix, ops.Cast(matrix, ragged.Int8)) },
		"Stride: step is 0":                                      func() { ops.Stride(x, 0, 0) },
		"Chunk: size is 0; want 1 or more":                       func() { ops.Chunk(x, 0, 0) },
		`the name "a" is given twice`:                            func() { ops.Combinations(x, 0, "a", "a") },
		"want names and values in turn":                          func() { ops.Zip(x, x) },
		"holds nothing like an item of words, string":            func() { ops.IndexOf([]string{"a"}, x) },
		"has 3 items at time step 0, but step was given 2":       func() { ops.Scan(x, 0, 0, func(_, _ T) T { return ops.Sum(x, 0) }) },
		"sorted_indices holds 1 more than once":                  func() { ops.Unpack(ops.WithField(packed, "sorted_indices", []int{1, 1, 0})) },
		"batch_sizes[1] is 2, but only 1":                        func() { ops.Unpack(ops.WithField(packed, "batch_sizes", []int{1, 2})) },
		`which has no field "score"`:                             func() { ops.BeamStep(ops.Zip("token", x), x, 1, 0) },
		"ListPop: the list has no items":                         func() { ops.ListPop(ops.ListResize(list, 0)) },
		"its maximum size is 3":                                  func() { ops.ListJoin(list.WithMaxSize(3), list) },
		"does not fit the list's element shape":                  func() { ops.ListSet(list, 0, flat) },
		"item 0 is unset":                                        func() { ops.ListGet(ragged.NewList(ragged.Int64, nil, nil), 0) },
		"or ops.Var(shortest, longest)":                          func() { ops.Normal(1, ragged.Float32, 3, -1) },
	} {
		requireRefusal(t, call, phrase)
	}
}

func TestResultsTooLargeAreRefusedAtOnce(t *testing.T) {
	x := ops.Range(0, []int{3, 3}, 1)
	for _, huge := range []int{1 << 45, 1 << 61} {
		for _, call := range []func(){
			func() { ops.Range(0, []int{huge, huge, huge, huge, huge, huge, huge, huge}, 1) },
			func() { ops.Repeat(x, 0, huge) },
			func() { ops.Tile(x, 0, huge) },
			func() { ops.Windows(x, 0, 0, huge, 0) },
			func() { ops.Partition(x, []int{0, 0}, huge) },
			func() { ops.Normal(1, ragged.Float32, 8, ops.Var(huge, huge)) },
			func() { ops.Zeros(ragged.Int8, huge, 8) },
		} {
			requireRefusal(t, call, "out of memory")
		}
	}
}

func TestMessagesPointToTheFix(t *testing.T) {
	x, w, _ := samples()
	nested, matrix := [][]float32{{1, 2}, {3, 4}}, ops.Zeros(ragged.Float32, 2, 2)
	ab, ba := ragged.Record("a", x, "b", w), ragged.Record("b", w, "a", x)
	for _, c := range []struct {
		phrase string
		call   func()
	}{
		{"use ops.Reshape(b, 1)", func() { ops.Div(ops.Sum(w, 0), ops.Cast(ops.Count(w, 0), ragged.Float32)) }},
		{"the level is ops.Whole", func() { ops.Flatten(x, ops.Whole) }},
		{"the level is ops.Columns", func() { ops.LastInstance(w, ops.LastOptions{Level: ops.Columns}) }},
		{"mask is nil", func() { ops.Filter(x, nil) }},
		{"indices is nil", func() { ops.Scatter(x, nil, x) }},
		{"indices[1] is 9223372036854775808", func() { ops.ListGather(ops.ListFromTensor(x), []uint64{0, 1 << 63}) }},
		{"their fields come in different orders", func() { ops.Concat(ab, ba) }},
		{"their fields come in different orders", func() { ops.Add(ab, ba) }},
		{"ragged.Dense", func() { ops.MatMul(matrix, nested) }},
		{"ragged.Dense", func() { ops.MatMul(nested, matrix) }},
		{"ragged.Dense", func() { ops.Transpose(ragged.Of(nested)) }},
		{"ragged.Dense", func() { ops.Concat(matrix, ragged.Of(nested)) }},
		{"Nested: out of memory", func() { ragged.Dense([]float32{}, 1<<50, 0).Nested() }},
	} {
		requireRefusal(t, c.call, c.phrase)
	}
}
