// Package soak_test gives tensorrepl long and careless use: thousands of mixed cells, and random text.
package soak_test

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

var seed = flag.Uint64("seed", 1, "of the random cells")

// patience is how long a test waits for what should come at once. It only turns a hang into a failure.
const patience = time.Minute

// prelude declares what the samples share. None of its packages reaches files, programs or the network.
const prelude = `import ("errors"; "iter"; "maps"; "slices"; "sort"; "strings"; "sync"; "time")
x := ragged.Of([][]float32{{1, 2}, {}, {3, 4, 5}})
func twice(t *ragged.Tensor) *ragged.Tensor { return ops.Mul(t, 2) }`

// sample is a cell and what it must give. In both, # stands for a number that is new each time.
type sample struct {
	code  string
	ends  string // the kind of failure, if any
	shows string // in its output or its failure
}

// In a sample that ends so, the word that it prints asks for the interrupt.
const interrupted = "interrupted"

var samples = []sample{
	{`v := #; v`, "", "#"},
	{`v := "text #"; v`, "", "text #"},
	{`v := make([]float64, 1<<16); v[9] = #; int(v[9])`, "", "#"},
	{"const limit = #\nfunc capped(n int) int { return min(n, limit) }\ncapped(1 << 40)", "", "#"},
	{`counts := map[string]int{"k#": 1}; slices.Sorted(maps.Keys(counts))`, "", "k#"},
	{"func f(n int) int { return n + # }\nf(0)", "", "#"},
	{"func f(s string) string { return s + \"#\" }\nf(\"f\")", "", "f#"},
	{"func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }\nfmt.Println(fib(10), #)", "", "55 #"},
	{`total := 0; add := func(n int) { total += n }; add(#); total`, "", "#"},
	{"func apply[A, B any](xs []A, f func(A) B) (ys []B) { for _, a := range xs { ys = append(ys, f(a)) }; return }\n" +
		"apply([]int{#}, func(n int) string { return fmt.Sprint(\"n\", n) })", "", "n#"},
	{"type Point struct{ X, Y int }\nfunc (p Point) String() string { return fmt.Sprint(\"at \", p.X+#) }\nfmt.Println(Point{})", "", "at #"},
	{"type Point struct{ Name string }\nfunc (p *Point) Rename() { p.Name = \"p#\" }\np := &Point{}; p.Rename(); p.Name", "", "p#"},
	{"type Shape interface{ Area() int }\ntype Square int\nfunc (s Square) Area() int { return # }\nvar shape Shape = Square(1)\nshape.Area()", "", "#"},
	{"type Stack[E any] struct{ items []E }\nfunc (s *Stack[E]) Push(e E) { s.items = append(s.items, e) }\nvar s Stack[int]; s.Push(#); s.items", "", "#"},
	{`func() { type local struct{ n int }; var a any = local{#}; switch a := a.(type) { case local: fmt.Println(a.n); default: } }()`, "", "#"},
	{`words := strings.Fields("b# a"); sort.Slice(words, func(i, j int) bool { return words[i] < words[j] }); words[1]`, "", "b#"},
	{`next, stop := iter.Pull(slices.Values([]int{#, 1})); defer stop(); n, _ := next(); n`, "", "#"},
	{`func() { defer func() { fmt.Println("recovered", recover()) }(); panic(#) }()`, "", "recovered #"},

	{`ops.Gather(ragged.Of([][]int{{1}, {#, 2}}), []int{1, 1})`, "", "#"},
	{`y := ops.Reorder(x, ops.Rank(x, 0)); fmt.Println(ops.Sum(y, 0), #)`, "", "[12 3 0] #"},
	{`y := ops.Range(0, []int{200000, 100000}, 1); fmt.Println(ops.Last(y), #)`, "", "[199999 99999] #"},
	{`fmt.Println(ops.Cond([]bool{true, false, false}, x, twice, ops.Neg), #)`, "", "[[2 4] [] [-3 -4 -5]] #"},
	{`fmt.Println(ops.Grad(func(t *ragged.Tensor) *ragged.Tensor { return ops.Sum(twice(t), ops.Whole) }, x.Values()), #)`, "", "[2 2 2 2 2] #"},
	{`ragged.Record("id", []int{#, 2, 3}, "hits", x)`, "", "#"},

	{`for i := range 50 { fmt.Println("line", i, #) }`, "", "line 49 #"},
	{`println("warning", #)`, "", "warning #"},
	{`live := display.Live("start"); live.Update(display.HTML("<b>#</b>"))`, "", "#"},
	{`visual.Reorder(x, ops.Rank(x, 0)).Titled("chart #")`, "", "chart #"},
	{`visual.Lengths(x).Titled("chart #")`, "", "chart #"},
	{`%explain ops.Pad(ops.Add(x, #), 0)`, "", "Pad"},
	{`%time # + 0`, "", "#"},
	{`%who`, "", "float32"},

	{`var wg sync.WaitGroup; var mu sync.Mutex; sum := #
for i := range 4 { wg.Go(func() { mu.Lock(); defer mu.Unlock(); sum += 2*i - 3 }) }
wg.Wait(); sum`, "", "#"},
	{`c := make(chan int); go func() { defer close(c); c <- # }(); for n := range c { fmt.Println(n) }`, "", "#"},
	{`fired := make(chan int); time.AfterFunc(time.Microsecond, func() { fired <- # }); <-fired`, "", "#"},

	{`missing#`, "compile error", "undefined: missing#"},
	{`var n int = "#"`, "compile error", "#"},
	{`func broken#( {`, "compile error", "syntax error"},
	{`%unknown#`, "command error", "unknown#"},
	{`panic(errors.New("failed #"))`, "panic", "failed #"},
	{`v := []int{1}; i := #; unreached := v[i]`, "panic", "[#]"},
	{`go func() { panic(#) }(); select {}`, "panic", "#"},
	{`ops.Gather(x, []int{#})`, "error", "#"},
	{`ops.Zeros(ragged.Float32, #, 1<<30)`, "error", "out of memory"},

	{`fmt.Println("ready"); for {}`, interrupted, "ready"},
	{`fmt.Println("ready"); time.Sleep(time.Hour)`, interrupted, "ready"},
	{`for range 3 { go func() { select {} }() }; fmt.Println("ready"); <-make(chan int)`, interrupted, "ready"},
	{`var wg sync.WaitGroup; wg.Add(1); fmt.Println("ready"); wg.Wait()`, interrupted, "ready"},
	{`var mu sync.Mutex; mu.Lock(); fmt.Println("ready"); mu.Lock()`, interrupted, "ready"},
	{`y := ops.Zeros(ragged.Float32, 1<<18); fmt.Println("ready"); for { ops.Tanh(y) }`, interrupted, "ready"},
}

// draw returns a sample with a number filled in. Those that wait for an interrupt are slow, and so come less often.
func draw(r *rand.Rand) sample {
	s := samples[r.IntN(len(samples))]
	if s.ends == interrupted && r.IntN(4) > 0 {
		return draw(r)
	}
	number := strconv.Itoa(100_000 + r.IntN(900_000))
	return sample{strings.ReplaceAll(s.code, "#", number), s.ends, strings.ReplaceAll(s.shows, "#", number)}
}
