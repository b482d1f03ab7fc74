package visual

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/display"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Verdict says whether the answer to an exercise is right and, if not, how it differs.
type Verdict struct{ differences []string }

// Check compares an answer with what is wanted, as [ragged.Diff] does. Each is a tensor or a Go value.
// A wrong answer is no error, so a notebook with unsolved exercises still runs to its end.
func Check(answer, want any) Verdict {
	return Verdict{array.Diff(argument("Check", "answer", answer), argument("Check", "want", want))}
}

// Right reports whether the answer is what was wanted.
func (v Verdict) Right() bool { return v.differences == nil }

// String returns the verdict as plain text.
func (v Verdict) String() string {
	return v.render(display.Medium{}).Data[display.MIMETypeText].(string)
}

func (v Verdict) render(m display.Medium) display.Data {
	lines, edge := []styled.Line{styled.Strong.Of("✓ Right")}, "#009e73"
	if !v.Right() {
		lines[0], edge = styled.Concat(styled.Strong.Of("✗ Not yet"), styled.Faint.Of(" (a is your answer, and b what is wanted)")), "#e69f00"
	}
	for _, difference := range v.differences {
		lines = append(lines, styled.Plain.Of(difference))
	}
	width, _ := window(m)
	var wrapped []styled.Line
	var marked []string
	for _, line := range lines {
		wrapped, marked = append(wrapped, line.Wrap(width, 2)...), append(marked, line.HTML())
	}
	data := display.MIMEMap{display.MIMETypeText: styled.Text(wrapped, width, m.Color)}
	if m.Rich {
		body := marked[0]
		if !v.Right() { // the differences may give the answer away
			body = "<details><summary>" + body + "</summary>" + strings.Join(marked[1:], "<br>") + "</details>"
		}
		data[display.MIMETypeHTML] = `<div class="mathjax_ignore tex2jax_ignore" style="font-family:Menlo,Consolas,monospace;font-size:13px;` +
			`padding:4px 10px;border-left:4px solid ` + edge + `">` + body + "</div>"
	}
	return display.Data{Data: data}
}
