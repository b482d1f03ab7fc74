package library_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// The ops here avoid the obvious way, so each is compared with it.

func TestBeamStepIsAStableSortOfAllCandidates(t *testing.T) {
	type hypothesis struct {
		Token  int
		Score  float64
		Parent int
	}
	for seed, size := range []int{1, 7, 300, 5000} {
		for _, end := range []int{0, -1} {
			const width = 3
			tokens := ops.RandomInts(seed, 3, 6, ops.Var(0, 4))
			scores := ops.Cast(ops.Neg(tokens), ragged.Float64)
			logProbs := ops.Cast(ops.RandomInts(seed+1, 1+size/2, tokens.Values().Len(), size), ragged.Float64) // with many ties

			want, offsets, last, steps := make([][]hypothesis, tokens.Len()), tokens.Offsets(0), tokens.Data().([]int64), logProbs.Data().([]float64)
			for s := range want {
				for h := offsets[s]; h < offsets[s+1]; h++ {
					if int(last[h]) == end {
						want[s] = append(want[s], hypothesis{end, -float64(last[h]), h - offsets[s]})
						continue
					}
					for token, step := range steps[h*size:][:size] {
						want[s] = append(want[s], hypothesis{token, step - float64(last[h]), h - offsets[s]})
					}
				}
				slices.SortStableFunc(want[s], func(a, b hypothesis) int { return cmp.Compare(b.Score, a.Score) })
				want[s] = want[s][:min(len(want[s]), width)]
			}
			got := ops.BeamStep(ops.Zip("token", tokens, "score", scores), ops.WithValues(tokens, logProbs), width, end)
			got = ops.Zip("Token", got.Field("token"), "Score", got.Field("score"), "Parent", got.Field("parent"))
			if diff := ragged.Diff(got, ragged.Of(want)); diff != "" {
				t.Errorf("%d tokens, end %d: %s", size, end, diff)
			}
		}
	}
}

func TestBeamStepOrdersSpecialValuesAsSortDoes(t *testing.T) {
	const width = 4
	for seed, dtype := range []ragged.DType{ragged.Float16, ragged.BFloat16, ragged.Float32, ragged.Float64} {
		for _, size := range []int{3, 130, 9000} {
			// The logarithms are NaN about once a source, and the scores often -Inf.
			scores := ops.Cast(ops.Log(ops.Cast(ops.RandomInts(seed, 3, 8, ops.Var(0, 3)), ragged.Float32)), dtype)
			draws := ops.Cast(ops.RandomInts(seed+1, 2*size, scores.Values().Len(), size), ragged.Float32)
			logProbs := ops.WithValues(scores, ops.Cast(ops.Log(ops.Sub(draws, 1)), dtype))
			sums := ops.Add(logProbs, ops.Reshape(scores, 1))
			candidates := ragged.FromLengths(sums.Data(), ops.Mul(ops.Count(scores, 0), size))
			got := ops.BeamStep(ops.Zip("token", 1, "score", scores), logProbs, width, 0)
			want := ops.Slice(ops.ArgSort(candidates, 0, ops.Descending), 0, 0, width)
			if diff := ragged.Diff(ops.Add(ops.Mul(got.Field("parent"), size), got.Field("token")), want); diff != "" {
				t.Errorf("%d tokens in %v: %s", size, dtype, diff)
			}
		}
	}
}

func TestBeamStepRanksTheSumOfOppositeInfinitiesFirst(t *testing.T) {
	logProbs := make([]float64, 500)
	logProbs[400] = math.Inf(-1)
	beams := ops.Zip("token", 1, "score", ragged.Of([][]float64{{math.Inf(1)}}))
	got := ops.BeamStep(beams, ragged.FromLengths(ragged.Dense(logProbs, 1, 500), []int{1}), 2, -1)
	if tokens := got.Field("token").Data().([]int64); !slices.Equal(tokens, []int64{400, 0}) {
		t.Errorf("got %v; want the NaN of token 400, and then token 0", got)
	}
}

func TestOneItemOfAListAddKeepsLittleAlive(t *testing.T) {
	list := ops.ListFromTensor(ops.Zeros(ragged.Float32, 1024, 8<<10).To("cpu"))
	item := (*array.Array)(ops.ListGet(ops.ListAdd(list, list), 1000))
	if _, offset := item.Data().Memory(); offset > 4<<20 {
		t.Errorf("an item of 32 kB lies %d bytes into its block", offset)
	}
}

func TestWindowsAtEveryDistance(t *testing.T) {
	sequences := [][]int64{{1, 2, 3, 4, 5}, {}, {6}, {7, 8}, {}}
	for _, start := range []int{math.MinInt / 2, -9, -5, -3, -1, 0, 1, 2, 4, 5, 9, math.MaxInt / 2} {
		for _, size := range []int{1, 2, 3, 7} {
			var want []int64
			for _, sequence := range sequences {
				for k := range len(sequence) * size {
					if at := k/size + start + k%size; at >= 0 && at < len(sequence) {
						want = append(want, sequence[at])
					} else {
						want = append(want, -1)
					}
				}
			}
			if got := ops.Windows(ragged.Of(sequences), 0, start, size, -1).Data().([]int64); !slices.Equal(got, want) {
				t.Errorf("start %d, size %d: got %v, want %v", start, size, got, want)
			}
		}
	}
}

func TestRandomValuesAreUnrelated(t *testing.T) {
	const n = 200_000
	mean := func(x T) float64 { return ops.Mean(x, ops.Whole).Nested().(float64) }
	a, b := ops.Normal(1, ragged.Float64, n), ops.Normal(2, ragged.Float64, n)
	u := ops.Mul(ops.Sub(ops.Uniform(1, ragged.Float64, n), 0.5), math.Sqrt(12))
	lagged := func(x T, lag int) T {
		return ops.Mul(ops.Slice(x, ops.Whole, lag, nil), ops.Slice(x, ops.Whole, 0, -lag))
	}
	for name, x := range map[string]T{
		"mean": a, "variance": ops.Sub(ops.Mul(a, a), 1), "uniform mean": u, "uniform variance": ops.Sub(ops.Mul(u, u), 1),
		"next seed": ops.Mul(a, b), "next value": lagged(u, 1), "next block": lagged(u, 1<<14),
	} {
		if m := mean(x); math.Abs(m) > 6/math.Sqrt(n) {
			t.Errorf("%s is off by %v", name, m)
		}
	}
}

// Runs this long pass their cotangent back as runs. Taking the same rows by their indices must agree.
func TestGradientsOfLongRuns(t *testing.T) {
	for _, row := range [][]any{{}, {3}} {
		x := ops.Normal(1, ragged.Float64, append([]any{400, ops.Var(0, 60)}, row...)...)
		order := ops.ArgSort(ops.Uniform(2, ragged.Float32, x.Len()), ops.Whole, ops.Ascending)
		for name, move := range map[string]func(T) T{
			"permutation": func(x T) T { return ops.Gather(x, order) },
			"most":        func(x T) T { return ops.Gather(x, ops.Slice(order, ops.Whole, 50, nil)) },
			"repeats":     func(x T) T { return ops.Gather(x, ops.Div(order, 2)) },
			"slices":      func(x T) T { return ops.Slice(x, 0, 2, -3) },
			"far apart": func(x T) T {
				lengths := ops.PadTo(ops.Chunk(ops.Count(x, 0), ops.Whole, 1), 10, 0).Data()
				return ops.Gather(ragged.FromLengths(x.Values(), lengths), ops.Mul(order, 10))
			},
			"two levels":  func(x T) T { return ops.Stride(ops.Chunk(x, ops.Whole, 7), ops.Whole, -1) },
			"two sources": func(x T) T { return ops.ConcatSequences(x, x) },
		} {
			cotangent := ops.Sin(move(x))
			indices := move(ops.WithValues(x, ops.Range(0, x.Values().Len(), 1))).Values()
			want := ops.WithValues(x, ops.ScatterAdd(ops.ZerosLike(x.Values()), indices, cotangent.Values()))
			if diff := ragged.Diff(ops.VJP(move, x, cotangent), want); diff != "" {
				t.Errorf("%s of rows %v: %s", name, row, diff)
			}
		}
	}
}

func TestStepsOfMostlyEmptySequences(t *testing.T) {
	for seed, odds := range []int{6, 40, 2000, 1 << 40} {
		lengths := ops.Maximum(ops.Sub(ops.RandomInts(seed, odds, 500), odds-6), 0)
		x := ragged.FromLengths(ops.RandomInts(seed, 100, int(ops.Total(lengths).Nested().(int64))), lengths)
		table, start := ops.Rank(x, 0), ops.Range(0, x.Len(), 1)
		states, final := ops.Scan(x, 0, start, func(state, input *ragged.Tensor) *ragged.Tensor { return ops.Add(state, input) })
		for name, pair := range map[string][2]*ragged.Tensor{
			"Rank":      {ragged.Of(table.Indices()), ops.ArgSort(lengths, ops.Whole, ops.Descending)},
			"FromSteps": {ops.FromSteps(ops.ToSteps(x, table), table), x},
			"Unpack":    {ops.Unpack(ops.Pack(x)), x},
			"states":    {states, ops.Add(ops.CumSum(x, 0), start)},
			"final":     {final, ops.Add(ops.Sum(x, 0), start)},
		} {
			if diff := ragged.Diff(pair[0], pair[1]); diff != "" {
				t.Errorf("odds of %d, %s: %s", odds, name, diff)
			}
		}
	}
}

func TestListAddAddsItemsOfEveryKind(t *testing.T) {
	kinds := []*ragged.Tensor{
		ragged.Of(int64(3)), ragged.Of([]int64{}), ops.RandomInts(1, 9, 3, 2), ops.RandomInts(2, 9, 500), ops.RandomInts(3, 9, 5000),
		ragged.Of([][]int64{{1}, {}}), ragged.Of([]any{int64(1), nil}), nil,
	}
	for _, n := range []int{1, 8, 2048, 3000} {
		a := ops.ListResize(ragged.NewList(ragged.Int64, nil), n)
		b := a
		for i := range n {
			if item := kinds[i%len(kinds)]; item != nil {
				a, b = ops.ListSet(a, i, item), ops.ListSet(b, i, ops.Add(item, i))
			}
		}
		sums := ops.ListAdd(a, b)
		for i := range n {
			if (sums.At(i) == nil) != (a.At(i) == nil) || a.At(i) != nil && !ragged.Equal(sums.At(i), ops.Add(a.At(i), b.At(i))) {
				t.Fatalf("item %d of %d is %v, from %v and %v", i, n, sums.At(i), a.At(i), b.At(i))
			}
		}
	}
}
