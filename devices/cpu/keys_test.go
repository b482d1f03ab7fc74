package cpu

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func TestCompareStrings(t *testing.T) {
	onEveryPath(t, func(t trial) {
		n, fn := t.size()+1, device.Less+device.Func(t.IntN(3))
		a, b, want := t.strings(n), t.strings([]int{1, min(n, 3), n}[t.IntN(3)]), make([]uint8, n)
		if t.IntN(2) == 0 {
			a, b = b, a
		}
		for i := range want {
			x, y := a[i%len(a)], b[i%len(b)]
			want[i] = uint8(bit(x < y && fn != device.Equal || x == y && fn != device.Less))
		}
		expect(t, want, func(dst device.Buffer) { Device.Compare(fn, dst, placeStrings(t, a), placeStrings(t, b)) })
	})
}

// checkDictionary encodes the keys, and finds them all among some of them. Keys that tie have one name.
func checkDictionary[K comparable](t trial, keys device.Keys, names []K) {
	known, numbers := t.IntN(len(names)+1), map[K]int{}
	ids, found, firsts := make([]int, len(names)), make([]int, len(names)), []int{}
	for i, name := range names {
		if _, seen := numbers[name]; !seen {
			numbers[name], firsts = len(firsts), append(firsts, i)
		}
		if ids[i], found[i] = numbers[name], firsts[numbers[name]]; found[i] >= known {
			found[i] = -1
		}
	}
	expect(t, ids, func(dst device.Buffer) {
		if got := view[int](Device.Encode(dst, keys)); !slices.Equal(got, firsts) {
			t.Fatalf("the keys first occur at %v, want %v", got, firsts)
		}
	})
	expect(t, found, func(dst device.Buffer) { Device.Find(dst, keys.Slice(0, known), keys) })
}

func TestFindAmongNarrowIntegers(t *testing.T) {
	onEveryPath(t, func(t trial) {
		least, span := []int{math.MinInt, -5, math.MaxInt - 50}[t.IntN(3)], 1+t.IntN(50)
		known, keys := make([]int, t.size()), make([]int, t.size())
		for i := range known {
			known[i] = least + t.IntN(span)
		}
		found := make([]int, len(keys))
		for i := range keys {
			keys[i] = least + t.IntN(span+6) - 3 // which may wrap around
			found[i] = slices.Index(known, keys[i])
		}
		expect(t, found, func(dst device.Buffer) {
			Device.Find(dst, device.Keys{Values: place(t, known)}, device.Keys{Values: place(t, keys)})
		})
	})
}

func checkNumberDictionary[T dtype.Number](t trial, n int) {
	type name struct {
		value T
		isNaN bool
	}
	keys, names := awkward(t, keysOf[T](t, n)), make([]name, n)
	for i, key := range keys {
		if names[i].isNaN = math.IsNaN(float64(key)); !names[i].isNaN {
			names[i].value = key
		}
	}
	checkDictionary(t, device.Keys{Values: place(t, keys)}, names)
}

func TestEncodeAndFindWhateverTheThreadsAndTheHashes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	defer func(bits uint64, slots int) { hashBits, cachedSlots = bits, slots }(hashBits, cachedSlots)
	checks := []func(trial, int){checkNumberDictionary[float32], checkNumberDictionary[float64], checkNumberDictionary[int16], checkNumberDictionary[uint64]}
	onEveryPath(t, func(t trial) {
		n := t.size()
		cachedSlots = t.IntN(2) << 20
		if hashBits = []uint64{0, 3 << 62, math.MaxUint64}[t.IntN(3)]; hashBits == math.MaxUint64 && t.IntN(10) == 0 {
			n = 12_000 // so that the tables grow
		}
		words := t.strings(n)
		checkDictionary(t, placeStrings(t, words), words)
		checks[t.IntN(len(checks))](t, n)
	})
}

func TestCompactAndMark(t *testing.T) {
	onEveryPath(t, func(t trial) {
		offsets, share := t.offsets(), t.IntN(11)
		mask, trues, kept := make([]uint8, last(offsets)+t.IntN(2)), []int{}, make([]int, len(offsets))
		for i := range mask {
			if t.IntN(10) < share {
				mask[i], trues = 1, append(trues, i)
			}
		}
		for s, at := range offsets {
			kept[s], _ = slices.BinarySearch(trues, at)
		}
		expect(t, kept, func(dst device.Buffer) {
			if got := view[int](Device.Compact(dst, place(t, mask), place(t, offsets))); !slices.Equal(got, trues) {
				t.Fatalf("the trues are %v, want %v", got, trues)
			}
		})
		marked := slices.Repeat([]uint8{99}, last(offsets)+1)
		for _, at := range offsets {
			marked[at] = 1
		}
		expect(t, marked, func(dst device.Buffer) { Device.Mark(dst, place(t, offsets)) })
	})
}

func checkLocate[T dtype.Number](t trial) {
	offsets, width, kind := t.longOffsets(), []int{1, 1, 1, 3}[t.IntN(4)], device.Greatest+device.Reduction(t.IntN(2))
	values, want := keysOf[T](t, last(offsets)*width), make([]int, (len(offsets)-1)*width)
	awkward(t, values[t.IntN(len(values)+1):])
	for i := range want {
		start := offsets[i/width]
		at := func(row int) T { return values[(start+row)*width+i%width] }
		for row := range offsets[i/width+1] - start {
			v, best := at(row), at(want[i])
			if !math.IsNaN(float64(best)) && (math.IsNaN(float64(v)) || v != best && v > best == (kind == device.Greatest)) {
				want[i] = row
			}
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.Locate(kind, dst, place(t, values), place(t, offsets)) })
}

func TestLocate(t *testing.T) {
	checks := []func(trial){checkLocate[float32], checkLocate[float64], checkLocate[int8], checkLocate[int32], checkLocate[uint64], checkLocate[int64]}
	onEveryPath(t, func(t trial) { checks[t.IntN(len(checks))](t) })
}
