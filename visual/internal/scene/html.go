package scene

import (
	_ "embed" // for live.js
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"html"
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
	option, layers := s.echarts()
	// Marshal writes < as \u003c, so no label can end the script.
	spec, err := json.Marshal(map[string]any{
		"option": option, "layers": layers, "sources": sources,
		"light": light, "dark": dark, "sans": sansFamily, "mono": monoFamily,
		"sizes": map[string]float64{
			"width": s.Width, "height": s.Height, "arrow": arrowLength, "dash": dashLength,
			"tickFont": tickFontSize, "axis": AxisHeight, "zoom": ZoomHeight,
			"bar": barPixels, "meanFill": meanFill, "maxFill": maxFill,
		},
	})
	if err != nil {
		panic(err) // only a NaN does not marshal, and a layout makes none
	}
	id := fnv.New64a()
	id.Write(spec)
	return fmt.Sprintf(`<div class="tensorrepl-chart tensorrepl-%x mathjax_ignore tex2jax_ignore" style="overflow-x:auto">`+
		`<img alt="%s" width="%g" style="max-width:100%%;height:auto" src="data:image/svg+xml;base64,%s"></div>`+
		"<script>(() => {\n%s\nshow(%q, %s);\n})()</script>",
		id.Sum64(), html.EscapeString(s.Alt), s.Width, base64.StdEncoding.EncodeToString(s.adaptiveSVG()),
		liveScript, fmt.Sprintf(".tensorrepl-%x", id.Sum64()), spec)
}
