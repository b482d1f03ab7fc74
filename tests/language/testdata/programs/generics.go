// This program calls each generic function of the standard library that has a stand-in, with types that have no
// compiled instance.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
)

type item struct {
	key  int
	name string
}

type items []item

func byKey(a, b item) int { return cmp.Compare(a.key, b.key) }

func fresh() items {
	random := rand.New(rand.NewPCG(3, 4))
	list := make(items, 0, 48)
	for i := range 40 {
		list = append(list, item{random.IntN(6), string(rune('a' + i%26))})
	}
	return list
}

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	sorted, stable := fresh(), fresh()
	slices.SortFunc(sorted, byKey)
	slices.SortStableFunc(stable, byKey)
	fmt.Println(sorted, stable, slices.IsSortedFunc(sorted, byKey), slices.IsSortedFunc(fresh(), byKey))
	fmt.Println(slices.SortedFunc(slices.Values(fresh()), byKey), slices.SortedStableFunc(slices.Values(fresh()), byKey))
	for key := -1; key < 7; key++ {
		fmt.Println(slices.BinarySearchFunc(sorted, item{key: key}, byKey))
	}
	fmt.Println(slices.MinFunc(fresh(), byKey), slices.MaxFunc(fresh(), byKey), slices.CompareFunc(sorted, sorted[:3], byKey))
	fmt.Println(slices.Index(sorted, sorted[9]), slices.Contains(sorted, item{}), slices.Equal(sorted, stable), slices.Equal(sorted[:0], nil))

	for _, edit := range []func(items) items{
		func(s items) items { return slices.Insert(s, 2, s[0], s[5]) },
		func(s items) items { return slices.Insert(s, 2, s[:30]...) },
		func(s items) items { return slices.Delete(s, 3, 9) },
		func(s items) items { return slices.Replace(s, 1, 4, s[7:9]...) },
		func(s items) items { return slices.DeleteFunc(s, func(e item) bool { return e.key > 2 }) },
		func(s items) items { return slices.CompactFunc(s, func(a, b item) bool { return a.key >= b.key }) },
		func(s items) items { return slices.Compact(slices.Repeat(s[:1], 3)) },
		func(s items) items { slices.Reverse(s); return slices.Clip(s) },
		func(s items) items { return slices.Grow(s, 20) },
		func(s items) items { return slices.Concat(s[:2], nil, s[5:6]) },
		func(s items) items { return slices.AppendSeq(slices.Clone(s[:1]), slices.Values(s[:2])) },
	} {
		before := fresh()
		after := edit(before)
		fmt.Println(after, cap(after), before)
	}
	fmt.Println(slices.Clone(items(nil)) == nil, slices.Concat[items]() == nil, slices.Collect(slices.Chunk(fresh()[:5], 2)))
	for i, e := range slices.Backward(fresh()[:2]) {
		fmt.Println(i, e)
	}
	addresses := []uintptr{4, 1, 3}
	slices.Sort(addresses)
	fmt.Println(addresses, slices.IsSorted(addresses), slices.Min(addresses), slices.Max(addresses), slices.Compare(addresses, nil))
	fmt.Println(slices.BinarySearch(addresses, 2))
	fmt.Println(slices.Max([]float64{1, math.NaN()}), cmp.Less(math.NaN(), 1), cmp.Or(item{}, item{1, "x"}))
	try(func() { slices.MaxFunc(items{}, byKey) })
	try(func() { slices.Chunk(sorted, 0) })
	try(func() { _ = slices.Delete(sorted, 3, 41) })
	try(func() { _ = slices.Insert(sorted, 41, item{}) })

	index := maps.Collect(slices.All(fresh()[:4]))
	copied := maps.Clone(index)
	maps.DeleteFunc(copied, func(i int, _ item) bool { return i%2 == 0 })
	fmt.Println(copied, maps.Equal(index, copied), slices.Sorted(maps.Keys(index)), len(slices.Collect(maps.Values(index))))
	maps.Copy(copied, index)
	maps.Insert(index, maps.All(copied))
	fmt.Println(maps.Equal(index, copied), maps.Clone(map[int]item(nil)) == nil)

	next, stop := iter.Pull2(slices.All(fresh()))
	fmt.Println(next())
	stop()
	fmt.Println(next())
	for word := range strings.FieldsSeq("a b") {
		fmt.Println(word)
	}
	fmt.Println(errors.AsType[*fs.PathError](fmt.Errorf("%w", &fs.PathError{Op: "o", Err: fs.ErrClosed})))
	fmt.Println(reflect.TypeAssert[item](reflect.ValueOf(item{1, "a"})))
	once := sync.OnceValue(func() item { fmt.Println("once"); return item{} })
	fmt.Println(once(), once(), reflect.TypeFor[fmt.Stringer](), rand.N(int8(1)))
	fmt.Println(sync.OnceValues(func() (int, string) { return 1, "b" })())
}
