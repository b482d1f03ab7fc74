package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func TestOtherLibrariesPlotsInAnExportedPage(t *testing.T) {
	echarts(t)
	const marked = "__f__window.ran = true__f__" // as opts.FuncOpts marks code
	program := `import ("gonum.org/v1/plot"; "github.com/go-echarts/go-echarts/v2/charts"; "github.com/go-echarts/go-echarts/v2/opts")
		p, bar, text := plot.New(), charts.NewBar(), ` + strconv.Quote(hostile) + `
		p.Title.Text = text + "\x1b"
		bar.SetGlobalOptions(charts.WithYAxisOpts(opts.YAxis{AxisLabel: &opts.AxisLabel{Formatter: opts.FuncOpts("v => v + \" kg\"")}}))
		bar.SetXAxis([]string{text, "` + marked + `"}).AddSeries(text, []opts.BarData{{Value: 3}, {Value: 1}})
		Display(p); bar`
	dir := t.TempDir()
	source, page := filepath.Join(dir, "plots.go"), filepath.Join(dir, "plots.html")
	if err := os.WriteFile(source, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), binary.Path(t), "run", source, "--output", page).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	b := newTab(t)
	b.mockInternet(nil)
	b.visit(page, "")
	b.await(pictureShows(`document.querySelector(".output")`))
	b.await(label(firstChart, "3 kg"))
	b.await(label(firstChart, marked))
	b.await(fmt.Sprintf(`%s.lastChild.lastChild.innerText?.includes(%q)`, firstChart, hostile), func() {
		b.centre(firstChart)
		at := eval[[2]float64](b, fmt.Sprintf(`((box, [x, y]) => [box.x + x, box.y + y])(%s.lastChild.getBoundingClientRect(), %s.convertToPixel({gridIndex: 0}, [0, 1]))`, firstChart, instance))
		b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	})
	b.screenshot("foreign")
	if eval[bool](b, "Boolean(window.ran)") || eval[int](b, "document.images.length") != 2 {
		t.Error("a label became code or an image")
	}
	b.checkConsole()
}
