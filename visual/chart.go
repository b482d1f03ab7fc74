package visual

import (
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/wholefile"
	"github.com/tensorrepl/tensorrepl/visual/display"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Chart is a picture that shows itself when it is a cell's value: as text in a terminal, and in a
// notebook as an interactive chart with a static picture behind it.
type Chart struct{ figure figure.Figure }

// String returns the chart as plain text, 80 columns wide.
func (c *Chart) String() string {
	if c == nil || c.figure == nil {
		return "<nil>"
	}
	return c.text(display.Medium{})
}

func (c *Chart) given(op fault.Op) figure.Figure {
	if c == nil || c.figure == nil {
		panic(op.Errorf("the chart is nil"))
	}
	return c.figure
}

func (c *Chart) text(m display.Medium) string {
	width, height := window(m)
	return styled.Text(c.figure.Lines(width, height), width, m.Color)
}

func (c *Chart) render(m display.Medium) display.Data {
	data := display.MIMEMap{display.MIMETypeText: c.text(m)}
	if m.Rich {
		script, sources := echartsForNotebook()
		data[display.MIMETypeHTML] = script + c.html(sources...)
	}
	return display.Data{Data: data}
}

// html returns the figure's scene, unless the figure has an interactive form of its own.
func (c *Chart) html(sources ...scene.Source) string {
	if own, ok := c.figure.(interface{ HTML(...scene.Source) string }); ok {
		return own.HTML(sources...)
	}
	return c.figure.Scene().HTML(sources...)
}

// Save writes the chart to a file, in the format that its extension names: .svg or .png for the
// static picture, .html for the interactive chart. A failure leaves an existing file as it was.
func (c *Chart) Save(path string) error {
	content, err := c.encode(strings.ToLower(filepath.Ext(path)))
	if err == nil {
		err = wholefile.Write(path, content)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}

func (c *Chart) encode(extension string) ([]byte, error) {
	if c == nil || c.figure == nil {
		return nil, errors.New("the chart is nil")
	}
	picture := c.figure.Scene()
	switch extension {
	case ".svg":
		return picture.SVG(), nil
	case ".png":
		return picture.PNG()
	case ".html", ".htm":
		script, err := inlineECharts()
		return fmt.Appendf(nil, `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">`+
			"<title>%s</title><body>%s%s</body>\n", html.EscapeString(picture.Alt), script, c.html(publishedECharts)), err
	}
	return nil, errors.New("a chart's file name must end in .svg, .png or .html")
}

// Titled returns the chart under another title.
// It panics with a [*ragged.Error] for an explanation or a progress bar, which have none.
func (c *Chart) Titled(title string) *Chart {
	retitled := figure.Retitled(c.given("Titled"), caption(title))
	if retitled == nil {
		panic(fault.Op("Titled").Errorf("this chart has no title to change"))
	}
	return &Chart{retitled}
}
