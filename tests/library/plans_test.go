package library_test

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// These ops choose their plan by their input, so each plan is compared with another.

func entriesOfEveryKind(x T) []T {
	rows := ops.WithValues(x, ops.Uniform(2, ragged.Float64, x.Values().Len(), 3))
	return []T{x, ops.Less(x, 0.5), rows, ops.Zip("a", x, "b", ops.Less(x, 0.5)), ops.Where(ops.Less(x, 0.2), nil, x)}
}

func TestOneCountRepeatsAsOneForEachEntry(t *testing.T) {
	x := ops.Uniform(1, ragged.Float32, 40, ops.Var(0, 9))
	for k, entries := range entriesOfEveryKind(x) {
		for _, times := range []int{0, 1, 3, 16, 17} {
			counts := ops.Add(ops.ZerosLike(ops.Positions(x, 0)), times)
			if diff := ragged.Diff(ops.Repeat(entries, 0, times), ops.Repeat(entries, 0, counts)); diff != "" {
				t.Errorf("kind %d, %d times: %s", k, times, diff)
			}
		}
	}
}

func TestJoiningSparseSequencesFlattensTheirStack(t *testing.T) {
	sparse := func(seed int) T {
		lengths := ops.Maximum(ops.Sub(ops.RandomInts(seed, 40, 300), 35), 0)
		return ragged.FromLengths(ops.Uniform(seed, ragged.Float32, int(ops.Total(lengths).Nested().(int64))), lengths)
	}
	others := entriesOfEveryKind(sparse(2))
	for k, a := range entriesOfEveryKind(sparse(1)) {
		if diff := ragged.Diff(ops.ConcatWithin(0, a, others[k], a), ops.Flatten(ops.Stack(0, a, others[k], a), 1)); diff != "" {
			t.Errorf("kind %d: %s", k, diff)
		}
	}
}

func TestWindowsAmongNullsAreTheSameInARecord(t *testing.T) {
	x := ops.Uniform(1, ragged.Float32, 40, ops.Var(0, 9))
	for _, start := range []int{-7, -1, 0, 2} {
		if diff := ragged.Diff(ops.Windows(x, 0, start, 3, nil), ops.Windows(ops.Zip("a", x), 0, start, 3, nil).Field("a")); diff != "" {
			t.Errorf("start %d: %s", start, diff)
		}
	}
}
