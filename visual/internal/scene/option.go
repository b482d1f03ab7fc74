package scene

import (
	_ "embed" // for option.js
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
)

//go:embed option.js
var optionScript string

// Option is a chart in ECharts' own terms.
type Option struct {
	JSON          []byte
	Functions     []Function
	Width, Height string // in CSS
	Theme         string
}

// Function is JavaScript that stands wherever an option has the string Key.
type Function struct{ Key, Code string }

// HTML returns one element of static markup, and a script that puts the live chart in its place.
func (o Option) HTML(static string, sources []Source) string {
	quote := func(v any) []byte {
		text, _ := json.Marshal(v) // these always marshal, with < as \u003c, so that no text can end the script
		return text
	}
	spec := quote(map[string]any{
		"option": string(o.JSON), "width": o.Width, "height": o.Height, "theme": o.Theme, "sources": sources, "layers": []any{},
	})
	var functions strings.Builder
	for _, f := range o.Functions {
		fmt.Fprintf(&functions, "[%s, (%s\n)], ", quote(f.Key), InScript(f.Code))
	}
	class := fmt.Sprintf("tensorrepl-%x", crc32.ChecksumIEEE(spec))
	return fmt.Sprintf(`<div class="tensorrepl-chart %s mathjax_ignore tex2jax_ignore" style="overflow-x:auto">%s</div>`+
		"<script>(() => {\n%s\n%s\nshow(%q, %s, mountOption(new Map([%s])));\n})()</script>",
		class, static, liveScript, optionScript, "."+class, spec, &functions)
}
