package language_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/traefik/yaegi/interp"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// Each workload declares a function called work, in Go and in Python.
var workloads = []struct{ name, goCode, python string }{
	{"integer loop", `
func work() int {
	sum := 0
	for i := 0; i < 200000; i++ { sum += i * i % 7 }
	return sum
}`, `
def work():
    total = 0
    for i in range(200000): total += i * i % 7
    return total`},
	{"slice loop", `
func work() float64 {
	xs := make([]float64, 1000)
	for round := 0; round < 200; round++ {
		for i := 1; i < len(xs); i++ { xs[i] = xs[i-1]*0.5 + 1 }
	}
	return xs[999]
}`, `
def work():
    xs = [0.0] * 1000
    for round in range(200):
        for i in range(1, len(xs)): xs[i] = xs[i-1]*0.5 + 1
    return xs[999]`},
	{"map loop", `
func work() int {
	counts := map[int]int{}
	for i := 0; i < 100000; i++ { counts[i%1000] += i }
	return len(counts)
}`, `
def work():
    counts = {}
    for i in range(100000): counts[i%1000] = counts.get(i%1000, 0) + i
    return len(counts)`},
	{"recursive calls", `
func fib(n int) int {
	if n < 2 { return n }
	return fib(n-1) + fib(n-2)
}
func work() int { return fib(22) }`, `
def fib(n): return n if n < 2 else fib(n-1) + fib(n-2)
def work(): return fib(22)`},
	{"function calls", `
func add(a, b int) int { return a + b }
func work() int {
	sum := 0
	for i := 0; i < 50000; i++ { sum = add(sum, i) }
	return sum
}`, `
def add(a, b): return a + b
def work():
    total = 0
    for i in range(50000): total = add(total, i)
    return total`},
	{"method calls", `
type Counter struct{ n int }
func (c *Counter) Add(k int) { c.n += k }
type Adder interface{ Add(int) }
func work() int {
	c := &Counter{}
	var a Adder = c
	for i := 0; i < 50000; i++ { a.Add(i) }
	return c.n
}`, `
class Counter:
    n = 0
    def add(self, k): self.n += k
def work():
    c = Counter()
    for i in range(50000): c.add(i)
    return c.n`},
}

func (n *notebook) must(code string) []any {
	values, failure := n.Run(n.t.Context(), repl.Cell{Code: code, Name: "cell"})
	if failure != nil {
		n.t.Fatalf("%s\n%s", code, outcome{failure: failure})
	}
	return values
}

func (n *notebook) loop(b *testing.B, statements string) {
	work := n.must("func() {" + statements + "}")[0].(func())
	for b.Loop() {
		work()
	}
}

func BenchmarkWorkloads(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name+"/tensorrepl", func(b *testing.B) {
			n := newNotebook(b, engine.Options{})
			n.must(w.goCode)
			n.loop(b, "work()")
		})
		b.Run(w.name+"/yaegi", func(b *testing.B) {
			plain := interp.New(interp.Options{})
			if _, err := plain.Eval(w.goCode + "\nfunc Run() { work() }"); err != nil {
				b.Fatal(err)
			}
			work := plain.Symbols("main")["main"]["Run"]
			for b.Loop() {
				work.Call(nil)
			}
		})
		b.Run(w.name+"/cpython", func(b *testing.B) {
			script := fmt.Sprintf("%s\nimport timeit\nprint(timeit.timeit(work, number=%d) / %[2]d * 1e9)", w.python, b.N)
			out, err := exec.Command(testenv.Tool(b, "python3"), "-c", script).Output()
			nanoseconds, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(nanoseconds, "ns/op")
		})
	}
}

func BenchmarkSortAndSearch(b *testing.B) {
	const size = 100000
	b.Run("tensorrepl", func(b *testing.B) {
		n := newNotebook(b, engine.Options{})
		n.must(fmt.Sprintf(`import ("math/rand/v2"; "slices"); xs := rand.New(rand.NewPCG(1, 2)).Perm(%d)`, size))
		n.loop(b, "ys := slices.Clone(xs); slices.Sort(ys); slices.BinarySearch(ys, 7); _ = slices.Index(ys, -1)")
	})
	b.Run("compiled", func(b *testing.B) {
		xs := rand.New(rand.NewPCG(1, 2)).Perm(size)
		for b.Loop() {
			ys := slices.Clone(xs)
			slices.Sort(ys)
			_, _ = slices.BinarySearch(ys, 7)
			_ = slices.Index(ys, -1)
		}
	})
}

// BenchmarkLibraryCall times a thousand calls from a cell to compiled code.
func BenchmarkLibraryCall(b *testing.B) {
	n := newNotebook(b, engine.Options{})
	n.must("x := ragged.Of([][]float32{{1, 2}, {3}})")
	n.loop(b, "total := 0; for range 1000 { total += x.Len() }")
}

// BenchmarkCallback times a call from compiled code to a cell's function, which makes one to compiled code.
func BenchmarkCallback(b *testing.B) {
	n := newNotebook(b, engine.Options{})
	length, x := n.must("func(x *ragged.Tensor) int { return x.Len() }")[0].(func(*ragged.Tensor) int), ragged.Of([]int{1})
	for b.Loop() {
		length(x)
	}
}

// BenchmarkCell times small cells after histories of two lengths.
func BenchmarkCell(b *testing.B) {
	for _, history := range []int{5, 5000} {
		n := newNotebook(b, engine.Options{})
		for i := range history {
			n.must(fmt.Sprintf("type T%d struct{ n int }\nv%[1]d := T%[1]d{n: 1}\nfunc f%[1]d() int { return v%[1]d.n }", i))
		}
		n.must("x := 1")
		for _, code := range []string{"x + 1", "y := fmt.Sprint(f3(), x)"} {
			b.Run(fmt.Sprintf("after %d/%s", history, code), func(b *testing.B) {
				for b.Loop() {
					n.must(code)
				}
			})
		}
	}
}

// BenchmarkLargeCell times pasted data and long code, which must take time in proportion to their size.
func BenchmarkLargeCell(b *testing.B) {
	for _, cell := range []struct{ name, form, item string }{
		{"numbers", "x := []float64{%s}", "%d.5, "},
		{"rows", "x := [][]int{%s}", "{%d, 2}, "},
		{"structs", "type T struct{ n int; s string }; x := []T{%s}", `{%d, "s"}, `},
		{"map", "x := map[int][]any{%s}", "%d: {1, fmt.Sprint()}, "},
		{"statements", "x := []int{0}; %s", "if x[0] < %d { x[0]++ }\n"},
		{"switch", "func f(n int) int { switch n { %s }; return 0 }", "case %d: return n * 2\n"},
	} {
		for _, size := range []int{1000, 4000} {
			var items strings.Builder
			for i := range size {
				fmt.Fprintf(&items, cell.item, i)
			}
			b.Run(fmt.Sprint(cell.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					newNotebook(b, engine.Options{}).must(fmt.Sprintf(cell.form, &items))
				}
			})
		}
	}
}
