package library_test

import (
	"errors"
	"image"
	"math"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// awkwardValues are what no function expects. Each string is harmless as a path in an empty folder, and names no GPU.
func awkwardValues() []any {
	type node struct {
		Next *node
		All  []node
	}
	ring, list, table, pointer := &node{}, []any{nil}, map[string]any{}, new(any)
	ring.Next, list[0], table["self"], *pointer = ring, list, table, pointer
	return []any{
		ring, list, table, pointer, node{}, struct{}{}, struct{ hidden, Shown int }{}, []struct{}{{}}, make(chan int), 1i, uintptr(1),
		(*int)(nil), []*int{nil, new(1)}, []any{nil}, []any{1, "a"}, [][]int{nil, {1}}, [0]int{}, [2][0]int{}, map[int]int{1: 1}, map[string]int{},
		T(nil), L(nil), new(ragged.Tensor), new(ragged.List), new(ops.RankTable), []T{nil}, ragged.Bundle(), ragged.Bundle("w", 1.5, "b", []float64{1, 2}),
		(*mat.Dense)(nil), &mat.Dense{}, mat.NewDense(1, 2, nil), (*mat.VecDense)(nil), time.Time{}, errors.New("a"),
		1 << 40, -1 << 40, uint64(math.MaxUint64), int8(-128), 'a', ',', rune(-1), ragged.DType(200), []int{1 << 40, 1 << 40}, []int{-1, math.MinInt},
		math.NaN(), math.Inf(1), -math.MaxFloat64, []float64{math.NaN(), math.Inf(-1)}, []float64{-math.MaxFloat64, math.MaxFloat64}, []float64{5e-324, 0},
		ragged.Of([]float64{math.NaN(), math.Inf(1), 0}), ragged.Of([]int{math.MinInt, math.MaxInt, 0}), ragged.Dense([]float32{}, 0, 1<<40),
		"", "\x00", "\xff", "<b>", "%s", "cpu", "cuda:-1", ".", "utf-16", "text/html", "application/json", strings.Repeat("long", 100), []string{"a", "a"},
		"x.csv", "x.json", "x.jsonl", "x.npy", "x.npz", "x.arrow", "x.parquet", "x.safetensors", "x.lod", "x.pb", "x.csv.gz", "x.html", "x.svg", "x.png",
		[]byte("{"), strings.NewReader("a"), (*strings.Reader)(nil), image.NewGray(image.Rect(0, 0, 1, 1)), &image.Gray{}, (*image.Gray)(nil), image.Black,
		display.HTML("a"), display.Medium{Rich: true}, display.Medium{Width: 1, Height: 1}, display.Medium{Color: true, Width: -1, Height: math.MaxInt},
		display.Medium{Width: math.MaxInt}, func() {}, func() { ops.Sum(ragged.Of([][]float64{{math.NaN()}, {}}), 0) }, func() { ops.Gather(nil, nil) }, ops.Sum,
	}
}

// plausibleValues are tensors of every form, and what goes with them.
func plausibleValues() []any {
	pool := []any{
		nil, 0, 0, 0, 1, 1, 2, 3, -1, -1, -2, ops.Whole, ops.Columns, math.MaxInt, math.MinInt, 0.5, true, "a", "b", "token",
		[]int{}, []int{1, 0, 2}, []any{}, []uint8{2}, []bool{true, false, true}, ops.Var(0, 2), ops.Ascending, ops.Descending,
		ragged.Float32, ragged.Float16, ragged.Bool, ragged.String, ragged.Variant,
		ops.Neg, func(T) T { return nil }, func(state, _ T) T { return state }, func(_, input T) T { return input },
		ops.LastOptions{}, ragged.NewList(ragged.Int64, nil), ragged.NewList(ragged.Int64, nil, nil, ragged.Of(1)), ragged.ListOfLists(nil),
	}
	ints := ragged.Of([][][]int{{{1, 0}, {}}, {}, {{0}}})
	beams := ops.Zip("token", ints, "score", 0.5, "parent", 0)
	bases := []T{
		ints, ops.Cast(ints, ragged.Float64), ops.Equal(ints, 0), ops.Gather(ragged.Of([]string{"", "a"}), ints), beams,
		ops.Gather(ops.Normal(1, ragged.Float64, 2, 3), ints), ops.Windows(ints, -1, 0, 2, nil), ops.Windows(beams, -1, 0, 1, 0),
		ops.Gather(ops.Zeros(ragged.Float32, 2, 0), ints), ops.Gather(ragged.Record("v", ops.Flatten(ints, 0)), ints),
		ops.Where([]bool{true, false, true}, ints, nil), ops.Where([]bool{true, false, true}, ops.Equal(ints, 0), nil),
		ops.Where([]bool{true, false, true}, beams, nil), ops.Where([]bool{false, true, true}, ops.Cast(ints, ragged.Float64), nil),
		ops.Windows(ops.Gather(ragged.Record("v", ops.Flatten(ints, 0)), ints), -1, 0, 2, nil),
	}
	for _, x := range bases {
		pool = append(pool, x, ops.Flatten(x, 1), x.Values(), ops.Last(x), ops.First(ops.Flatten(x, 1)), x.Values().At(0),
			ops.First(ops.Flatten(x, 1)).At(1), ops.Slice(x, ops.Whole, 0, 0), ops.Slice(x.Values(), ops.Whole, 0, 0), ops.Slice(x.Values(), ops.Whole, 0, 1))
	}
	return append(pool, ops.Pack(ints), ops.Rank(ints, 0), ops.Rank(ints, 1), ops.ListFromTensor(ints), ops.ListFromTensor(beams.Values()),
		ops.ListFromTensor(bases[10]), ops.ListFromTensor(ops.Last(ops.Flatten(bases[5], 0))), ops.Pack(bases[10]),
		[]T{beams, beams}, []L{ragged.NewList(ragged.Int64, nil)})
}
