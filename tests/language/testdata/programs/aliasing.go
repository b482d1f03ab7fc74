// This program looks for values that share storage when they should not: results that double as temporaries, boxed
// values, and top-level variables that are read where they lie.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"sync"
)

type point struct{ x, y int }

type count int

var (
	number = 1
	text   = "a"
	list   = []int{1, 2, 3}
	pair   = [2]int{1, 2}
	origin = point{1, 2}
	table  = map[string]int{"a": 1}
	big1   = big.NewInt(1)
	boxed  any
	hook   = func() int { return 1 }
)

func made(n int) []int                  { return make([]int, n) }
func madeMap() map[int]int              { return map[int]int{} }
func fresh() *int                       { return new(int) }
func grown(s []int, n int) []int        { return append(s, n) }
func tail(s []int) []int                { return s[1:] }
func cut(s string) string               { return s[1:] }
func at(s []int, i int) int             { return s[i] }
func entry(k string) int                { return table[k] }
func field(p *point) int                { return p.y }
func whole(p *point) point              { return *p }
func inside(p *point) *int              { return &p.x }
func element(s []int) *int              { return &s[0] }
func length(s []int) int                { return len(s) }
func digits(n int) string               { return strconv.Itoa(n) }
func parsed(s string) (int, error)      { return strconv.Atoi(s) }
func box(n int) any                     { return n }
func boxGlobal() any                    { return pair }
func unbox(v any) (int, bool)           { n, ok := v.(int); return n, ok }
func global() [2]int                    { return pair }
func widened(n int) float64             { return float64(n) }
func less(a, b int) bool                { return a < b }
func negated(b bool) bool               { return !b }
func received(c chan int) int           { return <-c }
func adder(n int) func() int            { return func() int { n++; return n } }
func twice(n int) (int, int)            { n *= 2; return n, n }
func nothing() (n int, s []int, v any)  { return }
func relayed(a, b int) (int, int)       { b, a = twice(a + b); return a + 1, b }
func bytesOf(s string) []byte           { return []byte(s) }
func least(a, b int) int                { return min(a, b) }
func literal(n int) point               { return point{x: n} }
func accumulated(n int) (a [2]int)      { a[n%2] += n; return }
func either(c bool, a, b string) string { return map[bool]string{true: a, false: b}[c] }

func lastOf(s []int) (last int) {
	for _, n := range s {
		last = n
	}
	return
}

func results() {
	p, c, s := &point{1, 2}, make(chan int, 1), []int{5, 6, 7}
	var kept []any
	for i := range 3 {
		c <- i
		a, b, m, q := made(i), grown(s[:1:1], i), madeMap(), fresh()
		m[i], *q = i, *q+i
		n, f, w, g, e := at(s, i), field(p), whole(p), global(), entry("a")
		s[i], p.y, pair[0], table["a"] = -1, p.y+1, pair[0]+1, e+1
		n, f, w.x, g[1] = n+10, f+10, w.x+10, g[1]+10
		*inside(p) += 1
		*element(s) -= 1
		x, y := twice(i)
		x++
		y, x = relayed(x, y)
		u, ok := unbox(box(i))
		z, none, empty := nothing()
		z, none, empty = z+i, append(none, i), fmt.Sprint(empty)
		v, err := parsed(cut("x1x"[:i+1]))
		kept = append(kept, a, b, m, *q, n, f, w, g, e, x, y, u, ok, z, none, empty, v, err, boxGlobal())
		fmt.Println(tail(s), length(a), digits(i), widened(i), less(i, 1), negated(i == 1), received(c), adder(i)())
		fmt.Println(bytesOf(digits(i)), least(i, 1), literal(i), accumulated(i), either(i > 0, "y", "n"), lastOf(s[:2-i]))
	}
	fmt.Println(kept, s, *p, pair)
}

func bump() int {
	number, text, pair[1], origin.x, big1 = number+1, text+"b", pair[1]+1, origin.x+1, big.NewInt(int64(number+1))
	list = []int{number, 0, 0}
	return number
}

func changes(n int, s string, a [2]int, p point, l []int) string {
	bump()
	n, a[0], p.y = n+100, -1, -1
	return fmt.Sprint(n, s, a, p, l)
}

func globals() {
	for range 2 {
		fmt.Println(changes(number, text, pair, origin, list), number, pair, origin)
		fmt.Println(number+bump(), list[0]+bump(), bump()+number)
		before := number
		bump()
		fmt.Println(before, reflect.DeepEqual(big1, big.NewInt(int64(bump()))))
		held := any(big1)
		bump()
		fmt.Println(reflect.ValueOf(held).Interface())
		number, pair[0] = pair[0], number
		number = at([]int{number, bump()}, 1) + number
	}
	hook = func() int { hook = func() int { return 3 }; return 2 }
	fmt.Println(hook(), hook())

	done := make(chan string)
	go func(n int, a [2]int, v any) { done <- ""; done <- fmt.Sprint(n, a, v) }(number, pair, text)
	defer fmt.Println(number, pair, origin, big1)
	defer func(n int, v any) { fmt.Println(n, v) }(number, pair)
	bump()
	<-done
	fmt.Println(<-done)
}

func boxes() {
	var kept [6]any
	p, s, m := &point{1, 2}, []string{"a", "b"}, map[int]any{}
	c := make(chan any, 2)
	for i := range 2 {
		boxed = number
		kept[0], kept[1], kept[2], kept[3], kept[4] = p.x, s[i], pair, list, table["a"]
		m[i], kept[5] = pair, count(i)
		c <- pair
		p.x, s[i], number, pair[0] = p.x+1, "z", number+1, pair[0]+1
		fmt.Printf("%v %#v %v\n", boxed, kept, m)
	}
	fmt.Println(<-c, <-c)
	var r rune = 'a'
	var b byte = 200
	fmt.Printf("%#v\n", []any{r, b + 100, b >> 1, uintptr(b), float32(b) / 3, complex(1, float32(b)), string(r), r == 'a', 1 << b % 7})
	for _, v := range []any{[]int(nil), map[int]int(nil), (*int)(nil), (chan int)(nil), (<-chan int)(nil), [0]int{}, nil} {
		fmt.Printf("%T %v, ", v, v == nil)
	}
	fmt.Println(any(number) == any(number+0), any(count(1)) == any(1), any(pair) == any(global()))
}

type wrapped struct{ *bytes.Buffer }

type handle *big.Int

type alias = big.Int

type failure struct{ code int }

func (f *failure) Error() string { return "failure " + strconv.Itoa(f.code) }

func kindOf[T any](v T) string { return reflect.TypeOf(v).String() }

func pointers() {
	var numeric *strconv.NumError
	_, err := parsed("x")
	fmt.Println(errors.As(err, &numeric), numeric.Num)
	var own *failure
	fmt.Println(errors.As(fmt.Errorf("%w", &failure{3}), &own), own)
	w := wrapped{}
	fmt.Println(reflect.TypeOf(w.Buffer), reflect.TypeOf(&w), reflect.TypeOf(handle(big1)), reflect.TypeOf(new(alias)), kindOf(big1))
	builders := make([]strings.Builder, 2)
	pool, table := sync.Pool{}, sync.Map{}
	for i := range builders {
		table.Store(&builders[i], &builders[1-i])
		pool.Put((*big.Int)(nil))
	}
	other, _ := table.Load(&builders[0])
	fmt.Println(other == any(&builders[1]))
	sorted := sort.IntSlice{2, 1}
	reflect.ValueOf(&sorted).MethodByName("Sort").Call(nil)
	fmt.Println(sorted)
	defer func() { fmt.Println(recover()) }()
	var missing *struct{ n big.Int }
	reflect.TypeOf(&missing.n)
}

func goroutines() {
	var group sync.WaitGroup
	totals := make([]any, 8)
	for i := range totals {
		group.Go(func() {
			total, next := 0, adder(i)
			for range 200 {
				n, _ := unbox(box(next()))
				a, b := relayed(n, total%7)
				total += a + b + lastOf(grown(nil, n))
			}
			totals[i] = total
		})
	}
	group.Wait()
	fmt.Println(totals)
}

func main() {
	results()
	globals()
	boxes()
	pointers()
	goroutines()
}
