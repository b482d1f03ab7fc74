package scene

import (
	"bytes"
	"fmt"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/goregular"
)

// pngScale is pixels for each unit of the scene: enough for a slide.
const pngScale = 2

// PNG returns the scene on white paper, in the Go fonts.
func (s *Scene) PNG() ([]byte, error) {
	canvas := gg.NewContext(int(s.Width*pngScale), int(s.Height*pngScale))
	canvas.SetHexColor(light[Paper])
	canvas.Clear()
	var loaded Font
	for _, m := range s.flatten() {
		canvas.SetHexColor(light[m.Color])
		if m.Shape != Text {
			drawShape(canvas, m)
			continue
		}
		if m.Font != loaded {
			if err := canvas.LoadFontFaceFromBytes(m.Font.file(), m.Font.Size*pngScale); err != nil {
				return nil, err
			}
			loaded = m.Font
		}
		canvas.DrawStringAnchored(m.Text, m.At.X0*pngScale, (m.At.Y0+baseline*m.Font.Size)*pngScale, float64(m.Align)/2, 0)
	}
	var b bytes.Buffer
	err := canvas.EncodePNG(&b)
	return b.Bytes(), err
}

func drawShape(canvas *gg.Context, m Mark) {
	canvas.Push()
	defer canvas.Pop()
	canvas.Scale(pngScale, pngScale)
	if m.Stroke > 0 {
		if m.Dashed {
			canvas.SetDash(dashLength * pngScale)
		}
		canvas.SetLineWidth(m.Stroke * pngScale)
		m.trace(canvas)
		canvas.Stroke()
	}
	if m.Fill > 0 {
		canvas.SetHexColor(fmt.Sprintf("%s%02x", light[m.Color], int(m.Fill*255)))
		m.trace(canvas)
		canvas.Fill()
	}
}

func (f Font) file() []byte {
	switch {
	case f.Mono && f.Bold:
		return gomonobold.TTF
	case f.Mono:
		return gomono.TTF
	case f.Bold:
		return gobold.TTF
	}
	return goregular.TTF
}
