package browser

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

func TestExplainInJupyterLab(t *testing.T) {
	l := newLab(t)
	cells := []string{
		`x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
func loss(x *ragged.Tensor) *ragged.Tensor {
	return ops.Total(ops.Mul(x, x))
}`,
		`%%explain
picked := ops.Gather(x, []int{1, 3, 1})
signed := ops.Cond([]bool{true, false, true}, picked, ops.Neg, ops.Exp)
slope := ops.Grad(loss, signed)
padded := ops.Pad(ragged.Of([][]string{{` + strconv.Quote(hostile) + `}, {}}), "")`,
		`var y *ragged.Tensor
run := visual.Trace(func() {
	y = ops.Sum(ops.Filter(x, ops.Less(x, 5)), 0)
	ops.Gather(y, []int{4})
})
run`,
		"run.Origin(y, 1)",
	}
	opened := func(cell int) string { return output(cell) + `.querySelector("details[open]")` }
	shows := func(cell int, text string) {
		t.Helper()
		l.await(fmt.Sprintf(`%s.querySelectorAll("details[open]").length === 1 && %s.firstChild.innerText.includes(%q)`, output(cell), opened(cell), text))
	}
	click := func(element string) {
		x, y := l.centre(element)
		l.do(chromedp.MouseClickXY(x, y))
	}
	path := l.writeNotebook("explain.ipynb", cells...)
	l.openNotebook("explain.ipynb")
	l.run(0)
	l.run(1, "cell 2:2", "gradient of Mul", "1 of 10")
	shows(1, "Gather")
	chart := opened(1) + `.querySelector(".tensorrepl-chart")`
	l.hover(chart, "6", "result[1][0]\n6\nfrom x[3]")
	click(output(1) + `.querySelectorAll("button")[1]`)
	shows(1, "Cond")
	l.hover(chart, "403.4", "result[1][0]\n403.4\nfrom picked[1]")
	l.screenshot("explain")
	l.await("!" + output(1) + `.querySelector("img:not([src^=data]), mjx-container")`)

	l.run(2, "indices[0] is 4")
	shows(2, "Gather failed")
	l.run(3, "It comes from 2 rows", "x[1][0:2]")
	eval[bool](l.tab, `jupyterapp.commands.execute("apputils:change-theme", {theme: "JupyterLab Dark"}).then(() => true)`)
	l.await(`!document.getElementById("jupyterlab-splash")`)
	l.screenshot("explain-dark")

	// Without scripts, the steps still open to their words and pictures.
	untrusted := l.writeNotebook("untrusted.ipynb", cells...)
	jupyterenv.Output(t, l.env.Command(binary.Path(t), "run", path, "--output", untrusted))
	l.openNotebook("untrusted.ipynb")
	shows(1, "Gather")
	second := output(1) + `.querySelectorAll("details")[1]`
	click(second + ".firstChild")
	l.await(pictureShows(second) + " && " + second + `.innerText.includes("[1] ← picked[1]") && !` + output(1) + `.querySelector("script, button")`)
	l.screenshot("explain-untrusted")
	l.checkConsole()
}
