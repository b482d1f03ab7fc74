package scene

import (
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// layer is one ECharts grid and its custom series: the page itself, or a plot.
type layer struct {
	Marks   []Mark      `json:"marks,omitempty"`
	Series  *zoomable   `json:"series,omitempty"`
	Curves  []liveCurve `json:"curves,omitempty"`
	Cells   *Cells      `json:"cells,omitempty"`
	YStep   float64     `json:"yStep,omitempty"`
	YLabels []string    `json:"yLabels,omitempty"`
}

// echarts returns the scene as an ECharts option, whose data are the corners of the marks, and the
// layers that live.js draws there. Users' text is only in the layers, so go-echarts, which does
// not escape, never sees it.
func (s *Scene) echarts() (option map[string]any, layers []layer) {
	chart := charts.NewCustom()
	chart.XAxisList, chart.YAxisList = nil, nil
	add := func(frame Rect, x opts.XAxis, y opts.YAxis, l layer) {
		index := len(layers)
		x.Type, x.GridIndex, y.Type, y.GridIndex = "value", index, "value", index
		chart.ExtendXAxis(x)
		chart.ExtendYAxis(y)
		chart.SetGlobalOptions(charts.WithGridOpts(opts.Grid{
			Left: pixels(frame.X0), Top: pixels(frame.Y0), Width: pixels(frame.X1 - frame.X0), Height: pixels(frame.Y1 - frame.Y0),
		}))
		data := make([]opts.CustomData, len(l.Marks))
		for i, m := range l.Marks {
			data[i].Value = [4]float64{round(m.At.X0), round(m.At.Y0), round(m.At.X1), round(m.At.Y1)}
		}
		chart.AddSeries("", data, charts.WithCustomChartOpts(opts.CustomChart{XAxisIndex: index, YAxisIndex: index}))
		layers = append(layers, l)
	}

	hidden := opts.Bool(false)
	add(Rect{0, 0, s.Width, s.Height},
		opts.XAxis{Show: hidden, Min: 0, Max: s.Width},
		opts.YAxis{Show: hidden, Min: 0, Max: s.Height, Inverse: opts.Bool(true)},
		layer{Marks: s.Marks, Cells: s.Cells})
	for _, p := range s.Plots {
		if p.Series != nil || p.Curves != nil {
			chart.SetGlobalOptions(charts.WithDataZoomOpts(opts.DataZoom{Type: "slider", XAxisIndex: len(layers), FilterMode: "none"}))
		}
		step, top := p.yAxis()
		add(p.Frame,
			opts.XAxis{Show: opts.Bool(!p.BareX), Min: p.XMin, Max: p.XMax, MinInterval: 1, SplitNumber: max(int((p.XMax-p.XMin)/p.xStep()), 1)},
			opts.YAxis{Min: 0, Max: top},
			layer{Marks: p.Marks, Series: p.Series.zoomable(seriesBytes / len(s.Plots)), Curves: liveCurves(p.Curves), YStep: step, YLabels: p.yLabels()})
	}
	chart.SetGlobalOptions(charts.WithAnimation(false), charts.WithLegendOpts(opts.Legend{Show: hidden}))
	chart.Validate()
	return chart.JSON(), layers
}

func pixels(x float64) string { return strconv.FormatFloat(round(x), 'f', -1, 64) }
