// Package manual_test runs the manual's examples, and follows its links. CONTRIBUTING.md lists the kinds of example.
package manual_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl/worker"
)

var update = flag.Bool("update", false, "rewrite the output in the manual's transcripts")

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == worker.Argument {
		worker.Serve()
	}
	m.Run()
}

func TestEveryExampleRuns(t *testing.T) {
	for _, p := range readPages(t) {
		t.Run(path.Base(p.name), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			if path.Dir(p.name) == "." && bytes.Contains(p.source, []byte("```")) {
				r.checkOut()
			}
			current, err := r.read(p)
			if *update && current != nil {
				err = os.WriteFile(filepath.Join(testenv.Root(t), p.name), current, 0o600)
			}
			r.must(err)
		})
	}
}

// read follows every block of a page. If only transcripts are wrong, it also returns the page with those put right.
func (r *reader) read(p page) (current []byte, err error) {
	blocks, err := p.blocks()
	if err != nil {
		return nil, err
	}
	var outdated, unused error
	for _, b := range blocks {
		place := fmt.Sprintf("%s:%d", p.name, b.line)
		switch {
		case b.notRun != "":
			r.t.Logf("%s: not run: %s", place, b.notRun)
		case b.file != "":
			unused = fmt.Errorf("%s: no example uses %s", place, b.file)
		default:
			unused = nil
		}
		transcript, err := r.follow(b)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		if b.isTranscript() && b.notRun == "" && !b.shows(transcript) {
			outdated = errors.Join(outdated, fmt.Errorf("%s: the reader sees this, which -update would write:\n%s", place, transcript))
			if current == nil {
				current = p.source
			}
			current = bytes.Replace(current, []byte(b.text+"```"), []byte(transcript+"```"), 1)
		}
	}
	if unused != nil {
		return nil, unused
	}
	return current, outdated
}

func TestAWrongExampleFails(t *testing.T) {
	for want, markdown := range map[string]string{
		"needs a language":       "~~~\n1 + 1\n~~~",
		"between fences":         "    1 + 1",
		"nothing runs":           "~~~text\n1 + 1\n~~~",
		"undefined: y":           "- in a list\n  ~~~go\n  y + 1\n  ~~~",
		">>> 1 + 1\n2\n":         "~~~repl\n>>> 1 + 1\n3\n~~~",
		"$ echo 1 s\n1 s\n":      "<!-- varies: \\d -->\n~~~console\n$ echo 1 s\n2 ms\n~~~",
		"exit status 1":          "~~~sh\nfalse | cat\ntrue\n~~~",
		"exit status 3":          "<!-- not run: `exit 2` is slow -->\n~~~sh\nexit 2\nexit 3\n~~~",
		"no line starts so":      "<!-- not run: `sleep` is slow -->\n~~~sh\ntrue\n~~~",
		"reaches outside":        "~~~sh\necho /opt/hub\n~~~",
		"is no mark":             "<!-- not run -->\n~~~sh\ntrue\n~~~",
		"no example uses a.txt":  "~~~text file=a.txt\none\n~~~",
		"has these lines 0 time": "~~~text file=a.txt\none\n~~~\n~~~diff file=a.txt\n-two\n+three\n~~~",
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := newReader(t).read(parsePage("wrong.md", []byte(markdown+"\n"))); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
