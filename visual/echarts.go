package visual

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
)

// echartsVariable names a local copy of echarts.min.js, with which charts go live offline.
const echartsVariable = "TENSORREPL_ECHARTS"

var publishedECharts = scene.Source{
	URL:       "https://cdn.jsdelivr.net/npm/echarts@6.1.0/dist/echarts.min.js",
	Integrity: "sha384-C2iskrW/uPW46KzOjrvJIQo4YkV8lkD+QS0CrDN18IIPIpT/g2USu8bTP3nvmIAD",
}

var echartsSent atomic.Bool

// echartsForNotebook returns a script to put before a chart, and where else the page can find ECharts.
// Jupyter serves the folder of a kernel's spec, so a copy there costs the notebook nothing. Any
// other copy, a megabyte, travels with the first chart.
func echartsForNotebook() (script string, sources []scene.Source) {
	sources = []scene.Source{publishedECharts}
	path := os.Getenv(echartsVariable)
	if path == "" {
		return "", sources
	}
	folder, file := filepath.Split(path)
	if _, err := os.Stat(filepath.Join(folder, "kernel.json")); err == nil {
		served := "kernelspecs/" + url.PathEscape(filepath.Base(folder)) + "/" + url.PathEscape(file)
		return "", []scene.Source{{URL: served, OnServer: true}, publishedECharts}
	}
	if echartsSent.Swap(true) {
		return "", sources
	}
	script, err := inlineECharts()
	if err != nil {
		fmt.Fprintln(os.Stderr, err) // the chart is still worth showing
	}
	return script, sources
}

// inlineECharts returns the local copy as a script element, or nothing if none is named.
func inlineECharts() (string, error) {
	path := os.Getenv(echartsVariable)
	if path == "" {
		return "", nil
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", echartsVariable, err)
	}
	// The parameter hides require.js, under which ECharts would set no global.
	return "<script>(function (define) {\n" + scene.InScript(string(code)) + "\n}).call(window)</script>", nil
}
