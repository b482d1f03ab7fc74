package editor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// search finds history entries by any part of them, newest first.
type search struct {
	draft   buffer
	query   buffer
	matches []match
	current int
}

// match is an entry with the cursor at the start of what was found.
type match struct {
	buffer
	end int
}

func (e *Editor) startSearch() {
	if e.Language != nil {
		e.search = &search{draft: e.buffer}
	}
}

// searchKey reports whether a search took the key. Any other key ends it, and acts on the entry found.
func (e *Editor) searchKey(key tty.Key) bool {
	s := e.search
	if s == nil {
		return false
	}
	switch key.Name {
	case tty.Typed, tty.Pasted:
		s.query.insert(key.Text)
		s.find(e.History)
	case "backspace":
		s.query.cut(s.query.previousCharacter())
		s.find(e.History)
	case "ctrl-r", "up":
		s.current = min(s.current+1, max(len(s.matches)-1, 0))
	case "ctrl-s", "down":
		s.current = max(s.current-1, 0)
	case "ctrl-c", "ctrl-g":
		e.buffer, e.search = s.draft, nil
		return true
	case "enter":
		e.cursor, e.search = len(e.text), nil
		return len(s.matches) == 0
	default:
		e.search = nil
		return key.Name == "tab"
	}
	if e.buffer = s.draft; len(s.matches) > 0 {
		e.buffer = s.matches[s.current].buffer
	}
	return true
}

// find ignores case unless the query has a capital.
func (s *search) find(history []string) {
	s.matches, s.current = nil, 0
	expression := regexp.QuoteMeta(s.query.text)
	if s.query.text == strings.ToLower(s.query.text) {
		expression = "(?i)" + expression
	}
	pattern, err := regexp.Compile(expression)
	if err != nil || s.query.text == "" {
		return
	}
	seen := map[string]bool{}
	for _, entry := range slices.Backward(history) {
		if found := pattern.FindStringIndex(entry); found != nil && !seen[entry] {
			seen[entry] = true
			s.matches = append(s.matches, match{buffer{entry, found[0]}, found[1]})
		}
	}
}

func (s *search) view(theme Theme) tty.Row {
	row := tty.Row{}.Add("search: ", theme.Prompt).Add(s.query.text, "")
	switch {
	case len(s.matches) > 0:
		return row.Add("   "+ordinal(s.current, len(s.matches))+" · Ctrl-R older · Enter runs · Tab edits", theme.Faint)
	case s.query.text != "":
		return row.Add("   no match", theme.Faint)
	}
	return row
}
