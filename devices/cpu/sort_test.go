package cpu

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// longOffsets has at times one sequence that takes several rounds of partitioning.
func (t trial) longOffsets() []int {
	offsets := t.offsets()
	if t.IntN(4) == 0 {
		offsets = append(offsets[:t.IntN(len(offsets))+1], 0)
		offsets[len(offsets)-1] = offsets[len(offsets)-2] + t.IntN(2500)
	}
	return offsets
}

// keysOf returns numbers that are few or many, and near together, far apart, or far apart in clusters that
// differ only in their last bits.
func keysOf[T dtype.Number | int](t trial, n int) []T {
	clusters, spread, shift := []int{1, 3, 100, 1 << 30}[t.IntN(4)], []int{1, 3, 1000}[t.IntN(3)], t.IntN(64)
	keys := make([]T, n)
	for i := range keys {
		cluster, near := t.IntN(clusters)-clusters/2, t.IntN(spread)
		if keys[i] = T(cluster<<shift + near); isFloat[T]() {
			keys[i] = T(math.Ldexp(float64(cluster), shift) * (1 + float64(near)*0x1p-52))
		}
	}
	return keys
}

// compareKeys puts NaN last, where cmp puts it first.
func compareKeys[T dtype.Number](a, b T) int {
	if math.IsNaN(float64(a)) || math.IsNaN(float64(b)) {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// stableOrder is the model of every sort.
func stableOrder[K any](keys []K, offsets []int, descending bool, compare func(a, b K) int) []int {
	order := positions(len(keys))
	for s, start := range offsets[:len(offsets)-1] {
		slices.SortStableFunc(order[start:offsets[s+1]], func(i, j int) int {
			if descending {
				i, j = j, i
			}
			return compare(keys[i], keys[j])
		})
	}
	return order
}

func checkWords[W word](t trial) {
	words := keysOf[W](t, t.IntN([]int{20, 300, 1500}[t.IntN(3)]))
	for i := range words {
		if t.IntN(50) == 0 {
			words[i] = greatestWord[W]() + W(t.IntN(2))
		}
	}
	expect(t, slices.Sorted(slices.Values(words)), func(dst device.Buffer) {
		copy(view[W](dst), words)
		quicksort(view[W](dst), []int{0, 1, 30, 30}[t.IntN(4)])
	})
}

func TestQuicksort(t *testing.T) {
	onEveryPath(t, func(t trial) {
		checkWords[int32](t)
		checkWords[int](t)
	})
}

func TestSortIsStable(t *testing.T) {
	onEveryPath(t, func(t trial) {
		n := 3*t.size() + 1
		if grain(4) < 1000 && t.IntN(4) == 0 {
			n += 64 * grain(4) // enough to be squeezed
		}
		keys := keysOf[int](t, n)
		want := stableOrder(keys, []int{0, len(keys)}, false, cmp.Compare)
		expect(t, want, func(dst device.Buffer) { Device.Sort(dst, place(t, keys), slices.Min(keys), slices.Max(keys)) })
	})
}

// Billions of positions leave so little room for a key that it takes more than two rounds.
func TestSortWithWidePositions(t *testing.T) {
	onEveryPath(t, func(t trial) {
		keys := keysOf[int](t, t.size()+1)
		expect(t, stableOrder(keys, []int{0, len(keys)}, false, cmp.Compare), func(dst device.Buffer) {
			job := numberSort{places: 45, words: view[int](dst), keys: keys, least: math.MinInt}
			job.dropped = job.excess(64)
			job.pack(0, len(keys))
			sortWords(job.words)
			job.eachTie(&job, job.words, int(job.dropped))
			job.unpack(job.words, 0)
		})
	})
}

func TestGroup(t *testing.T) {
	onEveryPath(t, func(t trial) {
		keys, offsets := make([]int, 3*t.size()), make([]int, t.IntN([]int{3, 500, 5000}[t.IntN(3)])+2)
		for i := range keys {
			keys[i] = t.IntN(len(offsets)-1) >> t.IntN(5)
		}
		sorted := slices.Sorted(slices.Values(keys))
		for key := range offsets {
			offsets[key], _ = slices.BinarySearch(sorted, key)
		}
		expect(t, stableOrder(keys, []int{0, len(keys)}, false, cmp.Compare), func(dst device.Buffer) {
			expect(t, offsets, func(bounds device.Buffer) { Device.Group(dst, bounds, place(t, keys)) })
		})
	})
}

func TestCount(t *testing.T) {
	onEveryPath(t, func(t trial) {
		keys, counts := make([]int, t.size()+1024*t.IntN(3)), make([]int, 1+t.IntN([]int{3, 140, 5000}[t.IntN(3)]))
		for i := range keys {
			keys[i] = t.IntN(len(counts)) >> t.IntN(5)
			counts[keys[i]]++
		}
		expect(t, counts, func(dst device.Buffer) { Device.Count(dst, place(t, keys)) })
	})
}

func TestSortNarrowIntegers(t *testing.T) {
	onEveryPath(t, func(t trial) {
		keys, descending := make([]int, t.IntN(2500)), t.IntN(2) == 0
		least, span := []int{math.MinInt, -5, math.MaxInt - 300}[t.IntN(3)], 1+t.IntN(301)
		for i := range keys {
			keys[i] = least + t.IntN(span)
		}
		sorted := slices.Sorted(slices.Values(keys))
		if descending {
			slices.Reverse(sorted)
		}
		expect(t, sorted, func(dst device.Buffer) {
			Device.SortValues(dst, place(t, keys), place(t, []int{0, len(keys)}), descending)
		})
	})
}

func checkSortSequences[T dtype.Number](t trial) {
	offsets, descending := t.longOffsets(), t.IntN(2) == 0
	keys := keysOf[T](t, last(offsets))
	if t.IntN(2) == 0 {
		awkward(t, keys)
	}
	order, sorted := stableOrder(keys, offsets, descending, compareKeys), make([]T, len(keys))
	for i, from := range order {
		sorted[i] = keys[from]
	}
	expect(t, order, func(dst device.Buffer) { Device.SortSequences(dst, place(t, keys), place(t, offsets), descending) })
	expect(t, sorted, func(dst device.Buffer) { Device.SortValues(dst, place(t, keys), place(t, offsets), descending) })
}

func TestSortSequences(t *testing.T) {
	checks := []func(trial){
		checkSortSequences[float32], checkSortSequences[float64], checkSortSequences[int8], checkSortSequences[uint8], checkSortSequences[uint16],
		checkSortSequences[int32], checkSortSequences[uint32], checkSortSequences[int64], checkSortSequences[uint64],
	}
	onEveryPath(t, func(t trial) { checks[t.IntN(len(checks))](t) })
}

// strings often tie, or differ only in length, in a zero byte, or after a long prefix.
func (t trial) strings(n int) []string {
	all, prefixes, letters := make([]string, n), []int{0, 0, 4, 7, 14, 150}[:t.IntN(6)+1], 2+t.IntN(8)
	for i := range all {
		word := []byte(strings.Repeat("p", prefixes[t.IntN(len(prefixes))]))
		for range t.IntN(letters) {
			word = append(word, "\x00p\xff"[t.IntN(3)])
		}
		all[i] = string(word)
	}
	return all
}

func placeStrings(t trial, all []string) device.Keys {
	offsets := []int{0}
	for _, s := range all {
		offsets = append(offsets, last(offsets)+len(s))
	}
	return device.Keys{Values: place(t, []byte(strings.Join(all, ""))), Offsets: place(t, offsets)}
}

func TestSortStrings(t *testing.T) {
	onEveryPath(t, func(t trial) {
		offsets, descending := t.longOffsets(), t.IntN(2) == 0
		keys := t.strings(last(offsets))
		expect(t, stableOrder(keys, offsets, descending, strings.Compare), func(dst device.Buffer) {
			Device.SortStrings(dst, placeStrings(t, keys), place(t, offsets), descending)
		})
	})
}
