package host

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"sync"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/goroutine"
)

// Override returns the stand-in for a compiled function or method that would end the process, block past an
// interrupt, start a goroutine or bypass Stdin and Stderr. The name is as types.Func.FullName gives it.
func (rt *Runtime) Override(name string) any {
	for _, table := range []func(string) any{rt.exits, rt.waits, rt.starts, rt.streams} {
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
	case "(*sync.Mutex).Unlock":
		return func(m *sync.Mutex) { release(m.TryLock(), m.Unlock, "sync: unlock of unlocked mutex") }
	case "(*sync.RWMutex).Unlock":
		return func(m *sync.RWMutex) { release(m.TryLock(), m.Unlock, "sync: Unlock of unlocked RWMutex") }
	case "(*sync.RWMutex).RUnlock":
		return func(m *sync.RWMutex) {
			if m.TryLock() {
				release(true, m.Unlock, "sync: RUnlock of unlocked RWMutex")
			}
			m.RUnlock()
		}
	}
	return nil
}

// release unlocks, and panics where Go would end the process: if the lock was free.
func release(wasFree bool, unlock func(), message string) {
	unlock()
	if wasFree {
		panic(Error(message))
	}
}

func (rt *Runtime) waits(name string) any {
	switch name {
	case "time.Sleep":
		return func(d time.Duration) {
			signal, stop := rt.stopSignal()
			select {
			case <-time.After(d):
			case <-signal:
				stop()
			}
		}
	case "(*sync.WaitGroup).Wait":
		return func(group *sync.WaitGroup) { rt.wait(group.Wait, func() {}) }
	case "(*sync.Mutex).Lock":
		return func(m *sync.Mutex) { rt.lock(m.TryLock(), m.Lock, m.Unlock) }
	case "(*sync.RWMutex).Lock":
		return func(m *sync.RWMutex) { rt.lock(m.TryLock(), m.Lock, m.Unlock) }
	case "(*sync.RWMutex).RLock":
		return func(m *sync.RWMutex) { rt.lock(m.TryRLock(), m.RLock, m.RUnlock) }
	}
	return nil
}

func (rt *Runtime) lock(acquired bool, lock, unlock func()) {
	if !acquired {
		rt.wait(lock, unlock)
	}
}

// wait blocks on another goroutine. If the caller stops meanwhile, undo gives back what the wait wins later.
func (rt *Runtime) wait(block, undo func()) {
	signal, stop := rt.stopSignal()
	done := make(chan any)
	go func() {
		defer func() {
			select {
			case done <- recover():
			case <-signal:
				undo()
			}
		}()
		block()
	}()
	select {
	case value := <-done:
		if value != nil {
			panic(value)
		}
	case <-signal:
		stop()
	}
}

func (rt *Runtime) starts(name string) any {
	switch name {
	case "(*sync.WaitGroup).Go":
		return func(group *sync.WaitGroup, f func()) { group.Go(rt.contain(f)) }
	case "iter.Pull":
		return rt.pull
	case "time.AfterFunc":
		return func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, rt.contain(f)) }
	case "context.AfterFunc":
		return func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, rt.contain(f)) }
	}
	return nil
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
