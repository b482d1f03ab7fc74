package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// sketch is as much of an ECharts option as can be shown without ECharts.
type sketch struct {
	Title        struct{ Text string }
	XAxis, YAxis []axis
	Series       []series
}

type axis struct {
	Name, Type string
	Data       []any
	Inverse    bool
}

type series struct {
	Name, Type, Stack, Step string
	Data                    []struct {
		Name  string
		Value any
	}
}

func sketchOf(option []byte) (s sketch) {
	_ = json.Unmarshal(option, &s) // what has another form is left out, and then is listed and not drawn
	return s
}

// plot returns the chart as gonum would draw it, or nil unless it is plain lines, bars and points on one pair of axes.
func (s sketch) plot() *plot.Plot {
	isPlain := func(a axis) bool { return !a.Inverse && slices.Contains([]string{"", "category", "value"}, a.Type) }
	if len(s.Series) == 0 || len(s.XAxis) != 1 || len(s.YAxis) != 1 || !isPlain(s.XAxis[0]) || !isPlain(s.YAxis[0]) ||
		s.YAxis[0].Type == "category" || s.YAxis[0].Data != nil {
		return nil
	}
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = s.Title.Text, s.XAxis[0].Name, s.YAxis[0].Name, true
	for k, one := range s.Series {
		points, ok := one.points(s.XAxis[0])
		if !ok {
			return nil
		}
		var drawn interface {
			plot.Plotter
			plot.Thumbnailer
		}
		switch ink := plotutil.Color(k); one.Type {
		case "line":
			drawn = &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink, Width: 1.5}}
		case "scatter":
			drawn = &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2.5, Shape: plotutil.Shape(k)}}
		case "bar":
			bars, share := &plotter.Polygon{Color: ink}, 0.8/float64(len(s.Series))
			for _, point := range points {
				left := point.X - 0.4 + share*float64(k)
				bars.XYs = append(bars.XYs, plotter.XYs{{X: left}, {X: left, Y: point.Y}, {X: left + share, Y: point.Y}, {X: left + share}})
			}
			drawn = bars
		default:
			return nil
		}
		if p.Add(drawn); one.Name != "" {
			p.Legend.Add(one.Name, drawn)
		}
	}
	p.Legend.ThumbnailWidth = vg.Points(12)
	p.Y.Max += (p.Y.Max - p.Y.Min) * 0.08 * float64(min(len(s.Series), 8)) // room for the legend
	if names := s.XAxis[0].Data; len(names) > 0 && s.XAxis[0].Type != "value" {
		p.X.Tick.Marker = someTicks(names)
	}
	return p
}

// points returns a series' values where ECharts puts them, unless one is missing or the series is stacked or stepped.
func (s series) points(x axis) (points plotter.XYs, ok bool) {
	for i, item := range s.Data {
		place, value := any(float64(i)), item.Value
		if pair, isPair := value.([]any); isPair && len(pair) >= 2 && x.Type == "value" {
			place, value = pair[0], pair[1]
		} else if x.Type == "value" {
			return nil, false
		}
		px, okX := place.(float64)
		py, okY := value.(float64)
		if !okX || !okY {
			return nil, false
		}
		points = append(points, plotter.XY{X: px, Y: py})
	}
	return points, len(points) > 0 && s.Stack == "" && s.Step == ""
}

// someTicks labels as many categories as there is room for.
func someTicks(names []any) (ticks plot.ConstantTicks) {
	const room, gap = 70, 2 // characters
	longest := 0
	for _, name := range names {
		longest = max(longest, styled.Width(fmt.Sprint(name)))
	}
	for i := 0; i < len(names); i += 1 + len(names)*(longest+gap)/room {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fmt.Sprint(names[i])})
	}
	return ticks
}

// listing names the series, with the first values of each.
func (s sketch) listing(width int) []styled.Line {
	const mostSeries = 12
	lines := inert(styled.Strong, cmp.Or(s.Title.Text, "ECharts chart")).Wrap(width, 2)
	if len(s.Series) == 0 {
		return append(lines, styled.Faint.Of("no series yet"))
	}
	styled.Walk(len(s.Series), styled.Ends(len(s.Series), mostSeries), func(k int) {
		one := s.Series[k]
		var values []string
		for _, item := range one.Data[:min(len(one.Data), width)] {
			text := item.Name
			if item.Value != nil {
				text += " " + fmt.Sprint(item.Value)
			}
			values = append(values, cmp.Or(strings.TrimSpace(text), "null"))
		}
		lines = append(lines, styled.Concat(inert(styled.Faint, one.Type+" "), inert(styled.Plain, one.Name),
			styled.Faint.Of(" · "+styled.Counted(len(one.Data), "value")+"  "), inert(styled.Plain, strings.Join(values, ", "))).Shorten(width))
	}, func(n int) { lines = append(lines, styled.CutRows(n)) })
	return lines
}

func inert(style styled.Style, text string) styled.Line { return style.Of(figure.Inert(text)) }
