package foreign

import (
	"image"
	"image/color"
	"math"

	"git.sr.ht/~sbinet/gg"
	"github.com/rivo/uniseg"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// A character is as large as a digit of gonum's tick labels, so the plot's own layout leaves room for its text.
const (
	dotsPerInch = 29
	dot         = vg.Inch / dotsPerInch
)

// Lines draws the plot in Braille dots, with its text as text.
func (p Plot) Lines(width, height int) []styled.Line {
	const widest, lowest, highest, chrome = 100, 12, 24, 4
	columns, rows := min(width, widest), min(max(height-chrome, lowest), highest)
	t := newTerminal(columns*figure.DotsAcross, rows*figure.DotsDown)
	p.Draw(draw.NewCanvas(t, dot*vg.Length(t.pen.Width()), dot*vg.Length(t.pen.Height())))

	paper := figure.NewCanvas(columns, rows)
	for y := range t.pen.Height() {
		for x := range t.pen.Width() {
			if ink, ok := t.inkAt(x, y); ok {
				paper.Dot(x, y, hueOf(ink))
			}
		}
	}
	lines := paper.Lines()
	for _, l := range t.labels {
		l.write(lines)
	}
	return lines
}

// terminal is a canvas with a pixel for each dot. It keeps lines apart from areas, which are shaded, and text apart from both.
type terminal struct {
	vg.Canvas
	areas, lines *vgimg.Canvas
	pen          *gg.Context // that of lines
	stroking     bool
	labels       []label
}

func newTerminal(width, height int) *terminal {
	t := &terminal{pen: gg.NewContext(width, height)}
	t.pen.InvertY()
	t.lines = vgimg.NewWith(vgimg.UseImageWithContext(t.pen.Image().(*image.RGBA), t.pen), vgimg.UseDPI(dotsPerInch))
	clear(t.pen.Image().(*image.RGBA).Pix)
	t.areas = vgimg.NewWith(vgimg.UseImage(image.NewRGBA(t.pen.Image().Bounds())), vgimg.UseDPI(dotsPerInch))
	t.Canvas = vg.MultiCanvas(t.areas, t.lines)
	t.lines.SetLineWidth(dot)
	return t
}

func (t *terminal) SetLineWidth(width vg.Length)                 { t.stroking = width > 0 }
func (*terminal) SetLineDash([]vg.Length, vg.Length)             {} // a dash is about a dot long
func (t *terminal) Fill(path vg.Path)                            { t.areas.Fill(path) }
func (t *terminal) DrawImage(box vg.Rectangle, from image.Image) { t.areas.DrawImage(box, from) }

func (t *terminal) Stroke(path vg.Path) {
	if t.stroking {
		t.lines.Stroke(path)
	}
}

func (t *terminal) FillString(face font.Face, at vg.Point, text string) {
	const middle = 0.35 // of the type's size, above its baseline
	y := (at.Y + middle*face.Font.Size).Dots(dotsPerInch)
	x0, y0 := t.pen.TransformPoint(at.X.Dots(dotsPerInch), y)
	x1, y1 := t.pen.TransformPoint((at.X + face.Width(text)).Dots(dotsPerInch), y)
	if face.Font.Size > 0 {
		t.labels = append(t.labels, label{
			text: figure.Inert(text), column: (x0 + x1) / 2 / figure.DotsAcross, row: (y0 + y1) / 2 / figure.DotsDown,
			upright: math.Abs(y1-y0) > math.Abs(x1-x0),
		})
	}
}

// inkAt returns the colour of a dot, if it is set. The darker an area is, the more of its dots are.
func (t *terminal) inkAt(x, y int) (color.Color, bool) {
	const covered = 0x7f00 // half
	if _, _, _, alpha := t.pen.Image().At(x, y).RGBA(); alpha >= covered {
		return t.pen.Image().At(x, y), true
	}
	thresholds := [figure.DotsDown][figure.DotsAcross]uint8{{230, 110}, {80, 200}, {170, 50}, {20, 140}}
	ink := t.areas.Image().At(x, y)
	return ink, color.GrayModel.Convert(ink).(color.Gray).Y < thresholds[y%figure.DotsDown][x%figure.DotsAcross]
}

// hueOf returns the style that is nearest to a colour on the colour wheel, and that of text for a grey.
func hueOf(ink color.Color) styled.Style {
	r, g, b, alpha := ink.RGBA()
	if max(r, g, b)-min(r, g, b) < alpha/8 {
		return styled.Plain
	}
	red, green, blue := float64(r), float64(g), float64(b)
	turn := math.Atan2(math.Sqrt(3)*(green-blue), 2*red-green-blue) / (2 * math.Pi)
	wheel := []int{5, 1, 7, 2, 2, 2, 4, 0, 6, 6, 3, 3} // from red, by twelfths
	return styled.Hue(wheel[int(math.Round((turn+1)*12))%12])
}

// label is text, and the place of its middle.
type label struct {
	text        string
	column, row float64
	upright     bool // it runs down the page
}

// write puts the label over lines that have a span for each column, as near its place as it fits.
func (l label) write(lines []styled.Line) {
	start := func(middle float64, length, room int) int {
		return max(min(int(math.Round(middle-float64(length)/2)), room-length), 0)
	}
	across, down := styled.Width(l.text), 1
	if l.upright {
		across, down = 1, uniseg.GraphemeClusterCount(l.text)
	}
	row, column := start(l.row, down, len(lines)), start(l.column, across, len(lines[0]))
	for characters := uniseg.NewGraphemes(l.text); characters.Next(); {
		width := max(characters.Width(), 1)
		if row == len(lines) || column+width > len(lines[row]) {
			return
		}
		clear(lines[row][column : column+width])
		if lines[row][column].Text = characters.Str(); l.upright {
			row++
		} else {
			column += width
		}
	}
}
