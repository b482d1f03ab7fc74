package browser

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
	"github.com/tensorrepl/tensorrepl/visual"
)

const (
	firstChart = `document.querySelector(".tensorrepl-chart")`
	instance   = "echarts.getInstanceByDom(" + firstChart + ".lastChild)"
	tooltip    = `document.querySelector(".tensorrepl-tip")?.textContent`
	hostile    = `</script><img src=x onerror=alert(1)>__f__$x$`
)

// pictureShows is true when a chart's static picture has loaded and is in view.
func pictureShows(chart string) string {
	return fmt.Sprintf(`(picture => picture?.naturalWidth > 0 && picture.offsetHeight > 0)(%s?.querySelector("img"))`, chart)
}

// open saves a chart as a page, and visits it.
func (b *tab) open(chart *visual.Chart, before string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "chart.html")
	if err := chart.Save(path); err != nil {
		b.t.Fatal(err)
	}
	b.visit(path, before)
}

// visit shows a file after some other markup.
func (b *tab) visit(path, before string) {
	b.t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		b.t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html>%s%s", before, page)
	}))
	b.t.Cleanup(server.Close)
	b.do(chromedp.Navigate(server.URL))
}

// pointAt returns what moves the mouse to a point of the first chart's first plot.
func (b *tab) pointAt(x, y float64) func() {
	return func() {
		at := eval[[2]float64](b, fmt.Sprintf(`((box, [x, y]) => [box.x + x, box.y + y])(%s.lastChild.getBoundingClientRect(), %s.convertToPixel({gridIndex: 1}, [%g, %g]))`,
			firstChart, instance, x, y))
		b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	}
}

// requireJS stands in for the module loader of nbconvert's pages.
const requireJS = `<script>function define() { throw new Error("ECharts saw define") }; define.amd = {}</script>`

func TestSavedPagesWithALocalCopy(t *testing.T) {
	echarts(t)
	b := newTab(t)
	b.mockInternet(nil)

	x := ragged.Of([][]string{{"a", "b"}, {hostile}, {}})
	b.open(visual.Gather(x, []int{1, 1}), requireJS)
	b.hover(firstChart, "[]", "index 2 before, dropped\nlength 0\n[]")
	b.hover(firstChart, "1", "index 1 after, from 1\nlength 1\n["+strconv.Quote(hostile)+"]")
	if eval[bool](b, pictureShows(firstChart)) || eval[int](b, "document.images.length") != 1 {
		t.Error("the static picture still shows, or a label became an image")
	}

	// Zooming in on many sequences ends at single ones.
	lengths, rows := make([]int, 100_000), 0
	for i := range lengths {
		lengths[i] = i % 7
		rows += lengths[i]
	}
	many := ragged.FromLengths(make([]int, rows), lengths)
	b.open(visual.Structure(many), "")
	b.await(firstChart + ".dataset.live")
	b.await(`/^indices \d+ to \d+\nlength 0 to 6, mean \d\.\d$/.test(`+tooltip+")", b.pointAt(50_010, 1))
	eval[bool](b, instance+`.dispatchAction({type: "dataZoom", start: 50, end: 50.02}), true`)
	b.await(tooltip+` === "index 50010\nlength 2"`, b.pointAt(50_010, 1))
	b.screenshot("zoomed")
	b.checkConsole()
}

func TestChartsOfValuesGoLive(t *testing.T) {
	echarts(t)
	b := newTab(t)
	b.mockInternet(nil)
	open := func(chart *visual.Chart) {
		b.open(chart, "")
		b.await(firstChart + ".dataset.live")
	}

	open(visual.Line(hostile, ops.Range(0, 1000, 1), "gaps", []float64{500, math.NaN(), 700, 900}, "none", []int{}))
	eval[bool](b, instance+`.dispatchAction({type: "dataZoom", start: 0, end: 3}), true`)
	b.await(fmt.Sprintf("%s?.endsWith(%q) && %[1]s.startsWith(%[3]q)", tooltip, "\ngaps[1] = NaN", hostile), b.pointAt(1, 2))
	b.screenshot("line")

	open(visual.Histogram([]float64{0.11, 0.12, 0.9}))
	b.await(tooltip+` === "value 0.10 to 0.15\n2 elements"`, b.pointAt(0.5, 1))
	b.screenshot("histogram")

	open(visual.HeatMap([][]float64{{1.5, -2}, {}, {math.NaN(), 0.25, 3}}))
	b.hover(firstChart, "0.25", "row 2, column 1\n0.25")
	b.screenshot("heat")

	open(visual.Offsets(3, []int{0, 2, 1, 4}))
	b.hover(firstChart, "none", "no rows from offset 3 to 4")
	b.screenshot("offsets")

	// Lengths that do not compress travel in bins.
	open(visual.Structure(ops.Uniform(1, ragged.Float32, 1_000_000, ops.Var(1, 5))))
	eval[bool](b, instance+`.dispatchAction({type: "dataZoom", start: 50, end: 50.1}), true`)
	b.await(`/^indices 500\d{3} to 500\d{3}\nlength [12] to [45], mean [23]\.\d$/.test(`+tooltip+")", b.pointAt(500_500, 1))
	b.screenshot("million")
	b.checkConsole()
}

func TestSavedPagesWithoutALocalCopy(t *testing.T) {
	published, err := os.ReadFile(echarts(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(echartsVariable, "")
	x := ragged.Of([][]int{{1}, {2, 3}})
	chart := visual.Reorder(x, ops.Rank(x, 0))

	t.Run("online", func(t *testing.T) {
		b := newTab(t)
		b.mockInternet(published) // so the pinned hash is that of the npm package
		b.open(chart, requireJS)
		b.await(firstChart + ".dataset.live && define.amd")
		b.checkConsole()
	})
	for name, script := range map[string][]byte{"offline": nil, "tampered with": append(published, ' ')} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			b.mockInternet(script)
			b.open(chart, "")
			b.await("window.tensorreplECharts === null && !window.echarts && " + pictureShows(firstChart))
		})
	}
}

func TestExportedTour(t *testing.T) {
	echarts(t)
	env, dir := jupyterenv.New(t), t.TempDir()
	tour := filepath.Join(testenv.Root(t), "notebooks", "01-tour.ipynb")
	b := newTab(t)
	b.mockInternet(nil)

	jupyterenv.Output(t, env.Command(binary.Path(t), "run", tour, "--output", filepath.Join(dir, "run.html")))
	b.visit(filepath.Join(dir, "run.html"), "")
	const allCharts = `[...document.querySelectorAll(".tensorrepl-chart")]`
	b.await(allCharts + ".length === 4 && " + allCharts + ".every(chart => chart.dataset.live)")
	b.screenshot("run")
	b.checkConsole()

	// The stored notebook has only the static pictures.
	jupyterenv.Output(t, env.Command("jupyter-nbconvert", "--to", "html", "--output-dir", dir, tour))
	b.visit(filepath.Join(dir, "01-tour.html"), "")
	b.await(allCharts + ".length === 4 && " + allCharts + ".every(chart => " + pictureShows("chart") + ")")
	b.screenshot("nbconvert")
}
