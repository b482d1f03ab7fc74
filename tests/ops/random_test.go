package ops_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

type random struct{ *rand.Rand }

// forSeeds runs a property on a fixed series of random inputs.
func forSeeds(t *testing.T, n int, property func(t *testing.T, r random)) {
	for seed := range uint64(n) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { property(t, random{rand.New(rand.NewPCG(seed, 7))}) })
	}
}

func each[V any](n int, draw func() V) []V {
	values := make([]V, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}

func (r random) ints(n, below int) []int { return each(n, func() int { return r.IntN(below) }) }
func (r random) mask(n int) []bool       { return each(n, func() bool { return r.IntN(2) == 0 }) }

// indices draws some positions among n items, with repeats.
func (r random) indices(n int) []int { return r.ints(r.IntN(2*n+1), max(n, 1)) }

func (r random) floats(shape ...int) T {
	n := 1
	for _, axis := range shape {
		n *= axis
	}
	return ragged.Dense(each(n, r.NormFloat64), shape...)
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// sequences draws n sequences, each shorter than below, of what rows makes.
func (r random) sequences(n, below int, rows func(n int) T) T {
	lengths := r.ints(n, below)
	return ragged.FromLengths(rows(sum(lengths)), lengths)
}

// tensor draws n items of any type: every dtype, with axes, levels, records and nulls up to a depth.
func (r random) tensor(n, depth int) T {
	inner := func(n int) T { return r.tensor(n, depth-1) }
	switch choice := r.IntN(7); {
	case choice == 0:
		return ragged.Of(each(n, func() string { return strings.Repeat("é<", r.IntN(4)) }))
	case choice == 1 || depth == 0:
		dtype := ragged.Bool + ragged.DType(r.IntN(int(ragged.Float64-ragged.Bool)+1))
		return ops.Cast(ragged.Of(r.ints(n, 100)), dtype)
	case choice == 2:
		size := r.IntN(4)
		return ragged.Dense(ragged.Record("v", inner(n*size)), n, size).Field("v")
	case choice == 3:
		return ragged.Record("a", inner(n), "b", inner(n))
	case choice == 4: // the last of no records is null
		return ops.Last(r.sequences(n, 2, func(n int) T { return ragged.Record("v", inner(n)) })).Field("v")
	}
	return r.sequences(n, 4, inner)
}

func (r random) anyTensor() T { return r.tensor(r.IntN(8), 4) }

// anySequences draws one level over rows of any type.
func (r random) anySequences() T {
	return r.sequences(r.IntN(8), 5, func(n int) T {
		rows := r.tensor(n, 3)
		if rows.Levels() > 0 {
			return ragged.Record("v", rows)
		}
		return rows
	})
}
