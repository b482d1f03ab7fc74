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

// compareKeys is cmp.Compare, but with NaN last.
func compareKeys[K cmp.Ordered](a, b K) int {
	if ordered := a < b || a >= b; !ordered {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// runsOf cuts keys wherever they change.
func runsOf[K cmp.Ordered](keys []K) [][]K {
	runs := [][]K{}
	for i, key := range keys {
		if i == 0 || compareKeys(key, keys[i-1]) != 0 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], key)
	}
	return runs
}

func groupsOf[K cmp.Ordered](keys []K) [][]K {
	return runsOf(slices.SortedStableFunc(slices.Values(keys), compareKeys))
}

func firsts[K any](runs [][]K) []K { return mapped(runs, func(run []K) K { return run[0] }) }

func sizes[K any](runs [][]K) []int { return mapped(runs, func(run []K) int { return len(run) }) }

// requireValues compares as printed by Go, which tells -0 from 0.
func requireValues(t *testing.T, name string, got T, want any) {
	t.Helper()
	requireRules(t, got)
	if g, w := fmt.Sprint(got.Nested()), fmt.Sprint(want); g != w {
		t.Fatalf("%s gives %.500s, want %.500s", name, g, w)
	}
}

func checkKeys[K cmp.Ordered](t *testing.T, sequences [][]K) {
	x, all := ragged.Of(sequences), slices.Concat(sequences...)
	each := func(model func(keys []K) any) []any { return mapped(sequences, model) }
	requireValues(t, "Sort", ops.Sort(x, 0, ops.Ascending), each(func(keys []K) any { return slices.Concat(groupsOf(keys)...) }))
	requireValues(t, "ArgSort", ops.ArgSort(x, 0, ops.Descending), each(func(keys []K) any {
		positions := make([]int, len(keys))
		for i := range positions {
			positions[i] = i
		}
		return slices.SortedStableFunc(slices.Values(positions), func(i, j int) int { return compareKeys(keys[j], keys[i]) })
	}))
	requireValues(t, "Unique", ops.Unique(x, 0), each(func(keys []K) any { return firsts(groupsOf(keys)) }))
	requireValues(t, "RunLengths", ops.RunLengths(x, 0), each(func(keys []K) any { return sizes(runsOf(keys)) }))
	requireValues(t, "GroupBy", ops.GroupBy(x, x), each(func(keys []K) any { return groupsOf(keys) }))

	groups := groupsOf(all)
	requireValues(t, "Unique of all", ops.Unique(x.Values(), ops.Whole), firsts(groups))
	requireValues(t, "GroupBy of all", ops.GroupBy(x.Values(), x.Values()), groups)
	slices.SortStableFunc(groups, func(a, b []K) int { return len(b) - len(a) })
	words, counts := ops.Vocabulary(x)
	requireValues(t, "Vocabulary", words, firsts(groups))
	requireValues(t, "Vocabulary's counts", counts, sizes(groups))

	known := all[:min(len(all)/2, 30)]
	requireValues(t, "IndexOf", ops.FillNull(ops.IndexOf(ragged.Of(known), x.Values()), -1), mapped(all, func(key K) int {
		return slices.IndexFunc(known, func(k K) bool { return compareKeys(k, key) == 0 })
	}))
	for _, key := range known[:min(len(known), 1)] {
		requireValues(t, "NotEqual", ops.NotEqual(x.Values(), key), mapped(all, func(k K) bool { return k != key }))
		requireValues(t, "Greater", ops.Greater(key, x.Values()), mapped(all, func(k K) bool { return key > k }))
		requireValues(t, "LessEqual", ops.LessEqual(x.Values(), key), mapped(all, func(k K) bool { return k <= key }))
	}
}

// drawSequences has the lengths of a few shapes: none, all empty, short, and one long among mostly empty ones.
func drawSequences[K any](shape int, key func() K) [][]K {
	lengths := [][]int{{}, {0, 0}, {3, 0, 9, 1, 17, 2}, {0, 0, 1, 0, 300, 0, 2, 0}}[shape]
	return mapped(lengths, func(n int) []K { return mapped(make([]int, n), func(int) K { return key() }) })
}

func TestKeysFollowTheModel(t *testing.T) {
	for seed, c := range []struct{ shape, distinct int }{{0, 1}, {1, 1}, {2, 4}, {3, 20}, {3, 1 << 40}} {
		r := rand.New(rand.NewPCG(uint64(seed), 5))
		special := []float64{math.NaN(), math.Inf(-1), 0, math.Copysign(0, -1)}
		float := func() float64 {
			if r.IntN(5) == 0 {
				return special[r.IntN(len(special))]
			}
			return float64(r.IntN(c.distinct)-2) / 4
		}
		checkKeys(t, drawSequences(c.shape, float))
		checkKeys(t, drawSequences(c.shape, func() float32 { return float32(float()) }))
		checkKeys(t, drawSequences(c.shape, func() int64 { return 3 * r.Int64N(int64(c.distinct)) }))
		checkKeys(t, drawSequences(c.shape, func() string {
			k := r.IntN(c.distinct)
			return strings.Repeat("é", k%4*4) + fmt.Sprint(k/4)
		}))
	}
}

// choices lists every way to take one entry of each list, the last varying fastest. Rising positions make those combinations.
func choices(rising bool, from int, lists ...[]int64) [][]int64 {
	if len(lists) == 0 {
		return [][]int64{{}}
	}
	var all [][]int64
	for i := from; i < len(lists[0]); i++ {
		next := 0
		if rising {
			next = i + 1
		}
		for _, rest := range choices(rising, next, lists[1:]...) {
			all = append(all, append([]int64{lists[0][i]}, rest...))
		}
	}
	return all
}

func TestTuplesFollowTheModel(t *testing.T) {
	r, names := rand.New(rand.NewPCG(6, 7)), []string{"a", "b", "c"}
	inputs := mapped(names, func(string) [][]int64 {
		return mapped(make([]int, 12), func(int) []int64 { return mapped(make([]int, r.IntN(5)), func(int) int64 { return r.Int64N(100) }) })
	})
	// Single values and records are moved in different ways.
	for _, inRecords := range []bool{false, true} {
		tensorOf, valuesOf := func(k int) T { return ragged.Of(inputs[k]) }, func(member T) T { return member }
		if inRecords {
			tensorOf, valuesOf = func(k int) T { return ops.Zip("v", ragged.Of(inputs[k])) }, func(member T) T { return member.Field("v") }
		}
		var arguments []any
		for last, name := range names {
			arguments = append(arguments, name, tensorOf(last))
			for rising, got := range map[bool]T{true: ops.Combinations(tensorOf(0), 0, names[:last+1]...), false: ops.Cartesian(0, arguments...)} {
				want := make([][][]int64, len(inputs[0]))
				for s := range want {
					lists := mapped(inputs[:last+1], func(input [][]int64) []int64 { return input[s] })
					if rising {
						lists = slices.Repeat(lists[:1], last+1)
					}
					want[s] = choices(rising, 0, lists...)
				}
				for k, member := range names[:last+1] {
					requireValues(t, member, valuesOf(got.Field(member)), mapped(want, func(tuples [][]int64) []int64 {
						return mapped(tuples, func(tuple []int64) int64 { return tuple[k] })
					}))
				}
			}
		}
	}
}
