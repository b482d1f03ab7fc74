// Command peers times the cases of cases.txt, from a cell and as a Go library, beside the fastest of NumPy, PyTorch,
// Arrow, TensorFlow and Awkward. The script "run" installs those and starts it in this folder.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"time"
)

var (
	python   = flag.String("python", "python3", "an interpreter that has the peers")
	programs = flag.String("programs", os.TempDir(), "the `folder` to build in")
	onlyCase = flag.String("case", ".*", "time the cases whose whole name matches this `regexp`; \"core\" is the core eight")
	onlyOn   = flag.String("input", ".*", "time the inputs whose whole name matches this `regexp`")
	all      = flag.Bool("all", false, "time each case on every input that suits it")
	seed     = flag.Int("seed", int(time.Now().Unix()), "for the sizes and the values; the clock by default")
	batch    = flag.Float64("batch", 0.02, "`seconds` in each timed batch; the core eight get five times as long")
	record   = flag.String("record", "", "keep the results in this `file`, and go on from those that it has")
	budget   = flag.Duration("for", time.Hour, "with -record, start no case after so long, and exit with status 3")
	against  = flag.String("against", "", "take the seed and the peers' times from this recorded `file`, and time only our side")
	compiled = flag.Bool("library", true, "time the compiled library too")
	profile  = flag.String("profile", "", "write the compiled library's CPU profile, for one case and input, to this `file`")
	page     = flag.String("publish", "", "put the results into this Markdown `file`, and do not print them")
	larger   = flag.Float64("larger", 1, "make the inputs so many `times` as large")
	growth   = flag.Bool("growth", false, "show instead how our time and memory grow with the input, and along a loop; needs Linux")
	verbose  = flag.Bool("v", false, "say why a peer's method does not count")
)

var errUnfinished = errors.New("out of time; run the same command again")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); errors.Is(err, errUnfinished) {
		log.Print(err)
		os.Exit(3)
	} else if err != nil {
		log.Fatal(err)
	}
}

// A bench is the state of a run.
type bench struct {
	*table
	setting
	binary, library string
	rivals          rivals // without a process if there are earlier results
	earlier, done   results
	deadline        time.Time
	unmatched       error // reported last, so that one case does not cost the whole run
}

func run() (err error) {
	b := bench{done: results{Seed: *seed}, deadline: time.Now().Add(*budget)}
	if b.table, err = readTable(); err != nil {
		return err
	}
	if b.binary, err = build(*programs+"/tensorrepl", "../../cmd/tensorrepl"); err != nil {
		return err
	}
	if b.library, err = b.buildLibrary(*programs); err != nil {
		return err
	}
	if *against != "" {
		if err := b.earlier.read(*against); err != nil || len(b.earlier.Rows) == 0 {
			return cmp.Or(err, fmt.Errorf("%s has no results", *against))
		}
		b.done.Seed, b.done.Versions = b.earlier.Seed, b.earlier.Versions
	}
	if err := b.done.read(*record); err != nil {
		return err
	}
	jobs, err := b.remaining()
	if err != nil {
		return err
	}
	b.setting = setting{seed: b.done.Seed, scale: *larger * (0.9 + 0.2*rand.New(rand.NewPCG(uint64(b.done.Seed), 0)).Float64()), data: "../../../shared/data"}
	if *growth {
		return errors.Join(b.growth(jobs), b.residence())
	}
	if *against == "" && len(jobs) > 0 {
		cmd := exec.Command(*python, "-B", "python/serve.py")
		cmd.Stderr = os.Stderr
		b.rivals = rivals{start(cmd), *verbose}
		defer b.rivals.close()
		b.done.Versions = b.rivals.ask(call("versions"))
	}
	for _, group := range byInput(jobs) {
		if err := b.timeInput(group); err != nil {
			return err
		}
	}
	if *page != "" {
		return errors.Join(publish(*page, b.done.markdown()), b.unmatched)
	}
	fmt.Print(b.done.markdown())
	return b.unmatched
}

// remaining returns the jobs that the flags ask for and that have no result yet.
func (b *bench) remaining() ([]job, error) {
	cases, err1 := regexp.Compile("^(" + *onlyCase + ")$")
	inputs, err2 := regexp.Compile("^(" + *onlyOn + ")$")
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(b.spread(*all || *growth), func(j job) bool {
		_, done := b.done.find(j)
		_, known := b.earlier.find(j)
		wanted := (cases.MatchString(j.of.name) || j.core && cases.MatchString("core")) && inputs.MatchString(j.input.name)
		return done || !wanted || *against != "" && !known
	}), nil
}

func byInput(jobs []job) (groups [][]job) {
	for i, j := range jobs {
		if i == 0 || j.inputName() != jobs[i-1].inputName() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], j)
	}
	return groups
}

// timeInput times jobs that share an input, in fresh processes.
func (b *bench) timeInput(jobs []job) (err error) {
	if b.scratch, err = os.MkdirTemp("", "peers"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	cells := startSession(b.binary, b.setting, jobs[0])
	defer cells.close()
	var library *process
	if *compiled {
		cmd := b.command(jobs[0].dtype, b.library, jobs[0].input.name)
		cmd.Env = append(cmd.Env, "PEERS_PROFILE="+*profile)
		library = start(cmd)
		defer library.close()
	}
	for _, j := range jobs {
		if *record != "" && time.Now().After(b.deadline) {
			return errUnfinished
		}
		r, err := b.timeJob(j, cells, library)
		if err != nil {
			if err = fmt.Errorf("%s on %s: %w", j.of.name, j.inputName(), err); !errors.Is(err, errUnmatched) {
				return err
			}
			b.unmatched = errors.Join(b.unmatched, err)
			continue
		}
		log.Printf("%s on %s: %s", r.Case, r.Input, times(r.ratio()))
		b.done.Rows = append(b.done.Rows, r)
		if *record != "" {
			if err := b.done.write(*record); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) timeJob(j job, cells *session, library *process) (r row, err error) {
	batch := *batch
	if j.core {
		batch *= 5
	}
	r, known := b.earlier.find(j)
	r.Case, r.Input, r.Core, r.Cell, r.Library, r.Move = j.of.name, j.inputName(), j.core, 0, 0, 0
	cells.define(b.sessionOperands(j, !known))
	if library != nil {
		library.tell(j.of.name)
		library.seconds("1") // or it would make its operands while the cell is timed
		defer library.tell("0")
	}
	bytes, _ := j.of.find("core")
	moves := j.core && j.input.has("large")
	if moves {
		cells.run("move := mover(" + bytes + ")")
		defer cells.run("move = nil")
	}
	var rival method
	for range rounds {
		keepLeast(&r.Cell, perCall(warmed(cells.timer(j.of.code)), batch))
		if moves {
			keepLeast(&r.Move, perCall(cells.timer("move()"), batch/2))
		}
		if rival.seconds != nil {
			keepLeast(&r.Theirs, perCall(rival.seconds, batch))
			b.rivals.rest()
		} else if !known && cells.err == nil {
			if rival, r.Theirs, err = b.rivals.fastest(b.table, cells, j.of, batch); err != nil {
				break
			}
			r.Peer = rival.key
		}
		if library != nil {
			keepLeast(&r.Library, perCall(warmed(compiledTimer(library)), batch))
			err = cmp.Or(err, library.err)
		}
	}
	return r, cmp.Or(cells.err, err)
}
