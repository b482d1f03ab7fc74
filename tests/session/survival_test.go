package session_test

import (
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

const prelude = `import ("log"; "os"; "os/exec"; "sync"; "time")
kept := []int{1, 2, 3}
func count() int { return len(kept) }
wide := ragged.Dense(make([]float32, 1<<22), 1<<11, 1<<11)`

const announce = "fmt.Print(\"started\")\n"

// endless holds cells that say "started" and then never end.
var endless = map[string]string{
	"loop":       announce + "for {}",
	"channel":    announce + "<-make(chan int)",
	"select":     announce + "select {}",
	"sleep":      announce + "time.Sleep(time.Hour)",
	"mutex":      announce + "var mu sync.Mutex; mu.Lock(); mu.Lock()",
	"recovering": announce + "for { func() { defer func() { recover() }(); for {} }() }",
	"printing":   announce + `for { fmt.Println("again") }`,
	"logging":    announce + `for { log.Println("again") }`,
	"displaying": announce + `for { Display(1) }`,
	"ops":        announce + "for { ops.Tanh(wide) }",
	"prompt":     announce + "var n int; fmt.Scan(&n); kept = nil",
	"timeit":     "%timeit fmt.Print(\"started\"); for {}",
	"child":      announce + `exec.Command("sleep", "1000").Run()`,
	"shell":      "!echo started; sleep 1000",
	"deaf shell": "!trap '' INT; echo started; sleep 1000",
}

func (u *user) keptEverything() {
	u.t.Helper()
	u.ok("1") // takes whatever the last cell was still printing
	u.shows("count() + kept[2]", "<result 6>")
}

func TestInterruptsKeepTheVariables(t *testing.T) {
	needsUnix(t)
	u := start(t)
	u.ok(prelude)
	for name, code := range endless {
		u.answers = []string{never}
		c := u.begin(code).waitFor("started")
		if name == "prompt" {
			c.waitFor("<input")
		}
		c.interrupt()
		c.failsWith(`^interrupted \| `)
		u.keptEverything()
	}
}

func TestAnInterruptMayComeAtOnce(t *testing.T) {
	u := start(t)
	u.ok(prelude)
	for range 50 {
		c := u.begin("for {}")
		c.interrupt()
		c.failsWith(`^interrupted \| `)
	}
	u.keptEverything()
}

func TestDisastersKeepTheVariables(t *testing.T) {
	u := start(t)
	u.ok(prelude)
	for code, pattern := range map[string]string{
		"func down(n int) int { return down(n+1) + 1 }\ndown(0)": `stack overflow`,
		`log.Fatal("the end")`:                                                            `^exit \| .*exit status 1`,
		`log.Default().Fatalf("%d", 1)`:                                                   `^exit \| .*exit status 1`,
		`ops.PadTo(ragged.Of([][]float64{{1}, {2}}), 1<<45, 0)`:                           `out of memory`,
		`make([]float64, 1<<42)`:                                                          `make: out of memory`,
		`fmt.Println(func() any { l := []any{nil}; l[0] = l; return l }())`:               `holds itself`,
		`panic(func() any { m := map[int]any{}; m[0] = struct{ m any }{m}; return m }())`: `panic: a map`,
		`import r "runtime"; r.SetFinalizer(1, func(int) {})`:                             `cannot pass int`,
	} {
		u.fails(code, pattern)
		u.keptEverything()
	}
	if failure := u.fails("os.Exit(3)", `^exit \| `).failure; failure.ExitCode != 3 {
		t.Errorf("the exit code is %d, want 3", failure.ExitCode)
	}
	u.keptEverything()
}

func TestAGoroutinesFailureKeepsTheVariables(t *testing.T) {
	u := start(t)
	u.ok(prelude)
	for _, code := range []string{
		`go func() { panic("astray") }()`,
		`time.AfterFunc(0, func() { panic("astray") })`,
		`new(sync.WaitGroup).Go(func() { panic("astray") })`,
	} {
		c := u.begin(code).wait()
		if c.failure == nil {
			c.waitFor("astray")
		} else {
			c.failsWith(`^panic \| .*astray`)
		}
		u.keptEverything()
	}
}

func TestACrashSaysWhatWasLost(t *testing.T) {
	u := start(t)
	u.ok("gone := 1\n%reset")
	u.ok("type point struct{}\nconst limit = 1\nfunc f() {}\nx, _ := 1, 2\nvar y int\n%env COLOUR=red")
	u.fails("refused := missing", "undefined")
	c := u.fails(`fmt.Print("last words")
import "runtime/debug"
debug.SetMaxStack(1 << 20)
func down() { down() }
down()`, `^crash \| cell 4: the worker died: .*stack overflow\nlost: f, limit, point, x, y; run their cells again\n`)
	match(t, c.String(), "^last words$")

	u.fails("x", "undefined: x")
	u.shows("%env COLOUR", "red\n")
	match(t, u.ok("%pwd").String(), t.Name())
	match(t, u.ok("%save").String(), "x, _ := 1, 2")
}

func TestQueriesAreAnsweredWhileACellRuns(t *testing.T) {
	u := start(t)
	u.ok("answer := 42")
	c := u.begin(endless["loop"]).waitFor("started")
	if !eventually(func() bool {
		_, found := u.Inspect("answer", 3, display.Medium{})
		return found && len(u.Complete("answe", 5).Candidates) == 1
	}) {
		t.Error("no answer")
	}
	if status := u.IsComplete("for {").Status; status != repl.Incomplete {
		t.Errorf("got %s", status)
	}
	c.interrupt()
	c.failsWith("^interrupted")
}

func TestClosingEndsTheRunningCell(t *testing.T) {
	u := start(t)
	c := u.begin(endless["loop"]).waitFor("started")
	u.Close()
	c.failsWith(`^interrupted \| cell 1: the session is closed$`)
	u.fails("1", "the session is closed")
}

func TestFloodsAreCutInANotebook(t *testing.T) {
	u := start(t)
	u.medium.Rich = true
	u.ok(`import "strings"`)
	const flood = `for i := range 20_000 { fmt.Println(strings.Repeat("x", 993), i) }`
	text := u.ok(flood + "\n7").String()
	match(t, text[len(text)-3000:], `slows down\]\n\[\d+ lines \(\d+ bytes\) were cut; the last ones follow\]\n</stderr>.* 19999\n<result 7>$`)
	if len(text) > 1_200_000 {
		t.Errorf("the notebook got %d bytes", len(text))
	}

	c := u.ok("for i := range 2500 { Display(i) }")
	match(t, c.String(), `<display 1999><stderr>.*cut: 500\]\n</stderr>$`)

	c = u.ok("bar := display.Live(0)\nfor i := range 5000 { bar.Update(i) }")
	if match(t, c.String(), `<update 4999>$`); len(c.contents) > 2500 {
		t.Errorf("the notebook got %d updates", len(c.contents))
	}

	u.medium.Rich = false
	if lines := strings.Count(u.ok(flood).String(), "x "); lines != 20_000 {
		t.Errorf("a pipe got %d lines of 20000", lines)
	}
}
