package spec

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"iter"
	"path/filepath"
)

// logoSquares yields the logo at a size in pixels: four sequences of unlike lengths, in the charts' colours.
func logoSquares(size int) iter.Seq2[image.Rectangle, color.RGBA] {
	colors := []color.RGBA{{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}}
	cell := size / 4
	return func(yield func(image.Rectangle, color.RGBA) bool) {
		for row, length := range []int{3, 4, 1, 2} {
			for i := range length {
				if !yield(image.Rect(0, 0, cell, cell).Inset(cell/8).Add(image.Pt(i*cell, row*cell)), colors[row]) {
					return
				}
			}
		}
	}
}

// writeLogos uses the three names that front ends look for.
func writeLogos(dir string) error {
	for _, size := range []int{32, 64} {
		picture := image.NewRGBA(image.Rect(0, 0, size, size))
		for square, c := range logoSquares(size) {
			draw.Draw(picture, square, image.NewUniform(c), image.Point{}, draw.Src)
		}
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			return err
		}
		if err := writeFile(filepath.Join(dir, fmt.Sprintf("logo-%dx%[1]d.png", size)), encoded.Bytes(), 0o644); err != nil {
			return err
		}
	}
	svg := []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64" width="64" height="64">`)
	for s, c := range logoSquares(64) {
		svg = fmt.Appendf(svg, `<rect x="%d" y="%d" width="%d" height="%[3]d" fill="#%x"/>`, s.Min.X, s.Min.Y, s.Dx(), []byte{c.R, c.G, c.B})
	}
	return writeFile(filepath.Join(dir, "logo-svg.svg"), append(svg, "</svg>\n"...), 0o644)
}
