package extend_test

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/rivo/uniseg"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

const markup = "</script><b>\x1b[2J波"

func shown(t *testing.T, v any, width int) (text, html string) {
	t.Helper()
	content, ok := visual.Render(v, display.Medium{Rich: true, Width: width})
	if !ok {
		t.Fatalf("a %T does not show itself", v)
	}
	return content.Data[display.MIMETypeText].(string), content.Data[display.MIMETypeHTML].(string)
}

func imageIn(t *testing.T, html, format string) []byte {
	t.Helper()
	found := regexp.MustCompile(`src="data:image/` + regexp.QuoteMeta(format) + `;base64,([^"]*)"`).FindStringSubmatch(html)
	if found == nil {
		t.Fatalf("no %s image in %.200s", format, html)
	}
	file, err := base64.StdEncoding.DecodeString(found[1])
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func rising(points int) *plot.Plot {
	line := &plotter.Line{LineStyle: plotter.DefaultLineStyle}
	for i := range points {
		line.XYs = append(line.XYs, plotter.XY{X: float64(i), Y: float64(i)})
	}
	p := plot.New()
	p.Add(line)
	return p
}

func TestTextInAPlotStaysTextAndFits(t *testing.T) {
	p := rising(3)
	p.Title.Text, p.Y.Label.Text, p.X.Label.Text = markup, markup, strings.Repeat("long ", 99)
	title := charts.WithTitleOpts(opts.Title{Title: markup})
	bar, pie := charts.NewBar(), charts.NewPie()
	bar.SetXAxis([]string{markup}).AddSeries(markup, []opts.BarData{{Value: 1}}).SetGlobalOptions(title)
	pie.AddSeries(markup, []opts.PieData{{Name: markup, Value: 1}}).SetGlobalOptions(title)
	for _, v := range []any{p, bar, pie} {
		for _, width := range []int{20, 80, 300} {
			text, html := shown(t, v, width)
			if !strings.Contains(text, "</script><b>") || strings.Contains(text, "\x1b") || strings.Contains(html, "<b>") {
				t.Errorf("a %T shows as\n%s\n%.500s", v, text, html)
			}
			if slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return uniseg.StringWidth(line) > width }) {
				t.Errorf("wider than %d columns:\n%s", width, text)
			}
		}
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	_, html := shown(t, p, 80)
	if err := xml.Unmarshal(imageIn(t, html, "svg+xml"), &svg); err != nil || !slices.Contains(svg.Texts, "</script><b> [2J波") {
		t.Errorf("the picture reads %q, %v", svg.Texts, err)
	}
}

// inked returns the first and last rows of some text that have a dot in a column.
func inked(text string, column int) (top, bottom int) {
	top = -1
	for row, line := range strings.Split(text, "\n") {
		if characters := []rune(line); column < len(characters) && characters[column] > '\u2800' {
			if bottom = row; top < 0 {
				top = row
			}
		}
	}
	return top, bottom
}

func TestATerminalPictureFollowsTheData(t *testing.T) {
	p := rising(2)
	p.HideAxes()
	text, _ := shown(t, p, 80)
	for column, want := range map[int]int{10: 20, 40: 11, 70: 2} {
		if top, bottom := inked(text, column); top < want-1 || bottom > want+1 {
			t.Errorf("column %d has rows %d to %d, want about %d:\n%s", column, top, bottom, want, text)
		}
	}

	// Both bars start from zero. The axis under them is left out.
	text, _ = shown(t, charts.NewBar().AddSeries("", []opts.BarData{{Value: 1}, {Value: -1}}), 80)
	text = strings.Join(strings.Split(text, "\n")[:21], "\n")
	upTop, upBottom := inked(text, 20)
	downTop, downBottom := inked(text, 60)
	if upTop > 2 || upBottom < downTop-1 || upBottom > downTop || downBottom < 19 {
		t.Errorf("the bars span rows %d to %d and %d to %d:\n%s", upTop, upBottom, downTop, downBottom, text)
	}
}

func TestALargePlotIsSentAsPixels(t *testing.T) {
	_, html := shown(t, rising(30_000), 80)
	if _, err := png.Decode(bytes.NewReader(imageIn(t, html, "png"))); err != nil || len(html) > 300_000 {
		t.Errorf("%d bytes, %v", len(html), err)
	}
}

func TestAChartThatWouldBeMisdrawnIsListed(t *testing.T) {
	stacked := charts.WithBarChartOpts(opts.BarChart{Stack: "all"})
	for want, chart := range map[string]any{
		"bar a · 2 values  1, 2":      charts.NewBar().AddSeries("a", []opts.BarData{{Value: 1}, {Value: 2}}, stacked),
		"line a · 2 values  null, 2":  charts.NewLine().AddSeries("a", []opts.LineData{{}, {Value: 2}}),
		"takes echarts-wordcloud.min": charts.NewWordCloud().AddSeries("a", []opts.WordCloudData{{Name: "w", Value: 2}}),
		"no series yet":               charts.NewLine(),
	} {
		if text, _ := shown(t, chart, 80); !strings.Contains(text, want) {
			t.Errorf("got\n%s\nwant %s", text, want)
		}
	}
	err := ragged.Try(func() { shown(t, charts.NewLine().AddSeries("a", []opts.LineData{{Value: math.NaN()}}), 80) })
	if err == nil || !strings.Contains(err.Error(), "NaN; ECharts takes nil for a missing value") {
		t.Errorf("a NaN gives %v", err)
	}
}
