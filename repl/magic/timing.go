package magic

import (
	"cmp"
	"fmt"
	"go/parser"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/repl"
)

const (
	runTime     = 50 * time.Millisecond // the least that one run of loops should take
	totalTime   = 5 * time.Second       // after which no further run is begun unasked
	defaultRuns = 7
	maxLoops    = 1_000_000_000
)

// duration writes a time to three figures, in the largest unit that suits.
func duration(nanoseconds float64) string {
	quantity := nanoseconds
	for _, unit := range []string{"ns", "µs", "ms", "s"} {
		if quantity < 999.5 {
			return fmt.Sprintf("%.3g %s", quantity, unit)
		}
		quantity /= 1000
	}
	return fmt.Sprintf("%.0f s", nanoseconds/1e9)
}

// measure returns how long f took, and the bytes that the process allocated meanwhile.
// It waits for the work that a GPU has queued, and panics if that went wrong.
func measure(f func()) (time.Duration, uint64) {
	var before, after runtime.MemStats
	devices.Wait()
	runtime.ReadMemStats(&before)
	start := time.Now()
	f()
	devices.Wait()
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	return took, after.TotalAlloc - before.TotalAlloc
}

func timeOnce(c *call) error {
	cell := c.In(c.cell)
	if strings.TrimSpace(cell.Code) == "" {
		return errUsage
	}
	var values []any
	var failure *repl.Failure
	var took time.Duration
	var bytes uint64
	err := fault.Catch(func() { took, bytes = measure(func() { values, failure = c.session.Evaluate(c.ctx, cell) }) })
	if err = cmp.Or(asError(failure), err); err != nil {
		return err
	}
	c.printf("%s, %s allocated\n", duration(float64(took)), fault.Bytes(int(bytes)))
	return asError(c.session.Show(c.ctx, values))
}

// timeitFlags reads -n and -r from the start of text, and returns how many bytes they take.
func timeitFlags(text string) (loops, runs, length int) {
	flag := regexp.MustCompile(`^[ \t]+-([nr]) ?([1-9]\d{0,8})\b`)
	for {
		match := flag.FindStringSubmatch(text[length:])
		if match == nil {
			return loops, runs, length
		}
		length += len(match[0])
		if n, _ := strconv.Atoi(match[2]); match[1] == "n" {
			loops = n
		} else {
			runs = n
		}
	}
}

func timeMany(c *call) error {
	loops, runs, _ := timeitFlags(" " + c.Argument)
	repeat, err := c.compileLoop()
	if err != nil {
		return err
	}
	var times []time.Duration
	var bytes uint64
	if failure := c.session.Engine().Call(c.ctx, func() {
		if loops == 0 {
			loops = calibrate(repeat)
		}
		start := time.Now()
		for len(times) < runs || runs == 0 && len(times) < defaultRuns && time.Since(start) < totalTime {
			took, allocated := measure(func() { repeat(loops) })
			times, bytes = append(times, took), bytes+allocated
		}
	}); failure != nil {
		return failed{failure}
	}
	slices.Sort(times)
	each := func(run int) string { return duration(float64(times[run]) / float64(loops)) }
	c.printf("%s per loop, %s allocated (median of %s of %s; %s to %s)\n",
		each(len(times)/2), fault.Bytes(int(bytes/uint64(loops*len(times)))),
		fault.Count(len(times), "run"), fault.Count(loops, "loop"), each(0), each(len(times)-1))
	return nil
}

// calibrate finds how many loops fill a run, and warms the code up meanwhile.
func calibrate(repeat func(loops int)) int {
	const sample = runTime / 10
	for loops := 1; ; loops *= 10 {
		took, _ := measure(func() { repeat(loops) })
		if sample < took && took < time.Second { // a cold start or a busy machine may have slowed it
			again, _ := measure(func() { repeat(loops) })
			took = min(took, again)
		}
		if took >= sample || loops >= maxLoops {
			return loops * int(runTime/max(took, sample)+1)
		}
	}
}

// compileLoop turns the command's code into a function that repeats it. What the code declares stays inside.
func (c *call) compileLoop() (func(loops int), error) {
	cell := c.In(c.cell)
	code := cell.Code
	if strings.TrimSpace(code) == "" {
		return nil, errUsage
	}
	// Go wants the value of an expression used, unless it is a call that has none or several.
	uses := []string{""}
	if _, err := parser.ParseExpr(code); err == nil {
		uses = []string{"_ =", ""}
	}
	cell.Line-- // the wrapper has a line of its own
	var failure *repl.Failure
	for _, use := range uses {
		cell.Code = "(func(timeitLoops int) { for range timeitLoops { " + use + "\n" + code + "\n} })"
		var values []any
		if values, failure = c.session.Engine().Run(c.ctx, cell); failure != nil {
			continue
		}
		if len(values) == 1 {
			if repeat, ok := values[0].(func(int)); ok {
				return repeat, nil
			}
		}
		return nil, errUsage // the code closed the wrapper's braces
	}
	return nil, failed{failure}
}
