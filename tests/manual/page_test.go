package manual_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

// page is a Markdown file of the manual.
type page struct {
	name   string // from the repository's root, with slashes
	source []byte
	tree   ast.Node
}

func parsePage(name string, source []byte) page {
	return page{name, source, goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))}
}

func readPages(t *testing.T) (pages []page) {
	root := testenv.Root(t)
	for _, folder := range []string{"", "docs/"} {
		paths, _ := filepath.Glob(filepath.Join(root, folder, "*.md"))
		if len(paths) == 0 {
			t.Fatalf("no page in %s/%s", root, folder)
		}
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, parsePage(folder+filepath.Base(path), source))
		}
	}
	return pages
}

// nodesOf returns the nodes of one type under a node, in the order of the text.
func nodesOf[N ast.Node](parent ast.Node) (found []N) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if node, ok := child.(N); ok {
			found = append(found, node)
		}
		found = append(found, nodesOf[N](child)...)
	}
	return found
}

// block is a fenced example, with what the comments above it say.
type block struct {
	line     int // of its opening fence
	language string
	file     string // that it writes or changes
	text     string

	notRun string         // why not; if that quotes some of its commands, the others are run
	needs  []string       // programs, and variables that start with $
	varies *regexp.Regexp // what may differ in its output
}

var (
	fenceInfo = regexp.MustCompile(`^(\w+)(?: file=(\S+))?$`)
	mark      = regexp.MustCompile(`^<!-- (not run|needs|varies): (.+) -->\s*$`)
)

func (p page) lineOf(offset int) int { return 1 + strings.Count(string(p.source[:offset]), "\n") }

func (p page) blocks() (blocks []block, err error) {
	if indented := nodesOf[*ast.CodeBlock](p.tree); len(indented) > 0 {
		return nil, fmt.Errorf("%s:%d: put this code between fences", p.name, p.lineOf(indented[0].Lines().At(0).Start))
	}
	for _, fence := range nodesOf[*ast.FencedCodeBlock](p.tree) {
		b := block{line: p.lineOf(fence.Pos()), text: string(fence.Lines().Value(p.source))}
		if err := b.readMarks(fence, p.source); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; CONTRIBUTING.md lists the kinds of example", p.name, b.line, err)
		}
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func (b *block) readMarks(fence *ast.FencedCodeBlock, source []byte) (err error) {
	var info []string
	if fence.Info != nil {
		info = fenceInfo.FindStringSubmatch(string(fence.Info.Value(source)))
	}
	if info == nil {
		return errors.New("the fence needs a language, and after that only file=PATH")
	}
	b.language, b.file = info[1], info[2]
	for above := fence.PreviousSibling(); above != nil && above.Kind() == ast.KindHTMLBlock; above = above.PreviousSibling() {
		comment := string(above.Lines().Value(source))
		switch match := mark.FindStringSubmatch(comment); {
		case match == nil:
			return fmt.Errorf("%q is no mark", comment)
		case match[1] == "not run":
			b.notRun = match[2]
		case match[1] == "needs":
			b.needs = strings.Fields(match[2])
		default:
			if b.varies, err = regexp.Compile(match[2]); err != nil {
				return err
			}
		}
	}
	return nil
}

var quoted = regexp.MustCompile("`([^`]+)`")

// toRun returns the text without the commands that are not run.
func (b block) toRun() (string, error) {
	commands := quoted.FindAllStringSubmatch(b.notRun, -1)
	if b.notRun != "" && commands == nil {
		return "", nil
	}
	if commands != nil && b.isTranscript() {
		return "", errors.New("a transcript is run whole or not at all")
	}
	rest := b.text
	for _, command := range commands {
		line := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(command[1]) + `.*\n`)
		if !line.MatchString(rest) {
			return "", fmt.Errorf("the mark quotes %s, but no line starts so", command[0])
		}
		rest = line.ReplaceAllString(rest, "")
	}
	return rest, nil
}

func (b block) isTranscript() bool { return b.language == "repl" || b.language == "console" }

// shows reports whether a transcript is the block's own.
func (b block) shows(transcript string) bool {
	steady := func(s string) string {
		if b.varies != nil {
			s = b.varies.ReplaceAllString(s, "")
		}
		return strings.TrimSpace(regexp.MustCompile(`(?m) +$`).ReplaceAllString(s, ""))
	}
	return steady(transcript) == steady(b.text)
}
