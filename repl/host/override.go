package host

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"log"
	"net/http"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/goroutine"
)

// Override returns the stand-in for a compiled function or method that would end the process, block past an
// interrupt, start a goroutine or bypass Stdin and Stderr. The name is as types.Func.FullName gives it.
func (rt *Runtime) Override(name string) any {
	for _, table := range []func(string) any{rt.exits, rt.locks, rt.waits, rt.starts, rt.streams, prints} {
		if f := table(name); f != nil {
			return f
		}
	}
	return nil
}

func (rt *Runtime) exits(name string) any {
	exit := func(status int) { rt.die(&Fault{Kind: Exited, Value: status}) }
	fatal := func(logger *log.Logger, text string) {
		_ = logger.Output(2, text)
		exit(1)
	}
	switch name {
	case "os.Exit":
		return exit
	case "log.Fatal":
		return func(v ...any) { fatal(log.Default(), fmt.Sprint(v...)) }
	case "log.Fatalf":
		return func(format string, v ...any) { fatal(log.Default(), fmt.Sprintf(format, v...)) }
	case "log.Fatalln":
		return func(v ...any) { fatal(log.Default(), fmt.Sprintln(v...)) }
	case "(*log.Logger).Fatal":
		return func(l *log.Logger, v ...any) { fatal(l, fmt.Sprint(v...)) }
	case "(*log.Logger).Fatalf":
		return func(l *log.Logger, format string, v ...any) { fatal(l, fmt.Sprintf(format, v...)) }
	case "(*log.Logger).Fatalln":
		return func(l *log.Logger, v ...any) { fatal(l, fmt.Sprintln(v...)) }
	case "flag.Parse":
		return func() { _ = parseFlags(flag.CommandLine, os.Args[1:], exit) }
	case "(*flag.FlagSet).Parse":
		return func(set *flag.FlagSet, arguments []string) error { return parseFlags(set, arguments, exit) }
	}
	return nil
}

func parseFlags(set *flag.FlagSet, arguments []string, exit func(status int)) error {
	if set.ErrorHandling() != flag.ExitOnError {
		return set.Parse(arguments)
	}
	set.Init(set.Name(), flag.ContinueOnError)
	defer set.Init(set.Name(), flag.ExitOnError)
	if err := set.Parse(arguments); errors.Is(err, flag.ErrHelp) {
		exit(0)
	} else if err != nil {
		exit(2)
	}
	return nil
}

// Restart empties a package's registry for a program that imports it, since registering a name twice panics.
func Restart(path string) {
	switch path {
	case "flag":
		flag.CommandLine = flag.NewFlagSet(os.Args[0], flag.ExitOnError)
		flag.CommandLine.Usage = func() { flag.Usage() }
	case "net/http":
		http.DefaultServeMux = http.NewServeMux()
	}
}

func (rt *Runtime) starts(name string) any {
	switch name {
	case "(*sync.WaitGroup).Go":
		return func(group *sync.WaitGroup, f func()) {
			group.Add(1)
			work := rt.contain(f)
			go func() {
				defer rt.add(group, -1)
				work()
			}()
		}
	case "iter.Pull":
		return rt.pull
	case "runtime.SetFinalizer":
		return rt.setFinalizer
	case "time.AfterFunc":
		return func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, rt.contain(f)) }
	case "context.AfterFunc":
		return func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, rt.contain(f)) }
	}
	return nil
}

// setFinalizer keeps a cell's finalizers off the runtime's one goroutine for them, which the buffer pool needs.
func (rt *Runtime) setFinalizer(object, finalizer any) {
	pointer, f := reflect.ValueOf(object), reflect.ValueOf(finalizer)
	takes := f.Kind() == reflect.Func && f.Type().NumIn() == 1 && pointer.IsValid() && pointer.Type().AssignableTo(f.Type().In(0))
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() || finalizer != nil && !takes { // Go would end the process
		panic(Error(fmt.Sprintf("runtime.SetFinalizer: cannot pass %T to finalizer %T", object, finalizer)))
	}
	if takes && !f.IsNil() {
		finalizer = reflect.MakeFunc(reflect.FuncOf(slices.Collect(f.Type().Ins()), nil, false), func(in []reflect.Value) []reflect.Value {
			rt.Go(Bind(append([]reflect.Value{f}, in...)))
			return nil
		}).Interface()
	}
	runtime.SetFinalizer(object, finalizer)
}

// pull is iter.Pull for a sequence of no values, on which the generic one is built.
// The coroutine takes turns with whoever resumes it, so it acts as that routine.
func (rt *Runtime) pull(seq iter.Seq[struct{}]) (func() (struct{}, bool), func()) {
	var resumer *routine
	adopt := func() {
		if resumer != nil {
			rt.routines.Store(goroutine.ID(), resumer)
		}
	}
	leave := func() { rt.routines.Delete(goroutine.ID()) }
	next, stop := iter.Pull(func(yield func(struct{}) bool) {
		adopt()
		defer leave()
		seq(func(struct{}) bool {
			leave()
			defer adopt()
			return yield(struct{}{})
		})
	})
	return func() (struct{}, bool) { resumer = rt.current(); return next() }, func() { resumer = rt.current(); stop() }
}

func (rt *Runtime) streams(name string) any {
	switch name {
	case "fmt.Scan":
		return func(a ...any) (int, error) { return fmt.Fscan(rt.Reader(os.Stdin), a...) }
	case "fmt.Scanf":
		return func(format string, a ...any) (int, error) { return fmt.Fscanf(rt.Reader(os.Stdin), format, a...) }
	case "fmt.Scanln":
		return func(a ...any) (int, error) { return fmt.Fscanln(rt.Reader(os.Stdin), a...) }
	case "(*os.File).Read":
		return func(f *os.File, b []byte) (int, error) { return rt.Reader(f).Read(b) }
	case "(*os.File).Write":
		return func(f *os.File, b []byte) (int, error) { return rt.Writer(f).Write(b) }
	case "(*os.File).WriteString":
		return func(f *os.File, s string) (int, error) { return io.WriteString(rt.Writer(f), s) }
	}
	return nil
}

// Reader returns f, or its stand-in.
func (rt *Runtime) Reader(f *os.File) io.Reader {
	if f == os.Stdin && rt.Stdin != nil {
		return rt.Stdin
	}
	return f
}

// Writer returns f, or its stand-in.
func (rt *Runtime) Writer(f *os.File) io.Writer {
	if f == os.Stderr {
		return rt.stderr()
	}
	return f
}
