package browser

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

// lab is a tab on a JupyterLab of its own.
type lab struct {
	*tab
	env *jupyterenv.Env
	dir string
}

func newLab(t *testing.T) *lab {
	t.Helper()
	l := &lab{env: jupyterenv.New(t, "--echarts", echarts(t)), dir: t.TempDir()}
	token := rand.Text()
	server := l.env.Command("jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser",
		"--ServerApp.root_dir="+l.dir, "--ServerApp.base_url=/user/someone/", "--IdentityProvider.token="+token,
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // so that it stops its kernels
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it was told to stop, and may say so with its status

	var said strings.Builder
	address := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*/\S*lab`)
	l.tab = newTab(t)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said.WriteString(lines.Text() + "\n")
		if url := address.FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			l.mockInternet(nil)
			// The server names its address a moment before it listens there.
			l.await(`document.getElementById("jupyter-config-data")`, func() { _ = chromedp.Do(l.ctx, chromedp.Navigate(url+"?token="+token)) })
			l.await("window.jupyterapp")
			eval[bool](l.tab, "jupyterapp.restored.then(() => true)")
			return l
		}
	}
	t.Fatalf("JupyterLab did not start:\n%s", &said)
	return nil
}

func (l *lab) writeNotebook(name string, codes ...string) string {
	l.t.Helper()
	var cells []any
	for i, code := range codes {
		cells = append(cells, map[string]any{
			"cell_type": "code", "id": fmt.Sprint("c", i), "source": code, "metadata": struct{}{}, "outputs": []any{}, "execution_count": nil,
		})
	}
	text, err := json.Marshal(map[string]any{
		"nbformat": 4, "nbformat_minor": 5, "cells": cells,
		"metadata": map[string]any{"kernelspec": map[string]string{"name": "tensorrepl", "display_name": "Go"}},
	})
	path := filepath.Join(l.dir, name)
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		l.t.Fatal(err)
	}
	return path
}

// openNotebook makes a notebook the page's "panel", and waits for its kernel.
func (l *lab) openNotebook(name string) {
	l.t.Helper()
	eval[bool](l.tab, fmt.Sprintf(`jupyterapp.commands.execute("docmanager:open", {path: %q}).then(opened => Boolean(window.panel = opened))`, name))
	l.awaitKernel()
}

func (l *lab) awaitKernel() {
	l.t.Helper()
	l.await(`(kernel => kernel?.status === "idle" && kernel.connectionStatus === "connected")(panel.sessionContext.session?.kernel)`)
}

// output returns an expression for the element that holds a cell's outputs.
func output(cell int) string {
	return fmt.Sprintf("panel.content.widgets[%d].node.querySelector('.jp-OutputArea')", cell)
}

func chartOf(cell int) string { return output(cell) + "?.querySelector('.tensorrepl-chart')" }

// run runs one cell, and waits until its output shows all of some texts. A chart has none until it is live.
func (l *lab) run(cell int, texts ...string) {
	l.t.Helper()
	eval[bool](l.tab, fmt.Sprintf(`panel.content.activeCellIndex = %d, jupyterapp.commands.execute("notebook:run-cell").then(() => true)`, cell))
	for _, text := range texts {
		l.await(fmt.Sprintf("%s?.innerText.includes(%q)", output(cell), text), func() { l.centre(output(cell)) })
	}
}

// screenshotPages pictures the open notebook from top to bottom.
func (l *lab) screenshotPages(name string) {
	const scroller = "panel.content.outerNode"
	eval[bool](l.tab, scroller+".scrollTop = 0, true")
	for page, more := 0, *screenshots != ""; more; page++ {
		l.screenshot(fmt.Sprint(name, "-", page))
		more = eval[bool](l.tab, "(e => e.scrollTop < (e.scrollTop += e.clientHeight, e.scrollTop))("+scroller+")")
	}
}

func TestJupyterLab(t *testing.T) {
	l := newLab(t)
	step := func(name string, run func()) {
		t.Run(name, func(inner *testing.T) {
			l.t = inner
			defer func() { l.t = t }()
			run()
			l.checkConsole()
		})
	}
	const define = "x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})\n"
	const chart = "visual.Reorder(x, ops.Rank(x, 0))"

	step("cells", func() {
		l.writeNotebook("cells.ipynb",
			`import "os"`+"\n"+define+`fmt.Println("to stdout"); fmt.Fprintln(os.Stderr, "to stderr");`,
			"x", "ops.Gather(x, []int{7})", chart, "ragged.Of([][]string{{"+strconv.Quote(hostile)+"}})", `fmt.Println(x.Len(), "items")`)
		l.openNotebook("cells.ipynb")
		l.run(0, "to stdout", "to stderr")
		l.run(1, "4 × var × float32", "[0 2 5 5 6]")
		l.await(output(1) + `.querySelectorAll("tbody tr").length === 4`)
		l.run(2, "Gather: indices[0] is 7")
		l.run(4, strconv.Quote(hostile))
		l.run(3, "4 of 4 items moved")
		l.hover(chartOf(3), "5", "index 0 after, from 1\nlength 3\n[3 4 5]")
		l.screenshot("light")
		eval[bool](l.tab, "Boolean(window.replaced = "+chartOf(3)+")")
		l.run(3, "4 of 4 items moved")
		l.await("!replaced.dataset.live && tensorreplCharts.size === 1")
		l.await("!" + output(4) + `.querySelector("img, mjx-container")`)
	})
	step("dark theme", func() {
		ink := label(chartOf(3), "before") + `.getAttribute("fill")`
		light := eval[string](l.tab, ink)
		eval[bool](l.tab, `jupyterapp.commands.execute("apputils:change-theme", {theme: "JupyterLab Dark"}).then(() => true)`)
		l.await(fmt.Sprintf(`%s !== %q && !document.getElementById("jupyterlab-splash")`, ink, light))
		l.screenshot("dark")
	})
	step("restart", func() {
		eval[bool](l.tab, "panel.sessionContext.restartKernel().then(() => true)")
		l.awaitKernel()
		l.run(5, "undefined: x")
		l.run(0)
		l.run(5, "4 items")
	})
	step("untrusted", func() {
		path := l.writeNotebook("untrusted.ipynb", define+"ragged.FromLengths(x, []int{3, 1})", chart)
		jupyterenv.Output(l.t, l.env.Command(binary.Path(l.t), "run", path, "--output", path))
		l.openNotebook("untrusted.ipynb")
		l.await(pictureShows(chartOf(1)) + " && !" + output(1) + `.querySelector("script")`)
		l.await(output(0) + `.querySelector("details details td[style*=background-color]")`)
		eval[bool](l.tab, output(0)+`.querySelector("details details").open = true`)
		l.screenshot("untrusted")
	})
	step("course", func() {
		jupyterenv.Output(l.t, l.env.Command(binary.Path(l.t), "tutorial", l.dir))
		pattern := "08-*.ipynb" // it has the most kinds of output
		if *screenshots != "" {
			pattern = "[01]*.ipynb"
		}
		paths, _ := filepath.Glob(filepath.Join(l.dir, pattern))
		for _, path := range paths {
			l.openNotebook(filepath.Base(path))
			eval[bool](l.tab, `panel.content.notebookConfig = {...panel.content.notebookConfig, windowingMode: "none"},
				jupyterapp.commands.execute("notebook:run-all-cells").then(() => true)`)
			l.await(`(charts => charts.length && charts.every(chart => chart.dataset.live || chart.closest("details:not([open])")))
				([...panel.node.querySelectorAll(".tensorrepl-chart")]) && panel.node.innerText.includes("Not yet")`)
			l.screenshotPages(filepath.Base(path)[:2])
		}
	})
	step("real data", func() {
		load := func(name string) string {
			return fmt.Sprintf("%s := tensorio.MustLoad(%q)\n%[1]s", name, testenv.Shared(l.t, "data/"+name+".jsonl"))
		}
		l.writeNotebook("data.ipynb", load("litbank"), load("events"),
			`sentences := ops.Flatten(litbank.Field("sentences"), 0)`+"\nvisual.Reorder(sentences, ops.Rank(sentences, 0))",
			"visual.Structure(events)", "visual.Lengths(events)")
		l.openNotebook("data.ipynb")
		for cell, text := range []string{`"Bleak House"`, "10.763697", "1145", "muons.charge", "5,760 slots"} {
			l.run(cell, text)
			l.screenshot(fmt.Sprint("data", cell))
		}
	})
}
