// Package fault holds the error that misuse of the library panics with.
package fault

import "fmt"

// Error says which call was misused and how.
type Error struct {
	Op      string // the function that the user called; empty when the cause lies outside any one call
	Message string // what was found, the rule and, where the input points to one, the fix
}

func (e *Error) Error() string {
	if e == nil {
		return "<nil>"
	}
	if e.Op == "" {
		return e.Message
	}
	return e.Op + ": " + e.Message
}

// Op is the name of the function that the user called, passed down to whatever may refuse the call.
type Op string

// Errorf returns the error to panic with. An empty Op stands for the one on the call stack, if there is one.
func (op Op) Errorf(format string, args ...any) *Error {
	if op == "" {
		op = caller()
	}
	return &Error{Op: string(op), Message: fmt.Sprintf(format, args...)}
}

// Catch runs f and returns the *Error that it panicked with, if any. Other panics pass through.
func Catch(f func()) error {
	if err := Recover[Error](f); err != nil {
		return err
	}
	return nil
}

// Recover runs f and returns the *E that it panicked with, or nil. Other panics pass through.
func Recover[E any](f func()) (err *E) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *E:
			err = r
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

// Count returns "1 row" or "3 rows".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case noun == "index":
		noun = "indices"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Ints prints a slice that may be too long for a message.
func Ints(values []int) string {
	const shown = 12
	if len(values) <= shown {
		return fmt.Sprint(values)
	}
	head := fmt.Sprint(values[:shown])
	return fmt.Sprintf("%s … %d more]", head[:len(head)-1], len(values)-shown)
}

// Range says which indices something with n items takes.
func Range(name string, n int) string {
	if n == 0 {
		return name + " has no items"
	}
	return fmt.Sprintf("%s has %s; want 0 to %d", name, Count(n, "item"), n-1)
}

// Bytes returns a size of memory, such as "1.5 GiB".
func Bytes(n int) string {
	size, unit := float64(n), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"} {
		if size >= 999.5 {
			size, unit = size/1024, larger
		}
	}
	return fmt.Sprintf("%.3g %s", size, unit)
}
