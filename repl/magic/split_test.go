package magic

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
)

func notGo(string) bool { return false }

func TestSplit(t *testing.T) {
	for code, want := range map[string]string{
		"":                             "",
		"x := 1\ny := 2":               "0 «x := 1\ny := 2»",
		"%cd a b\n\n  $ls it's\nx":     "0 %cd «a b»; 2 $ «ls it's»; 3 «x»",
		"// why\n!ls `\nx\n%who\n":     "0 «// why»; 1 ! «ls `»; 2 «x»; 3 %who «»",
		"f(\n!a)\nb := c &&\n!d":       "0 «f(\n!a)\nb := c &&\n!d»",
		"x // a\n%who":                 "0 «x // a»; 1 %who «»",
		"s := `\n%who\n`\n/*\n$ls */":  "0 «s := `\n%who\n`\n/*\n$ls */»",
		"%time if a {\n!b\n}\nc\n%who": "0 %time «if a {»; 3 «c»; 4 %who «»",
		"%time\na\nb":                  "0 %time «»",
		"a\n%%writefile f\n%who\n!ls":  "0 «a»; 1 %%writefile «f»",
		"!a \\\nb\nc":                  "0 ! «a \\\nb»; 2 «c»",
		"ops.Sum?":                     "0 ? «ops.Sum»",
		"x := 1 // why?":               "0 «x := 1 // why?»",
	} {
		var got []string
		for _, part := range Split(code, notGo) {
			if part.Sigil == "" {
				got = append(got, fmt.Sprintf("%d «%s»", part.Line, part.Text))
			} else {
				got = append(got, fmt.Sprintf("%d %s «%s»", part.Line, part.Sigil+part.Name, part.Argument))
			}
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q\n got: %q\nwant: %q", code, got, want)
		}
	}
}

func TestReadiness(t *testing.T) {
	for status, codes := range map[repl.Status][]string{
		repl.Complete:   {"", "%who", "!echo {", "?ops.", "ops?", "%time f()", "%%time\nf()\n", "%%writefile a\n{\n", "%cd a\nf()"},
		repl.Incomplete: {"for {", "%time for {", "%timeit -n 3 f(", "%%time", "%%writefile a\nb", "%%time\nfor {\n", "!ls \\", "%cd a\nif b {"},
	} {
		for _, code := range codes {
			if got := Readiness(code).Status; got != status {
				t.Errorf("%q is %s, want %s", code, got, status)
			}
		}
	}
}

// FuzzSplit checks that the parts hold all of a cell, in place, and can be completed anywhere.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"%timeit -n 3 f(\n)\n!a \\\r\nb", "x /*\n*/\n%%writefile -a f\n", " ?a\n%cd \"a", "a??", "0\xff\n00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		end := 0
		for _, part := range Split(code, notGo) {
			if strings.TrimSpace(code[end:part.Offset]) != "" || !strings.HasPrefix(code[part.Offset:], part.Text) ||
				part.Line != strings.Count(code[:part.Offset], "\n") || len(part.Go()) != len(part.Text) {
				t.Fatalf("%+v is out of place", part)
			}
			end = part.Offset + len(part.Text)
			for cursor := range min(len(part.Text), 40) + 1 {
				if got, ok := part.Complete(cursor); ok && (got.Start < 0 || got.Start > got.End || got.End != cursor) {
					t.Fatalf("%+v at %d completes %d to %d", part, cursor, got.Start, got.End)
				}
			}
		}
		if strings.TrimSpace(code[end:]) != "" {
			t.Fatalf("%q is in no part", code[end:])
		}
	})
}
