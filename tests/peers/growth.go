package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"
)

// A cost is the seconds that a call takes, and the most bytes that its process held, inputs included.
type cost struct{ seconds, bytes float64 }

// growth prints what each case costs on ten times its first large input, over what it costs on that input.
func (b *bench) growth(jobs []job) error {
	type growthRow struct {
		job
		time, memory float64
	}
	var rows []growthRow
	for _, j := range jobs {
		if !j.input.has("large") || slices.ContainsFunc(rows, func(r growthRow) bool { return r.of == j.of }) {
			continue
		}
		once, err1 := b.costAt(j, 1)
		tenfold, err2 := b.costAt(j, 10)
		if err := cmp.Or(err1, err2); err != nil {
			return fmt.Errorf("%s on %s: %w", j.of.name, j.inputName(), err)
		}
		rows = append(rows, growthRow{j, tenfold.seconds / once.seconds, tenfold.bytes / once.bytes})
		log.Printf("%s on %s: %s, then %s", j.of.name, j.inputName(), duration(once.seconds), duration(tenfold.seconds))
	}
	slices.SortFunc(rows, func(a, b growthRow) int { return cmp.Compare(b.time, a.time) })
	fmt.Println("| case | input | time | peak memory |\n|---|---|--:|--:|")
	for _, r := range rows {
		fmt.Printf("| %s | %s | %s | %s |\n", r.of.name, r.inputName(), digits(r.time, 3)+"×", digits(r.memory, 3)+"×")
	}
	return nil
}

// costAt runs a case in a process of its own, on an input of some times the usual size. Its time is that of the quickest
// of four calls, which leaves out the first touch of fresh memory.
func (b *bench) costAt(j job, times float64) (c cost, err error) {
	s := b.setting
	if s.scale *= times; j.input.has("rows") {
		s.scale /= 4 // which makes its bytes those of the others
	}
	if s.scratch, err = os.MkdirTemp("", "peers"); err != nil {
		return c, err
	}
	defer os.RemoveAll(s.scratch)
	library := start(s.command(j.dtype, b.library, j.input.name))
	defer library.close()
	library.tell(j.of.name)
	c.seconds = min(library.seconds("1"), library.seconds("1"), library.seconds("1"), library.seconds("1"))
	if library.err != nil {
		return c, library.err
	}
	c.bytes, err = statusBytes(library.cmd.Process.Pid, "VmHWM")
	return c, err
}

// residence prints a session's resident memory along ten thousand large ops, and after it has been idle.
func (b *bench) residence() error {
	short := b.inputs[slices.IndexFunc(b.inputs, func(e *entry) bool { return e.name == "short" })]
	cells := startSession(b.binary, b.setting, job{input: short})
	defer cells.close()
	worker := int(cells.seconds("fmt.Println(os.Getpid())"))
	show := func(when, code string) error {
		cells.run(code)
		resident, err := statusBytes(worker, "VmRSS")
		fmt.Printf("%s: %.0f MB resident\n", when, resident/1e6)
		return cmp.Or(cells.err, err)
	}
	err := show("At first", "")
	for ops := 2000; ops <= 10_000 && err == nil; ops += 2000 {
		err = show(fmt.Sprint("After ", ops, " ops"), "for range 500 { ops.Sum(ops.Mul(x, 2), 0); ops.Last(x); ops.Pad(x, 0) }")
	}
	return cmp.Or(err, show("After 15 idle seconds", "time.Sleep(15 * time.Second)"))
}

// statusBytes reads a size from what Linux says of a process.
func statusBytes(pid int, field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	size := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if size == nil {
		return 0, cmp.Or(err, fmt.Errorf("process %d has no %s", pid, field))
	}
	kib, err := strconv.ParseFloat(string(size[1]), 64)
	return kib * 1024, err
}
