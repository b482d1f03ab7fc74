package visual

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"gonum.org/v1/plot"

	"github.com/tensorrepl/tensorrepl/visual/display"
	"github.com/tensorrepl/tensorrepl/visual/internal/foreign"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// renderForeign shows a gonum plot or a go-echarts chart, and reports false for any other value.
func renderForeign(v any, m display.Medium) (display.Data, bool) {
	var picture foreign.Picture
	switch v := v.(type) {
	case *plot.Plot:
		picture = foreign.Plot{Plot: v}
	case *charts.RectChart: // the part of a chart that SetGlobalOptions returns
		return display.Data{}, true
	case foreign.EChart:
		picture = foreign.FromECharts(v)
	default:
		return display.Data{}, false
	}
	width, height := window(m)
	data := display.MIMEMap{display.MIMETypeText: styled.Text(picture.Lines(width, height), width, m.Color)}
	if m.Rich {
		data[display.MIMETypeHTML] = picture.HTML(echartsForNotebook)
	}
	return display.Data{Data: data}, true
}
