package foreign

import (
	"encoding/json"
	"fmt"
	"html"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// EChart is any of go-echarts' charts.
type EChart interface {
	Validate()
	JSON() map[string]any
	GetAssets() opts.Assets
}

// echart is drawn by ECharts where scripts run, and elsewhere from its sketch. It does not use go-echarts' own
// page, which puts labels into a script unescaped.
type echart struct {
	sketch
	option scene.Option
	addOns []string // the scripts that it needs besides ECharts
}

// FromECharts returns a chart as it is now.
func FromECharts(chart EChart) Picture {
	chart.Validate()
	var c echart
	var look opts.Initialization
	if value := reflect.Indirect(reflect.ValueOf(chart)); value.Kind() == reflect.Struct {
		if field := value.FieldByName("Initialization"); field.IsValid() {
			look, _ = field.Interface().(opts.Initialization)
		}
	}
	option := chart.JSON()
	if look.Theme != "dark" && look.BackgroundColor == "" {
		option["backgroundColor"] = "white" // its text is dark, whatever the page is
	}
	text, err := json.Marshal(option)
	if err != nil {
		panic(fault.Op("").Errorf("the chart cannot be shown: %v; ECharts takes nil for a missing value", err))
	}
	c.option = scene.Option{JSON: text, Width: look.Width, Height: look.Height, Theme: look.Theme}
	c.findFunctions(reflect.ValueOf(option))
	c.sketch = sketchOf(text)
	for _, asset := range chart.GetAssets().JSAssets.Values {
		if name := path.Base(asset); name != opts.EchartsJS && name != opts.CompatibleEchartsJS && !strings.Contains(asset, "themes/") {
			c.addOns = append(c.addOns, name)
		}
	}
	return &c
}

// findFunctions collects what opts.FuncOpts made. That marks a string, but so could a label, so the type decides.
// The value has been marshalled, so it has no cycle.
func (c *echart) findFunctions(v reflect.Value) {
	const marker = "__f__"
	switch v.Kind() {
	case reflect.String:
		code, marked := strings.CutPrefix(v.String(), marker)
		f := scene.Function{Key: v.String(), Code: strings.TrimSuffix(code, marker)}
		if marked && v.Type() == reflect.TypeFor[types.FuncStr]() && !slices.Contains(c.option.Functions, f) {
			c.option.Functions = append(c.option.Functions, f)
		}
	case reflect.Pointer, reflect.Interface:
		c.findFunctions(v.Elem())
	case reflect.Map, reflect.Slice, reflect.Array:
		for _, element := range v.Seq2() {
			c.findFunctions(element)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				c.findFunctions(value)
			}
		}
	}
}

func (c *echart) Lines(width, height int) []styled.Line {
	if p := c.plot(); p != nil {
		return Plot{p}.Lines(width, height)
	}
	lines := c.listing(width)
	if len(c.addOns) > 0 {
		note := fmt.Sprintf("Drawing it takes %s, which only the page from its Render method loads.", strings.Join(c.addOns, " and "))
		lines = append(lines, inert(styled.Faint, note).Wrap(width, 0)...)
	}
	return lines
}

func (c *echart) HTML(echarts func() (string, []scene.Source)) string {
	const columns = 100
	static := ""
	if p := c.plot(); p != nil {
		static = Plot{p}.HTML(nil)
	} else {
		static = `<pre class="mathjax_ignore tex2jax_ignore">` + html.EscapeString(styled.Text(c.Lines(columns, 0), columns, false)) + "</pre>"
	}
	if len(c.addOns) > 0 || len(c.Series) == 0 {
		return static
	}
	script, sources := echarts()
	return script + c.option.HTML(static, sources)
}
