// Package editor edits one cell of many lines. It is a state machine that takes keys and gives frames;
// it does no I/O and knows no Go, so it is tested without a terminal. Unlike a readline library, it scrolls
// a cell taller than the window, and lets output arrive above the cell while that is being typed.
//
// It is not for other programs to import: its names may change in any release.
package editor

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// Language is what the editor needs to know about the text.
type Language interface {
	// Highlight returns the styled parts of code, in order.
	Highlight(code string) []Span
	Complete(code string, cursor int) repl.Completions
	// Unfinished reports whether code needs another line.
	Unfinished(code string) bool
	// Indent returns the indentation for the last line of code, which may still be empty.
	// It reports false where white space is content, as in a raw string.
	Indent(code string) (indent string, ok bool)
}

// Span styles the bytes from Start up to End.
type Span struct {
	Start, End int
	Style      tty.Style
}

// Theme styles what the editor adds to the text. The zero Theme is plain.
type Theme struct{ Prompt, Faint, Selected tty.Style }

// Config describes what is to be edited.
type Config struct {
	Prompt       string
	Continuation string   // the prompt of later lines
	Language     Language // nil for a line of plain text
	Secret       bool     // the text is not shown
	History      []string // oldest first
	Theme        Theme
}

// Outcome is what a key asks of the editor's caller.
type Outcome int

// The outcomes.
const (
	Editing   Outcome = iota // nothing
	Submitted                // run the text
	Cancelled                // drop the text
	Ended                    // there is no more input
	Help                     // document what is at the cursor
	Wipe                     // clear the window
	Suspend                  // return to the shell for now
)

// Editor holds a cell while it is being typed.
type Editor struct {
	Config
	buffer
	undo     []buffer
	lastKey  string
	killed   string   // what the latest run of deleting keys removed
	goal     int      // the column that a run of Up and Down keeps to
	top      int      // the offset of the first row in view
	recalled []string // the draft, then each history entry stepped back to
	menu     *menu    // non-nil while completions are shown
	search   *search  // non-nil while searching history
	hint     tty.Row
}

// New returns an editor with no text.
func New(config Config) *Editor { return &Editor{Config: config} }

// Text returns the text, and the cursor's byte offset in it.
func (e *Editor) Text() (text string, cursor int) { return e.text, e.cursor }

// SetHint sets a line to show below the text.
func (e *Editor) SetHint(hint tty.Row) { e.hint = hint }

// maxUndo bounds the copies of the text that are kept.
const maxUndo = 200

// Press handles a key.
func (e *Editor) Press(key tty.Key) Outcome {
	defer func() { e.lastKey = key.Name }()
	if key.Name == "ctrl-_" {
		e.menu, e.search = nil, nil
		if last := len(e.undo) - 1; last >= 0 {
			e.buffer, e.undo = e.undo[last], e.undo[:last]
		}
		return Editing
	}
	before, outcome := e.buffer, Editing
	if !e.searchKey(key) && !e.menuKey(key) {
		outcome = e.editKey(key)
	}
	inWord := key.Name == tty.Typed && e.lastKey == tty.Typed && key.Text != " "
	if e.text != before.text && !inWord {
		e.undo = append(e.undo[max(len(e.undo)+1-maxUndo, 0):], before)
	}
	return outcome
}

func (e *Editor) editKey(key tty.Key) Outcome {
	switch key.Name {
	case tty.Typed:
		e.typeText(key.Text)
	case tty.Pasted:
		e.paste(key.Text)
	case "enter":
		if e.Language == nil || e.onLastLine() && !e.Language.Unfinished(e.text) {
			return Submitted
		}
		e.breakLine()
	case "alt-enter", "shift-enter", "ctrl-o":
		e.breakLine()
	case "ctrl-enter", "ctrl-x":
		return Submitted
	case "ctrl-c":
		return Cancelled
	case "ctrl-d", "delete":
		if e.text == "" && key.Name == "ctrl-d" {
			return Ended
		}
		e.cut(e.nextCharacter())
	case "backspace":
		e.cut(e.previousCharacter())
	case "tab":
		e.tab()
	case "shift-tab":
		return Help
	case "ctrl-l":
		return Wipe
	case "ctrl-z":
		return Suspend
	case "ctrl-r":
		e.startSearch()
	case "ctrl-y":
		e.insert(e.killed)
	default:
		e.killKey(key.Name)
		e.moveKey(key.Name)
	}
	return Editing
}

// killKey handles the keys that delete text and keep it for Ctrl-Y.
func (e *Editor) killKey(name string) {
	reach, kills := e.killReach(name)
	if !kills {
		return
	}
	if _, again := e.killReach(e.lastKey); !again {
		e.killed = ""
	}
	if reach < e.cursor {
		e.killed = e.cut(reach) + e.killed
	} else {
		e.killed += e.cut(reach)
	}
}

func (e *Editor) killReach(name string) (offset int, kills bool) {
	switch name {
	case "ctrl-k":
		return max(e.lineEnd(e.cursor), e.nextCharacter()), true
	case "ctrl-u":
		return min(e.lineStart(e.cursor), e.previousCharacter()), true
	case "ctrl-w", "alt-backspace", "ctrl-backspace":
		return e.previousWord(), true
	case "alt-d", "ctrl-delete":
		return e.nextWord(), true
	}
	return 0, false
}

func (e *Editor) moveKey(name string) {
	switch name {
	case "left", "ctrl-b":
		e.cursor = e.previousCharacter()
	case "right", "ctrl-f":
		e.insert(e.suggestion())
		e.cursor = e.nextCharacter()
	case "alt-b", "ctrl-left", "alt-left":
		e.cursor = e.previousWord()
	case "alt-f", "ctrl-right", "alt-right":
		e.cursor = e.nextWord()
	case "home", "ctrl-a":
		e.cursor = e.lineStart(e.cursor)
	case "end", "ctrl-e":
		e.insert(e.suggestion())
		e.cursor = e.lineEnd(e.cursor)
	case "alt-<", "ctrl-home":
		e.cursor = 0
	case "alt->", "ctrl-end":
		e.cursor = len(e.text)
	case "up", "ctrl-p":
		if start := e.lineStart(e.cursor); start > 0 {
			e.moveToLine(start - 1)
		} else {
			e.older()
		}
	case "down", "ctrl-n":
		if end := e.lineEnd(e.cursor); end < len(e.text) {
			e.moveToLine(end + 1)
		} else {
			e.newer()
		}
	case "page-up":
		e.older()
	case "page-down":
		e.newer()
	}
}

// moveToLine moves the cursor to the line that holds offset, keeping its column over shorter lines.
func (e *Editor) moveToLine(offset int) {
	if e.goal == 0 || !slices.Contains([]string{"up", "down", "ctrl-p", "ctrl-n"}, e.lastKey) {
		e.goal = tty.Row{}.Add(e.lineBeforeCursor(), "").Width()
	}
	e.cursor = e.atColumn(offset, e.goal)
}
