package session

import (
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/magic"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

func (s *Session) split(code string) []magic.Part {
	return magic.Split(code, func(string) bool { return false })
}
func (s *Session) hints(string, int) []string { return nil }
func (s *Session) Complete(_ string, cursor int) repl.Completions {
	return repl.Completions{Start: cursor, End: cursor}
}
func (s *Session) Inspect(string, int, display.Medium) (display.Data, bool) {
	return display.Data{}, false
}
func (s *Session) IsComplete(code string) repl.Readiness { return magic.Readiness(code) }
