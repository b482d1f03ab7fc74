package language_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// interrupter returns a notebook whose cells call Ready() to be interrupted a moment later.
func interrupter(t *testing.T) (*notebook, func(code string) outcome) {
	var cancel context.CancelFunc
	n := newNotebook(t, engine.Options{Predeclared: map[string]any{"Ready": func() { time.AfterFunc(5*time.Millisecond, cancel) }}})
	return n, func(code string) outcome {
		var ctx context.Context
		ctx, cancel = context.WithCancel(t.Context())
		defer cancel()
		return n.runWith(ctx, code)
	}
}

func (n *notebook) expect(code, want string) {
	n.t.Helper()
	if got := strings.TrimSpace(n.run(code).String()); got != want {
		n.t.Errorf("%s\ngave %q, want %q", code, got, want)
	}
}

func TestInterruptEndsTheCellAndKeepsItsVariables(t *testing.T) {
	for name, code := range map[string]string{
		"loop":          "for {}",
		"goto":          "again: goto again",
		"recursion":     "fib(90)",
		"receive":       "<-c",
		"send":          "c <- 1",
		"select":        "select {}",
		"range":         "for range c {}",
		"sleep":         "time.Sleep(time.Hour)",
		"wait group":    "wg.Add(1); wg.Wait()",
		"mutex":         "mu.Lock(); mu.Lock()",
		"pipe":          "pipe.Read(make([]byte, 1))",
		"callback":      "io.Copy(io.Discard, endless{})",
		"recover":       "for { func() { defer func() { recover() }(); for {} }() }",
		"deferred loop": "defer func() { for {} }(); for {}",
		"coroutine":     "next, _ := iter.Pull(func(func(int) bool) { for {} }); next()",
		"op":            "x := ragged.Dense(make([]float32, 1<<20)); for { ops.Tanh(x) }",
	} {
		t.Run(name, func(t *testing.T) {
			n, interrupt := interrupter(t)
			n.must(`import ("io"; "iter"; "sync"; "time")
				var wg sync.WaitGroup
				var mu sync.Mutex
				c := make(chan int)
				pipe, feed := io.Pipe()
				type endless struct{}
				func (endless) Read(b []byte) (int, error) { return len(b), nil }
				func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }`)
			got := interrupt("step := 1; Ready(); " + code + "\nstep = 2")
			if got.failure == nil || got.failure.Kind != "interrupted" {
				t.Fatalf("got %s", got)
			}
			// What the cell waited for now happens, and must not let it run on or take a value.
			n.expect("feed.Close(); time.Sleep(time.Millisecond); go func() { c <- 7 }(); fmt.Println(step, <-c)", "1 7")
		})
	}
}

func TestInterruptRunsDeferredCallsAndSparesEarlierGoroutines(t *testing.T) {
	n, interrupt := interrupter(t)
	n.must(`import "sync"
		var mu sync.Mutex
		echo, ended := make(chan int), make(chan bool, 1)
		go func() { for v := range echo { echo <- v + 1 } }()`)
	interrupt("mu.Lock(); defer mu.Unlock(); go func() { defer close(ended); Ready(); for {} }(); select {}")
	n.expect("<-ended; mu.Lock(); echo <- 1; <-echo", "2")
}

func TestAnAbandonedWaitDoesNotAffectTheMendedCell(t *testing.T) {
	n, interrupt := interrupter(t)
	n.must(`import ("sync"; "time")`)
	interrupt("var wg sync.WaitGroup; wg.Add(1); Ready(); wg.Wait()")
	n.expect(`var wg sync.WaitGroup; wg.Go(func() { time.Sleep(5 * time.Millisecond) }); wg.Wait(); "done"`, "done")
}

func TestInterruptEndsACommand(t *testing.T) {
	testenv.Tool(t, "sh")
	n, interrupt := interrupter(t)
	n.must(`import ("io"; "os"; "os/exec")`)
	for _, code := range []string{
		"Ready(); c.Run()", "Ready(); c.Output()", "Ready(); c.CombinedOutput()",
		"c.Start(); defer c.Wait(); Ready()", // deferred, or an interrupt could come between the start and the wait
	} {
		interrupt(`r, w, _ := os.Pipe(); c := exec.Command("sh", "-c", "exec sleep 600"); c.ExtraFiles = []*os.File{w}; ` + code)
		n.expect("w.Close(); io.Copy(io.Discard, r)", "0") // which waits while the child holds the pipe
	}
	n.expect(`out, err := exec.Command("sh", "-c", "echo a; echo b >&2; exit 3").Output()
		fmt.Printf("%q %v %q", out, err, err.(*exec.ExitError).Stderr)`, `"a\n" exit status 3 "b\n"`)
}

func TestInterruptFreesAServersPort(t *testing.T) {
	n, interrupt := interrupter(t)
	n.must(`import ("net"; "net/http")
		l, _ := net.Listen("tcp", "127.0.0.1:0")
		l.Close()`)
	interrupt("Ready(); http.ListenAndServe(l.Addr().String(), nil)")
	n.expect(`l, err := net.Listen("tcp", l.Addr().String()); fmt.Println(err); l.Close()`, "<nil>")
}

func TestRunawayRecursionIsAnError(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.must(`kept := 7
		func down(n int) int { return down(n+1) + 1 }
		type T struct{}
		func (t T) String() string { return fmt.Sprint(t) }
		func again() { ragged.Try(again) }`)
	for _, code := range []string{"down(0)", "fmt.Println(T{})", "again()"} {
		if got := n.run(code); got.failure == nil || got.failure.Kind != "stack overflow" || len(got.failure.Detail) > 10 {
			t.Errorf("%s gave %.500s", code, got)
		}
	}
	n.expect("kept", "7")
}

func TestRunawayRecursionInAHandlerIsReported(t *testing.T) {
	reports := make(chan *repl.Failure, 1)
	n := newNotebook(t, engine.Options{Background: func(f *repl.Failure) { reports <- f }})
	n.expect(`import ("net/http"; "net/http/httptest")
		func serve(w http.ResponseWriter, r *http.Request) { serve(w, r) }
		server := httptest.NewServer(http.HandlerFunc(serve))
		defer server.Close()
		_, err := http.Get(server.URL)
		err != nil`, "true")
	if got := (<-reports).Message; got != "stack overflow" {
		t.Errorf("got %q", got)
	}
}

func TestPanicFromDeepRecursion(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.must(`func sum(xs []int, i int) int { x := xs[i]; return x + sum(xs, i+1) }
		func try(f func()) (problem any) { defer func() { problem = recover() }(); f(); return }
		xs := make([]int, 50000)`)
	for code, want := range map[string]string{
		"sum(xs, 0)":                        "panic: runtime error: index out of range [50000] with length 50000",
		"try(func() { sum(xs[:1500], 0) })": "index out of range [1500] with length 1500",
	} {
		if got := n.run(code).String(); !strings.Contains(got, want) {
			t.Errorf("%s gave %.500s", code, got)
		}
	}
}

func TestPanicOfAnEarlierCellsGoroutineIsReported(t *testing.T) {
	reports := make(chan *repl.Failure, 1)
	n := newNotebook(t, engine.Options{Background: func(f *repl.Failure) { reports <- f }})
	n.run("start := make(chan int)\ngo func() { panic(<-start) }()")
	n.expect("start <- 3", "")
	if got, want := (<-reports).Message, "cell 1:2:13: panic: 3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPanicOnAGoroutineThatCompiledCodeStartedIsReported(t *testing.T) {
	reports := make(chan *repl.Failure, 1)
	n := newNotebook(t, engine.Options{Background: func(f *repl.Failure) { reports <- f }})
	n.must(`import ("net/http"; "runtime")
		type job struct{}
		func (job) Run() { inner() }
		func inner() { panic("deep") }
		func elsewhere(f func()) { var s http.Server; s.RegisterOnShutdown(f); s.Shutdown(nil) }`)
	for code, want := range map[string]string{
		`elsewhere(func() { panic("plain") })`:                                    "panic: plain",
		`elsewhere(func() { var p *int; *p = 1 })`:                                "nil pointer dereference",
		`elsewhere(job{}.Run)`:                                                    "panic: deep",
		`elsewhere(func() { defer func() {}(); inner() })`:                        "panic: deep",
		`elsewhere(func() { ragged.Try(inner) })`:                                 "panic: deep",
		`elsewhere(func() { panic(ragged.Try(func() { ops.Neg(nil) }) != nil) })`: "panic: true",
		`runtime.SetFinalizer(new([9]int), func(*[9]int) { inner() })`:            "panic: deep",
	} {
		n.must(code)
		n.must("runtime.GC()") // the cell's own variables held the finalizer's object
		if got := (<-reports).Message; !strings.Contains(got, want) {
			t.Errorf("%s gave %s", code, got)
		}
	}
}

func TestAllocationsLargerThanMemoryAreErrors(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.must(`import ("bytes"; "image"; "math/big"; "math/rand/v2"; "reflect"; "slices"; "strings"); huge := 1 << 43`)
	for code, name := range map[string]string{
		`make([]int, huge)`:                                   "make",
		`make(chan int, huge)`:                                "make",
		`slices.Repeat([]int{1}, huge)`:                       "make",
		`strings.Repeat("ab", huge)`:                          "Repeat",
		`new(bytes.Buffer).Grow(huge)`:                        "Grow",
		`rand.Perm(huge)`:                                     "Perm",
		`new(big.Int).Lsh(big.NewInt(1), 1<<47)`:              "Lsh",
		`reflect.MakeSlice(reflect.TypeOf([]int{}), 0, huge)`: "MakeSlice",
		`image.NewRGBA(image.Rect(0, 0, 1<<22, 1<<22))`:       "NewRGBA",
		`mat.NewDense(1<<22, 1<<22, nil)`:                     "NewDense",
		`ops.Zeros(ragged.Int8, huge)`:                        "Zeros",
		`ops.Tile(ragged.Of([][]int{{1}}), 0, huge)`:          "Tile",
	} {
		if got := n.run(code).String(); !strings.Contains(got, " "+name+": out of memory") {
			t.Errorf("%s gave %s", code, got)
		}
	}
}

func TestWaitersTakeALockInTurn(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.expect(`import ("sync"; "sync/atomic"; "time")
		var mu sync.RWMutex
		var wg sync.WaitGroup
		var written atomic.Bool
		for range 3 { // between them they never leave it free
			wg.Go(func() { for !written.Load() { mu.RLock(); time.Sleep(time.Millisecond); mu.RUnlock() } })
		}
		count := 0
		for range 8 { wg.Go(func() { for range 500 { mu.Lock(); count++; written.Store(true); mu.Unlock() } }) }
		wg.Wait()
		count`, "4000")
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestRunningACellAgainHoldsNoMore(t *testing.T) {
	const size, rounds = 1 << 20, 256
	n := newNotebook(t, engine.Options{})
	round := func(i int) {
		n.must(fmt.Sprintf("x := make([]%s, %d)", []string{"byte", "int8", "int8"}[i%3], size))
		n.must("type T struct{ n int }\nfunc (t T) Get() int { return t.n + len(x) }\nget := func() int { return T{1}.Get() }\nget()")
	}
	for i := range rounds {
		round(i)
	}
	before := liveHeap()
	for i := range rounds {
		round(i)
	}
	if grown := liveHeap() - before; grown > size {
		t.Errorf("the heap grew by %d bytes in %d rounds", grown, rounds)
	}
}

func TestAFunctionTakesLittleMemoryUntilItIsCalled(t *testing.T) {
	const functions, most = 64, 20 << 10
	n := newNotebook(t, engine.Options{})
	n.must("func f0(i int) int { return i }")
	before := liveHeap()
	for i := range functions {
		n.must(fmt.Sprintf("func f%d(i int) int { defer func() { i = 0 }(); return f%d(i) + 1 }", i+1, i))
	}
	if each := (liveHeap() - before) / functions; each > most {
		t.Errorf("each function holds %d bytes", each)
	}
	if got := n.run(fmt.Sprintf("f%d(1)", functions)).values[0]; got != functions+1 {
		t.Errorf("got %v, want %d", got, functions+1)
	}
}

func TestARedeclaredTensorIsLetGo(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.must("func big() *ragged.Tensor { return ragged.Dense(make([]float32, 1<<10)) }")
	var tensors []weak.Pointer[ragged.Tensor]
	for range 10 {
		shown := n.run("x := big()\nsize := func() int { return x.Len() }\nx").values[0]
		tensors = append(tensors, weak.Make(shown.(*ragged.Tensor)))
	}
	runtime.GC()
	for i, tensor := range tensors {
		if held, last := tensor.Value() != nil, i == len(tensors)-1; held != last {
			t.Errorf("tensor %d of %d held: %t", i, len(tensors), held)
		}
	}
}

func TestStandInStreams(t *testing.T) {
	var stderr strings.Builder
	n := newNotebook(t, engine.Options{Stdin: strings.NewReader("4 rest\n"), Stderr: &stderr})
	n.expect(`import ("bufio"; "os")
		var n int
		fmt.Scan(&n)
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		fmt.Fprint(os.Stderr, "a")
		println(1.5)
		fmt.Print(n, line)`, "4 rest")
	if got := stderr.String(); got != "a1.5\n" {
		t.Errorf("stderr has %q", got)
	}
}
