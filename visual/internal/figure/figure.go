// Package figure holds the kinds of chart. Each is a description of what to show, in terms of items,
// lengths and links, that lays itself out as lines of text and as a scene.
package figure

import (
	"reflect"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Figure is a chart that is not drawn yet.
type Figure interface {
	// Lines lays it out for a terminal.
	Lines(width, height int) []styled.Line
	Scene() *scene.Scene
}

// Preview writes entry i of something within a width.
type Preview func(i, width int) styled.Line

// Heading is the words above a figure.
type Heading struct {
	Title string
	Notes []string
}

const (
	pageWidth  = 760
	margin     = 16
	lineHeight = 18
	tipWidth   = 60   // columns of values in a tooltip
	wash       = 0.22 // a fill under which ink stays legible
)

var (
	titleFont = scene.Font{Size: 16, Bold: true}
	labelFont = scene.Font{Size: 13, Bold: true}
	noteFont  = scene.Font{Size: 12.5}
	smallFont = scene.Font{Size: 11}
	valueFont = scene.Font{Size: 12, Mono: true}
)

func (h Heading) lines(width int) []styled.Line {
	lines := styled.Strong.Of(h.Title).Wrap(width, 2)
	for _, note := range h.Notes {
		lines = append(lines, styled.Plain.Of(note).Wrap(width, 2)...)
	}
	return lines
}

// page starts a scene with the heading. Its Height is where the next part goes.
func (h Heading) page() *scene.Scene {
	s := &scene.Scene{Width: pageWidth, Height: margin, Alt: strings.Join(append([]string{h.Title}, h.Notes...), ". ")}
	paragraph(s, h.Title, titleFont, scene.Ink)
	s.Height += 4
	for _, note := range h.Notes {
		paragraph(s, note, noteFont, scene.Muted)
	}
	s.Height += 10
	return s
}

// paragraph adds text at the bottom of a scene.
func paragraph(s *scene.Scene, text string, font scene.Font, color scene.Color) {
	columns := int((pageWidth - 2*margin) / font.Advance())
	for _, line := range styled.Plain.Of(text).Wrap(columns, 0) {
		s.Add(scene.Label(line.Shorten(columns+1).String(), margin, s.Height+lineHeight/2, scene.Start, font, color))
		s.Height += lineHeight
	}
}

func box(x, y, width, height float64) scene.Rect {
	return scene.Rect{X0: x, Y0: y, X1: x + width, Y1: y + height}
}

func (h *Heading) heading() *Heading { return h }

// Retitled returns a copy of a figure under another title, or nil if it has no [Heading].
func Retitled(f Figure, title string) Figure {
	type headed interface{ heading() *Heading }
	if _, ok := f.(headed); !ok {
		return nil
	}
	clone := reflect.New(reflect.TypeOf(f).Elem())
	clone.Elem().Set(reflect.ValueOf(f).Elem())
	clone.Interface().(headed).heading().Title = title
	return clone.Interface().(Figure)
}
