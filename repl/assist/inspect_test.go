package assist_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

func text(content display.Data) string {
	text, _ := content.Data[display.MIMETypeText].(string)
	return text
}

func TestInspect(t *testing.T) {
	a, _ := newAssistant(t)
	for code, pattern := range map[string]string{
		"ops.Gather":              `^func ops.Gather\(x \*ragged.Tensor, indices any\) \*ragged.Tensor\n\nGather .*\nExample:\n.*ops.Gather\(.*\nOutput:\n`,
		"ops.Gat‸her(x)":          `^func ops.Gather\(`,
		"ops.Gather(x, []int{1, ": `^func ops.Gather\(`,
		"x.Offsets":               `^func \(\*ragged.Tensor\) Offsets\(level int\) \[\]int\n\nOffsets `,
		"ops":                     `^package ops // import ".*/ops"\n\nPackage ops .*\n    Gather +returns `,
		"ragged.Tensor":           `^type ragged.Tensor struct\n.*\nFields and methods:\n    At `,
		"ragged.Float32":          `^const ragged.Float32 `,
		"ops.LastOptions{}.Bias":  `^field Bias \*ragged.Tensor\n\n.`,
		"x":                       `^var x \*ragged.Tensor\n\nValue:\n.*3`,
		"doc":                     `^type doc struct\n.*\n    title +string\n.*\n    retitle +func\(title string, loud bool\)\n$`,
		"str.Cut":                 `^func strings.Cut\(s string, sep string\).*\n\nCut .*\nExample:\n    import "strings"\n`,
		"os":                      `^package os `,
		"mat.NewDense":            `\nSee https://pkg.go.dev/gonum.org/v1/gonum/mat#NewDense\n`,
		"len":                     `^func len\(v T\) int\n\nThe len built-in`,
		"unknown":                 `^$`,
		"ops.Gather(x, nil) ":     `^$`,
	} {
		code, cursor := marked(code)
		doc, found := a.Inspect(code, cursor, display.Medium{})
		if !regexp.MustCompile("(?s)"+pattern).MatchString(text(doc)) || found != (text(doc) != "") {
			t.Errorf("%q gives (%t)\n%s\nwant %s", code, found, text(doc), pattern)
		}
	}
}

func TestANotebookGetsMarkdownToo(t *testing.T) {
	a, _ := newAssistant(t)
	doc, _ := a.Inspect("ops.Gather", 10, display.Medium{Rich: true})
	markdown, _ := doc.Data[display.MIMETypeMarkdown].(string)
	if !strings.HasPrefix(markdown, "```go\nfunc ops.Gather(") || !strings.HasPrefix(text(doc), "func ops.Gather(") {
		t.Errorf("got %q", doc.Data)
	}
}

func TestSignatureLine(t *testing.T) {
	a, _ := newAssistant(t)
	marks := strings.NewReplacer("\x1b[1m", "«", "\x1b[0m", "»")
	for code, want := range map[string]string{
		"ops.Gather(":                   "ops.Gather(«x *ragged.Tensor», indices any) *ragged.Tensor",
		"ops.Gather(x, []int{1, 2, ":    "ops.Gather(x *ragged.Tensor, «indices any») *ragged.Tensor",
		"ops.Gather(ops.First(x), (1 +": "ops.Gather(x *ragged.Tensor, «indices any») *ragged.Tensor",
		"if x.Offsets(int(‸)) {}":       "Offsets(«level int») []int",
		`fmt.Printf("(, %d", 1, 2, `:    "fmt.Printf(format string, «a ...any») (n int, err error)",
		"docs[0].retitle(1, 2, ":        "retitle(title string, loud bool)",
		"largest(":                      "largest(«values ...T») T",
		"append(docs, ":                 "append(s []T, «values ...T») []T",
		"ops.Cond(nil, x, nil, ":        "ops.Cond(…, …, …, «otherwise func(*ragged.Tensor) *ragged.Tensor») *ragged.Tensor",
		"ops.Gather(x, nil)":            "",
		"ops.Grad(func() {\n\t":         "",
		"func f(":                       "",
	} {
		code, cursor := marked(code)
		doc, _ := a.Inspect(code, cursor, display.Medium{Color: true, Width: 70, Height: 1})
		if got := marks.Replace(text(doc)); got != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
}
