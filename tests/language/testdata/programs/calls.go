// This program passes values to interfaces and results to callers in each of the ways that the lowering has.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"time"
)

type celsius float64

var shared = big.NewInt(7)

func pointers() {
	var none *big.Int
	fmt.Println(reflect.TypeOf(shared), reflect.TypeOf(none), reflect.TypeOf((*time.Timer)(nil)), reflect.ValueOf(none).IsNil())
	fmt.Println(reflect.DeepEqual(shared, big.NewInt(7)), reflect.DeepEqual(shared, none), reflect.DeepEqual(shared, new(big.Rat)))
	var table sync.Map
	for i := range 3 {
		table.Store(i, big.NewInt(int64(i)))
	}
	table.CompareAndSwap(shared, shared, none)
	for i := range 3 {
		fmt.Println(table.Load(i))
	}
	var n big.Int
	json.Unmarshal([]byte("12"), &n)
	var twice any = &n
	fmt.Println(reflect.DeepEqual(twice, twice), twice)
}

func values(i int, f float64, s string, list []int, table map[string]int, p *int, array [2]byte, a *[2]int) {
	var kept []any
	for range 2 {
		kept = append(kept, i, f, s, array, celsius(f), -i, i < 2)
		i, f, s, array[0] = i+1, f-1, s+"!", 9
	}
	holder := struct{ v any }{}
	target := &holder.v
	*target = i
	keyed := map[any]any{s: f, i: list}
	fmt.Printf("%#v\n%v %v\n", kept, holder, keyed[s])
	fmt.Printf("%#v %#v %#v %T %v\n", list, table, p, a, any(p) == nil)
	defer func() { fmt.Println(recover()) }()
	target = nil
	*target = i
}

func swap(a, b int) (int, int) { return b, a }

func sumBelow(n int) (sum int) {
	for i := range n {
		sum += i
	}
	return sum
}

func rotate(n, a, b, c int) (int, int, int) {
	if n == 0 {
		return a, b, c
	}
	a, b, c = rotate(n-1, b, c, a)
	return a + 1, b, c
}

func lookup(table map[int]int, key int) (int, bool) {
	value, ok := table[key]
	return value, ok
}

func failing(n int) int {
	if n++; n > 2 {
		panic(n)
	}
	return n
}

func results() (last int) {
	a, b := 1, 2
	for i := range 3 {
		a, b = swap(a, b)
		a = sumBelow(a+i) + a
		b = sumBelow(b)
		fmt.Println(lookup(map[int]int{0: 5}, i))
	}
	fmt.Println(a, b)
	fmt.Println(rotate(4, 1, 2, 3))
	defer func() { recover() }()
	for {
		last = failing(last)
	}
}

func unused() {
	var text strings.Builder
	text.WriteString("a")
	fmt.Fprint(&text, 1)
	bytes.Cut([]byte("a=b"), []byte("="))
	reflect.TypeOf(text)
	time.Now().Date()
	math.Modf(1.5)
	fmt.Println(text.String())
}

func main() {
	pointers()
	values(1, math.Copysign(0, -1), "s", nil, nil, nil, [2]byte{1, 2}, nil)
	fmt.Println(results())
	unused()
}
