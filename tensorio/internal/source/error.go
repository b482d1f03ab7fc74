package source

import (
	"errors"
	"fmt"
	"io"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Error is a fault in a file, or a value that a format cannot hold. Readers and writers panic with it, and
// [Catch] recovers it.
type Error struct {
	Line, Column int // from 1, or 0 if the fault has none; Column counts characters
	Cause        error
}

func (e *Error) Error() string {
	switch {
	case e.Line == 0:
		return e.Cause.Error()
	case e.Column == 0:
		return fmt.Sprintf("%d: %v", e.Line, e.Cause)
	}
	return fmt.Sprintf("%d:%d: %v", e.Line, e.Column, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns the error to panic with.
func Errorf(format string, args ...any) *Error { return OnLine(0, format, args...) }

// OnLine returns the error to panic with for a fault in text.
func OnLine(line int, format string, args ...any) *Error {
	return &Error{Line: line, Cause: fmt.Errorf(format, args...)}
}

// Check panics if a library returned an error while it read something.
func Check(err error, what string) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		panic(Errorf("%s is cut short", what))
	} else if err != nil {
		panic(Errorf("%s is damaged: %v", what, err))
	}
}

// Within runs work, and says of a fault that it lies at the place described.
func Within(work func(), format string, args ...any) {
	if err := fault.Recover[Error](work); err != nil {
		panic(Errorf("%s: %v", fmt.Sprintf(format, args...), err))
	}
}

// Catch runs work and returns the *Error or the *fault.Error that it panicked with.
func Catch(work func()) error {
	var found *Error
	if err := fault.Catch(func() { found = fault.Recover[Error](work) }); found == nil {
		return err
	}
	return found
}
