// Package foreign shows other libraries' plots: gonum's, and go-echarts'.
package foreign

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Picture is a plot that is not drawn yet.
type Picture interface {
	Lines(width, height int) []styled.Line
	// HTML calls echarts if it needs that library, for a script to put first and for where else to find it.
	HTML(echarts func() (script string, sources []scene.Source)) string
}

// Plot is a gonum plot.
type Plot struct{ *plot.Plot }

const (
	pageWidth, pageHeight = 7 * vg.Inch, 4.25 * vg.Inch
	pixelsPerInch         = 96      // as in CSS
	mostSVG               = 300_000 // bytes, beyond which a browser is better off with pixels
)

// HTML returns the plot as an image, in which no text can be markup and which an untrusted notebook shows too.
func (p Plot) HTML(func() (string, []scene.Source)) string {
	vector := vgsvg.New(pageWidth, pageHeight)
	p.Draw(draw.New(printable{vector}))
	format, file := "svg+xml", contents(vector)
	if len(file) > mostSVG {
		pixels := vgimg.NewWith(vgimg.UseWH(pageWidth, pageHeight), vgimg.UseDPI(2*pixelsPerInch))
		p.Draw(draw.New(printable{pixels}))
		format, file = "png", contents(vgimg.PngCanvas{Canvas: pixels})
	}
	return fmt.Sprintf(`<img alt="%s" width="%g" style="max-width:100%%;height:auto" src="data:image/%s;base64,%s">`,
		html.EscapeString(figure.Inert(cmp.Or(p.Title.Text, "a plot"))), pageWidth.Dots(pixelsPerInch), format, base64.StdEncoding.EncodeToString(file))
}

func contents(canvas io.WriterTo) []byte {
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // a buffer takes everything
	return file.Bytes()
}

// printable keeps control characters out of a picture, since one makes an SVG file unreadable.
type printable struct{ vg.CanvasSizer }

func (p printable) FillString(face font.Face, at vg.Point, text string) {
	p.CanvasSizer.FillString(face, at, figure.Inert(text))
}
