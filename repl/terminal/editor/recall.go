package editor

import (
	"slices"
	"strings"
)

// resumeRecall makes the text the draft of a new walk through history, unless the present walk led to it.
func (e *Editor) resumeRecall() {
	if len(e.recalled) == 0 || e.recalled[len(e.recalled)-1] != e.text {
		e.recalled = []string{e.text}
	}
}

// older steps back to the next entry that starts with the draft.
func (e *Editor) older() {
	e.resumeRecall()
	for _, entry := range slices.Backward(e.History) {
		if strings.HasPrefix(entry, e.recalled[0]) && !slices.Contains(e.recalled, entry) {
			e.recalled = append(e.recalled, entry)
			e.buffer, e.goal = atEnd(entry), 0
			return
		}
	}
}

func (e *Editor) newer() {
	if e.resumeRecall(); len(e.recalled) > 1 {
		e.recalled = e.recalled[:len(e.recalled)-1]
		e.buffer, e.goal = atEnd(e.recalled[len(e.recalled)-1]), 0
	}
}

// suggestion returns the rest of the latest one-line entry that starts with the text.
// There is none unless it can be told from the text by its style.
func (e *Editor) suggestion() string {
	if e.text == "" || e.cursor < len(e.text) || e.Theme.Faint == "" || e.menu != nil || e.search != nil {
		return ""
	}
	for _, entry := range slices.Backward(e.History) {
		if rest, ok := strings.CutPrefix(entry, e.text); ok && !strings.Contains(entry, "\n") {
			return rest
		}
	}
	return ""
}
