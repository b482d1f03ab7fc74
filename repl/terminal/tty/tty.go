// Package tty drives a terminal: it decodes keys, and keeps an editable frame below scrolling output.
//
// It sends only sequences that every VT100 descendant knows and asks the terminal nothing,
// so it cannot stall on one that does not answer.
//
// It is not for other programs to import: its names may change in any release.
package tty

import (
	"os"

	"golang.org/x/term"
)

const (
	pasteMarksOn  = "\x1b[?2004h"
	pasteMarksOff = "\x1b[?2004l"
)

// Terminal is a terminal in raw mode.
type Terminal struct {
	*Screen
	Keys    <-chan Key       // closed when the terminal goes away
	Resized <-chan os.Signal // the window changed size

	in, out *os.File
	cooked  *term.State
}

// Open puts the terminal in raw mode and starts reading keys from it.
func Open(in, out *os.File) (*Terminal, error) {
	t := &Terminal{in: in, out: out}
	if err := t.takeOver(); err != nil {
		return nil, err
	}
	t.Screen = newScreen(out, func() (int, int) { return Size(out) })
	t.Keys, t.Resized = readKeys(in), resizes()
	return t, nil
}

func (t *Terminal) takeOver() (err error) {
	if t.cooked, err = term.MakeRaw(int(t.in.Fd())); err != nil {
		return err
	}
	if err := enableEscapes(t.out); err != nil {
		return err
	}
	_, err = t.out.WriteString(pasteMarksOn)
	return err
}

// Close gives the terminal back as it was found.
func (t *Terminal) Close() error {
	t.EndLine()
	_, _ = t.out.WriteString(pasteMarksOff) // the mode must be restored even if this fails
	return term.Restore(int(t.in.Fd()), t.cooked)
}

// Suspend hands the terminal to the user's shell until that resumes the program.
func (t *Terminal) Suspend() error {
	if err := t.Close(); err != nil {
		return err
	}
	stopSelf()
	return t.takeOver()
}

// Is reports whether f is a terminal.
func Is(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Size returns the columns and rows of a terminal, or the classic 80 by 24 when it does not say.
func Size(f *os.File) (width, height int) {
	width, height, err := term.GetSize(int(f.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}
