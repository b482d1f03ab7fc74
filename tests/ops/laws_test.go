package ops_test

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tests/internal/rules"
)

func requireEqual(t *testing.T, got, want T) {
	t.Helper()
	if err := errors.Join(rules.Check(got), rules.Check(want)); err != nil {
		t.Fatal(err)
	}
	if diff := ragged.Diff(got, want); diff != "" {
		t.Fatalf("%s\n got %v\nwant %v", diff, got, want)
	}
}

// requireItems compares a tensor with a model in plain Go.
func requireItems(t *testing.T, got T, want []any) {
	t.Helper()
	if err := rules.Check(got); err != nil {
		t.Fatal(err)
	}
	if items := nested(got); len(items)+len(want) > 0 && !reflect.DeepEqual(items, want) {
		t.Fatalf("got %v, want %v", items, want)
	}
}

func nested(x T) []any { return x.Nested().([]any) }

func pick[V any](values []V, indices []int) []V {
	picked := make([]V, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

func TestGatherPicksItemsAndComposes(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r random) {
		x := r.anyTensor()
		first := r.indices(x.Len())
		second := r.indices(len(first))
		requireItems(t, ops.Gather(x, first), pick(nested(x), first))
		requireEqual(t, ops.Gather(ops.Gather(x, first), second), ops.Gather(x, pick(first, second)))
	})
}

func TestScatterReplacesItems(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		x := r.anyTensor()
		targets := r.indices(x.Len())
		updates, want := ops.Gather(x, r.ints(len(targets), max(x.Len(), 1))), nested(x)
		for i, update := range nested(updates) {
			want[targets[i]] = update
		}
		requireItems(t, ops.Scatter(x, targets, updates), want)
	})
}

func TestRestoreUndoesReorder(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		by := r.anySequences()
		x, table, lengths := r.tensor(by.Len(), 4), ops.Rank(by, 0), by.Lengths(0)
		order := r.Perm(by.Len())
		slices.SortFunc(order, func(i, j int) int { return cmp.Or(lengths[j]-lengths[i], i-j) })
		requireItems(t, ops.Reorder(x, table), pick(nested(x), order))
		requireEqual(t, ops.Restore(ops.Reorder(x, table), table), x)
	})
}

func TestMergeUndoesSplit(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		x := r.anyTensor()
		mask, same := r.mask(x.Len()), func(x T) T { return x }
		yes, no := ops.Split(x, mask)
		requireEqual(t, ops.Merge(mask, yes, no), x)
		requireEqual(t, ops.Cond(mask, x, same, same), x)
	})
}

func TestFromStepsUndoesToSteps(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		x := r.sequences(r.IntN(6), 5, func(n int) T { return r.tensor(n, 3) })
		table := ops.Rank(x, 0)
		requireEqual(t, ops.FromSteps(ops.ToSteps(x, table), table), x)
	})
}

func TestListsRoundTrip(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		x := r.sequences(r.IntN(6), 5, func(n int) T { return r.tensor(n, 3) })
		requireEqual(t, ops.ListConcat(ops.ListSplit(ops.Flatten(x, 0), x.Lengths(0))), x)
		requireEqual(t, ops.ListConcat(ops.ListFromTensor(x)), x)
		if items := r.anyTensor(); items.Levels() > 0 {
			requireEqual(t, ops.ListConcat(ops.ListFromTensor(items)), items)
		} else if items.Len() > 0 {
			requireEqual(t, ops.ListStack(ops.ListFromTensor(items)), items)
		}
		dense := r.floats(r.IntN(4), r.IntN(4), r.IntN(3))
		requireEqual(t, ops.ListStack(ops.ListFromTensor(dense)), dense)
		order := r.Perm(dense.Len())
		requireEqual(t, ops.ListGather(ops.ListScatter(dense, order, -1), order), dense)
	})
}

func TestOpsWithinSequencesMatchPlainGo(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		x := r.anySequences()
		var firsts, lasts, reversed, doubled, padded []any
		for _, item := range nested(x) {
			rows := item.([]any)
			backwards := slices.Clone(rows)
			slices.Reverse(backwards)
			reversed, doubled = append(reversed, backwards), append(doubled, append(slices.Clone(rows), backwards...))
			padded = append(padded, append(slices.Clone(rows), nil, nil)[:2])
			firsts, lasts = append(firsts, append(slices.Clone(rows), nil)[0]), append(lasts, append(slices.Clone(backwards), nil)[0])
		}
		requireItems(t, ops.First(x), firsts)
		requireItems(t, ops.Last(x), lasts)
		requireItems(t, ops.Reverse(x), reversed)
		requireItems(t, ops.ConcatSequences(x, ops.Reverse(x)), doubled)
		requireItems(t, ops.PadTo(x, 2, nil), padded)
		requireEqual(t, ops.Unpad(ops.Pad(x, nil), x.Lengths(0)), x)
	})
}

func TestConcatAppendsAndAtIndexes(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r random) {
		x := r.anyTensor()
		y := ops.Gather(x, r.indices(x.Len()))
		requireItems(t, ops.Concat(x, y, x), slices.Concat(nested(x), nested(y), nested(x)))
		for i, want := range nested(x) {
			if got := x.At(i).Nested(); !reflect.DeepEqual(got, want) {
				t.Fatalf("At(%d) is %v, want %v", i, got, want)
			}
		}
	})
}

// Large inputs cross the seams between threads and the sizes from which buffers are recycled and streamed.
func TestLawsHoldAtScale(t *testing.T) {
	forSeeds(t, 2, func(t *testing.T, r random) {
		x := r.sequences(60_000, 6, func(n int) T { return r.sequences(n, 9, func(n int) T { return r.floats(n, 2) }) })
		table, mask := ops.Rank(x, 0), r.mask(x.Len())
		yes, no := ops.Split(ops.Reorder(x, table), mask)
		requireEqual(t, ops.Restore(ops.Merge(mask, yes, no), table), x)
		requireEqual(t, ops.Sum(ops.Reorder(x, table), -1), ops.Reorder(ops.Sum(x, -1), table))
		requireEqual(t, ops.Unpad(ops.Pad(x, 7), x.Lengths(-1)), x)
	})
}
