package assist_test

import (
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/assist"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

const earlierCell = `
import str "strings"

type base struct{ id int }
func (base) Describe() string { return "" }
type doc struct {
	base
	title string
	body  *ragged.Tensor
}
func (d *doc) retitle(title string, loud bool) {}

calls := 0
func load() *ragged.Tensor { calls++; return nil }
func largest[T int | float64](values ...T) T { return values[0] }

x := ragged.Of([][]int{{1, 2}, {3}})
größe := 2
table := ops.Rank(x, 0)
events := ragged.Record("muons", ragged.Record("pt", x, "phi", x), "met", x, "say \"hi\"", x)
docs := []doc{{body: events}}
var nothing *ragged.Tensor
`

// newAssistant returns an assistant, and its engine, in which earlierCell has run.
func newAssistant(t testing.TB) (*assist.Assistant, *engine.Engine) {
	t.Helper()
	e := engine.New(engine.Options{})
	if _, failure := e.Run(t.Context(), repl.Cell{Code: earlierCell, Name: "cell 1"}); failure != nil {
		t.Fatal(failure.Text())
	}
	return assist.New(e), e
}

// marked returns code without its ‸, and where that stood: at the end, if nowhere.
func marked(code string) (string, int) {
	before, after, _ := strings.Cut(code, "‸")
	return before + after, len(before)
}
