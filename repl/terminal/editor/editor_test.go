package editor_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/editor"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// braces is a language of words and nested braces.
type braces struct{ words []string }

func (braces) Highlight(string) []editor.Span { return nil }

func (b braces) Complete(code string, cursor int) repl.Completions {
	c := repl.Completions{Start: strings.LastIndexAny(code[:cursor], " \n\t(") + 1, End: cursor}
	for _, word := range b.words {
		if strings.HasPrefix(word, code[c.Start:cursor]) {
			c.Candidates = append(c.Candidates, repl.Candidate{Text: word, Signature: "int"})
		}
	}
	return c
}

func depth(code string) int { return strings.Count(code, "{") - strings.Count(code, "}") }

func (braces) Unfinished(code string) bool { return depth(code) > 0 }

func (braces) Indent(code string) (string, bool) {
	return strings.Repeat("\t", max(depth(code), 0)), true
}

func newEditor(theme editor.Theme) *editor.Editor {
	words := []string{"gather", "gate", "rank", "größe", "grün"}
	for i := range 30 {
		words = append(words, fmt.Sprintf("w%02d", i))
	}
	return editor.New(editor.Config{
		Prompt: ">>> ", Continuation: "... ", Language: braces{words}, Theme: theme,
		History: []string{"x := 1", "if x {\n\ty()\n}", "Xs := 2", "x := 1", "x := 3"},
	})
}

// press types a script, in which ‹name› is a key and ‹=text› a paste.
func press(e *editor.Editor, script string) (outcome editor.Outcome) {
	for script != "" {
		r, size := utf8.DecodeRuneInString(script)
		key := tty.Key{Name: tty.Typed, Text: string(r)}
		if script = script[size:]; r == '‹' {
			key.Name, script, _ = strings.Cut(script, "›")
			if text, pasted := strings.CutPrefix(key.Name, "="); pasted {
				key = tty.Key{Name: tty.Pasted, Text: text}
			}
		}
		outcome = e.Press(key)
		e.View(40, 12)
	}
	return outcome
}

func TestKeys(t *testing.T) {
	for script, want := range map[string]string{
		"ab‹left›c‹home›d‹end›e":           "dacbe|",
		"e\u0301👨‍👩‍👧‹backspace›‹left›":    "|e\u0301",
		"f(a, bc)‹alt-b›‹alt-b›‹alt-f›":    "f(a|, bc)",
		"a bc de‹ctrl-w›‹ctrl-w›x‹ctrl-y›": "a xbc de|",
		"abc‹left›‹ctrl-u›":                "|c",
		"abc‹left›‹ctrl-k›":                "ab|",
		"ab‹home›‹ctrl-d›":                 "|b",
		"ab cd‹ctrl-u›‹ctrl-_›":            "ab cd|",
		"ab cd‹ctrl-_›":                    "ab|",

		"a {‹enter›b‹enter›}":                  "a {\n\tb\n}|",
		"a‹alt-enter›b‹up›‹enter›":             "a\n|\nb",
		"‹=abcd\nx\n世界›‹up›‹up›":               "abcd|\nx\n世界",
		"a {‹enter›‹tab›":                      "a {\n\t\t|",
		"‹=a {\nb\t}\n›":                       "a {\nb\t}\n|",
		"‹=>>> a {\n...\n... }\nout\n>>> b\n›": "a {\n\n}\nb\n|",

		"‹up›‹up›":                        "x := 1|",
		"x‹up›‹up›‹up›":                   "x := 1|",
		"x‹up›‹up›‹down›‹down›‹down›":     "x|",
		"i‹up›‹up›":                       "if x {\n|\ty()\n}",
		"‹ctrl-r›xs‹tab›":                 "|Xs := 2",
		"‹ctrl-r›:=‹ctrl-r›‹ctrl-r›‹end›": "Xs := 2|",
		"a‹ctrl-r›y(‹ctrl-g›":             "a|",
		"a‹ctrl-r›Y‹tab›":                 "a|",

		"f(r‹tab›":              "f(rank|",
		"ga‹tab›":               "gat|",
		"gr‹tab›":               "gr|",
		"ga‹tab›‹tab›‹tab›(":    "gate(|",
		"ga‹tab›‹shift-tab›":    "gate|",
		"ga‹tab›‹tab›‹escape›":  "gat|",
		"w‹tab›1‹tab›‹tab›":     "w11|",
		"w‹tab›‹tab›‹down›":     "w06|",
		"ga x‹left›‹left›‹tab›": "gat| x",
	} {
		e := newEditor(editor.Theme{})
		press(e, script)
		if text, cursor := e.Text(); text[:cursor]+"|"+text[cursor:] != want {
			t.Errorf("%q gives %q, want %q", script, text[:cursor]+"|"+text[cursor:], want)
		}
	}
}

func TestOutcomes(t *testing.T) {
	for script, want := range map[string]editor.Outcome{
		"ab‹left›‹enter›":            editor.Submitted,
		"a {‹enter›":                 editor.Editing,
		"a {‹enter›}‹enter›":         editor.Submitted,
		"‹=a\nb›‹up›‹enter›":         editor.Editing,
		"‹=a\nb›‹up›‹ctrl-x›":        editor.Submitted,
		"ga‹tab›‹tab›‹enter›":        editor.Editing,
		"ga‹tab›‹enter›":             editor.Submitted,
		"‹ctrl-r›y(‹enter›":          editor.Submitted,
		"a‹ctrl-r›no such it‹enter›": editor.Editing,
		"a‹ctrl-c›":                  editor.Cancelled,
		"‹ctrl-d›":                   editor.Ended,
		"a‹ctrl-d›":                  editor.Editing,
		"a‹shift-tab›":               editor.Help,
	} {
		if got := press(newEditor(editor.Theme{}), script); got != want {
			t.Errorf("%q gives outcome %d, want %d", script, got, want)
		}
	}
}

func TestSuggestionNeedsAStyleOfItsOwn(t *testing.T) {
	for theme, want := range map[editor.Theme]string{{Faint: "2"}: "x := 3", {}: "x"} {
		e := newEditor(theme)
		press(e, "x‹right›")
		if text, _ := e.Text(); text != want {
			t.Errorf("with theme %q: %q, want %q", theme, text, want)
		}
	}
}

func picture(frame tty.Frame) string {
	var text strings.Builder
	for _, row := range frame.Rows {
		text.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return fmt.Sprint(text.String(), frame.Cursor)
}

func TestView(t *testing.T) {
	tall := "‹=1\n2\n3\n4\n5\n6\n7\n8›"
	for _, c := range []struct {
		script        string
		width, height int
		want          string
	}{
		{"ab世界", 10, 5, ">>> ab世\n    界\n{1 6}"},
		{tall, 20, 3, "↑   6\n... 7\n... 8\n{2 5}"},
		{tall + "‹up›‹up›‹up›", 20, 3, "↑   3\n... 4\n↓   5\n{2 5}"},
		{"ga‹tab›‹tab›", 30, 9, ">>> gather\n> gather  int\n  gate    int\n{0 10}"},
		{"w‹tab›‹shift-tab›", 26, 6, ">>> w29\n  w24   w25   w26   w27\n  w28 > w29\n  30 of 30 · int\n{0 7}"},
		{"‹ctrl-r›zz", 40, 6, ">>>\nsearch: zz   no match\n{0 4}"},
	} {
		e := newEditor(editor.Theme{})
		press(e, c.script)
		if got := picture(e.View(c.width, c.height)); got != c.want {
			t.Errorf("%q shows\n%s\nwant\n%s", c.script, got, c.want)
		}
	}
}

func TestSecretIsNeverShown(t *testing.T) {
	e := editor.New(editor.Config{Prompt: "key: ", Secret: true})
	press(e, "hunter2")
	if got := picture(e.View(80, 24)) + picture(tty.Frame{Rows: e.Transcript()}); got != "key:\n{0 5}key:\n{0 0}" {
		t.Errorf("shows %q", got)
	}
}

func TestAnyKeysKeepTheFrameInAnyWindow(t *testing.T) {
	keys := strings.Fields(`a g w x { } 世 ́ ‹enter› ‹alt-enter› ‹tab› ‹shift-tab› ‹backspace› ‹delete› ‹left› ‹right› ‹up› ‹down›
		‹home› ‹end› ‹ctrl-k› ‹ctrl-u› ‹ctrl-w› ‹ctrl-y› ‹ctrl-r› ‹ctrl-_› ‹escape› ‹page-up› ‹alt-<› ‹=0123456789012345678901234›`)
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		e := newEditor(editor.Theme{Faint: "2"})
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 50, 200).Draw(t, "keys") {
			press(e, key)
			width, height := rapid.IntRange(2, 30).Draw(t, "width"), rapid.IntRange(1, 8).Draw(t, "height")
			frame := e.View(width, height)
			if len(frame.Rows) > height || frame.Cursor.Row >= len(frame.Rows) || frame.Cursor.Row < 0 || frame.Cursor.Column >= width {
				t.Fatalf("does not fit:\n%s", picture(frame))
			}
			for _, row := range frame.Rows {
				if row.Width() >= width {
					t.Fatalf("too wide:\n%s", picture(frame))
				}
			}
			if text, cursor := e.Text(); !utf8.ValidString(text[:cursor]) {
				t.Fatalf("cursor %d is inside a character of %q", cursor, text)
			}
		}
	})
}
