package display

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/tensorrepl/tensorrepl/internal/console"
)

// Display shows v now, as it would be shown as the last expression of a cell.
// In an ordinary program it prints v's plain text. Cells can leave out the package name.
func Display(v any) error { return current().Show(v, "", false) }

// Handle names a display whose content can be replaced, from a later cell or another goroutine too.
type Handle struct{ id string }

// Live shows v and returns a handle for replacing it.
func Live(v any) *Handle {
	h := &Handle{id: rand.Text()}
	must(current().Show(v, h.id, false))
	return h
}

// Update replaces what h shows with v.
func (h *Handle) Update(v any) {
	if h == nil || h.id == "" {
		panic(errors.New("display: Update: the handle is nil; want one from display.Live"))
	}
	must(current().Show(v, h.id, true))
}

// Clear removes the cell's output. With wait it does so only when the next output arrives, which avoids flicker.
func Clear(wait bool) { current().Clear(wait) }

// Input asks the user for a line of text. It returns io.EOF where nobody can answer.
func Input(prompt string) (string, error) { return current().Input(prompt, false) }

// Password is Input for text that must not be shown as it is typed.
func Password(prompt string) (string, error) { return current().Input(prompt, true) }

func current() console.Screen {
	if s := console.Attached(); s != nil {
		return s
	}
	return stdio{}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// stdio is the screen of an ordinary program.
type stdio struct{}

func (stdio) Show(v any, _ string, _ bool) error {
	if content, ok := Render(v); ok {
		v = content.Data[MIMETypeText]
	}
	_, err := fmt.Println(v)
	return err
}

func (stdio) Clear(bool) {}

func (stdio) Input(prompt string, password bool) (string, error) {
	fmt.Print(prompt)
	if fd := int(os.Stdin.Fd()); password && term.IsTerminal(fd) {
		defer fmt.Println()
		line, err := term.ReadPassword(fd)
		return string(line), err
	}
	// Byte by byte, so that the program's own reads of os.Stdin miss nothing.
	var line []byte
	for b := make([]byte, 1); ; line = append(line, b[0]) {
		if _, err := os.Stdin.Read(b); err != nil && len(line) == 0 {
			return "", err
		} else if err != nil || b[0] == '\n' {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
	}
}
