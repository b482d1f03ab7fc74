package scene

import (
	_ "embed" // for live.js
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"html"
	"regexp"
)

//go:embed live.js
var liveScript string

// Source is a place from which a page can load ECharts.
type Source struct {
	URL       string `json:"url"`
	Integrity string `json:"integrity,omitempty"`
	OnServer  bool   `json:"onServer,omitempty"` // URL is below the Jupyter server's base
}

// HTML returns the scene as a static picture, which is all that an untrusted or offline notebook
// shows, and a script that puts a live chart in its place once ECharts loads from one of sources.
func (s *Scene) HTML(sources ...Source) string {
	picture, call := s.parts(sources)
	return picture + "<script>(() => {\n" + liveScript + "\n" + call + "\n})()</script>"
}

// parts returns the static picture, and the call into live.js that makes it live.
func (s *Scene) parts(sources []Source) (picture, call string) {
	option, layers := s.echarts()
	// Marshal writes < as \u003c, so no label can end the script.
	spec, err := json.Marshal(map[string]any{
		"option": option, "layers": layers, "sources": sources,
		"looks": s.Cells.looks(), "light": light, "dark": dark, "sans": sansFamily, "mono": monoFamily,
		"sizes": map[string]float64{
			"width": s.Width, "height": s.Height, "arrow": arrowLength, "dash": dashLength,
			"tickFont": tickFontSize, "axis": AxisHeight, "zoom": ZoomHeight,
			"bar": barPixels, "meanFill": meanFill, "maxFill": maxFill, "shades": Shades,
		},
	})
	if err != nil {
		panic(err) // only a NaN does not marshal, and a layout makes none
	}
	id := fnv.New64a()
	id.Write(spec)
	class := fmt.Sprintf("tensorrepl-%x", id.Sum64())
	return s.picture(class), fmt.Sprintf("show(%q, %s);", "."+class, spec)
}

// Still returns the static picture alone, for a frame that is about to be replaced.
func (s *Scene) Still() string { return s.picture("tensorrepl-still") }

func (s *Scene) picture(class string) string {
	return fmt.Sprintf(`<div class="tensorrepl-chart %s mathjax_ignore tex2jax_ignore" style="overflow-x:auto">`+
		`<img alt="%s" width="%g" style="max-width:100%%;height:auto" src="data:image/svg+xml;base64,%s"></div>`,
		class, html.EscapeString(s.Alt), s.Width, base64.StdEncoding.EncodeToString(s.adaptiveSVG()))
}

// InScript returns JavaScript that can stand in a script element. The sequences that
// would end one can stand only in a string or a regular expression.
func InScript(code string) string {
	return regexp.MustCompile(`(?i)<(/script|!--)`).ReplaceAllString(code, `\x3c$1`)
}
