// Package console connects package display to the session that runs the user's code.
package console

import "sync/atomic"

// Screen is where values are shown and questions asked.
type Screen interface {
	// Show shows v. A display with an id can be replaced by a later call that has the same id and update set.
	Show(v any, id string, update bool) error
	Clear(wait bool)
	Input(prompt string, password bool) (string, error)
}

var attached atomic.Pointer[Screen]

// Attach makes s the screen of the whole process.
func Attach(s Screen) { attached.Store(&s) }

// Attached returns the screen of the process, or nil in an ordinary program.
func Attached() Screen {
	if s := attached.Load(); s != nil {
		return *s
	}
	return nil
}
