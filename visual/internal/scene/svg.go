package scene

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
)

// SVG returns the scene on white paper.
func (s *Scene) SVG() []byte { return s.svg("") }

// adaptiveSVG follows the colour scheme of the page around it. It brings its own paper, so it stays
// legible on a page that does not declare its scheme.
func (s *Scene) adaptiveSVG() []byte {
	return s.svg("@media(prefers-color-scheme:dark){" + dark.css() + "}")
}

func (p *palette) css() string {
	var b strings.Builder
	for role, color := range p {
		fmt.Fprintf(&b, ".c%d{color:%s}", role, color)
	}
	return b.String()
}

func (s *Scene) svg(extraCSS string) []byte {
	var b svgWriter
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" role="img" xml:space="preserve">`,
		s.Width, s.Height)
	fmt.Fprintf(&b, "<title>%s</title><style>%s%s", html.EscapeString(s.Alt), light.css(), extraCSS)
	fmt.Fprintf(&b, "text{fill:currentColor;font-family:%s}.m{font-family:%s}", sansFamily, monoFamily)
	b.WriteString("path{fill:currentColor;stroke:currentColor;stroke-linecap:round;stroke-linejoin:round}</style>")

	marks := append([]Mark{{At: Rect{0, 0, s.Width, s.Height}, Color: Paper, Fill: 1}}, s.flatten()...)
	for len(marks) > 0 {
		run := sameLook(marks)
		if m := marks[0]; m.Shape == Text {
			b.text(m)
		} else if m.Fill > 0 || m.Stroke > 0 {
			b.path(marks[:run])
		}
		marks = marks[run:]
	}
	b.WriteString("</svg>\n")
	return []byte(b.String())
}

// sameLook counts the leading marks that can be one path, which is smaller and shows no seams.
func sameLook(marks []Mark) int {
	first := marks[0]
	for i, m := range marks[1:] {
		if m.Shape == Text || m.Shape != first.Shape || m.Color != first.Color ||
			m.Fill != first.Fill || m.Stroke != first.Stroke || m.Dashed != first.Dashed {
			return i + 1
		}
	}
	return len(marks)
}

type svgWriter struct{ strings.Builder }

func (b *svgWriter) path(marks []Mark) {
	look := marks[0]
	fmt.Fprintf(b, `<path class="c%d" fill-opacity="%g" stroke-width="%g"`, look.Color, look.Fill, look.Stroke)
	if look.Dashed {
		fmt.Fprintf(b, ` stroke-dasharray="%d"`, dashLength)
	}
	b.WriteString(` d="`)
	for _, m := range marks {
		m.trace(b)
	}
	b.WriteString(`"/>`)
}

func (b *svgWriter) text(m Mark) {
	class := ""
	if m.Font.Mono {
		class = " m"
	}
	fmt.Fprintf(b, `<text class="c%d%s" x="%g" y="%g" font-size="%g"`,
		m.Color, class, round(m.At.X0), round(m.At.Y0+baseline*m.Font.Size), m.Font.Size)
	b.WriteString([]string{Start: "", Middle: ` text-anchor="middle"`, End: ` text-anchor="end"`}[m.Align])
	if m.Font.Bold {
		b.WriteString(` font-weight="bold"`)
	}
	b.WriteString(">" + html.EscapeString(m.Text) + "</text>")
}

func (b *svgWriter) MoveTo(x, y float64)                  { b.command('M', x, y) }
func (b *svgWriter) LineTo(x, y float64)                  { b.command('L', x, y) }
func (b *svgWriter) CubicTo(x1, y1, x2, y2, x, y float64) { b.command('C', x1, y1, x2, y2, x, y) }

func (b *svgWriter) command(letter byte, coordinates ...float64) {
	for _, c := range coordinates {
		b.WriteByte(letter)
		b.WriteString(strconv.FormatFloat(round(c), 'f', -1, 64))
		letter = ' '
	}
}

// round keeps tenths, which is finer than the eye and keeps files small. The nudge settles ties,
// which processors that fuse multiplying and adding would otherwise settle differently.
func round(x float64) float64 { return math.Round(x*10+1e-6) / 10 }
