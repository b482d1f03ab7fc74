package display

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// A value renders itself if it has any of these methods, or is an image.Image.
type (
	// Renderer gives whole content.
	Renderer = interface{ Render() Data }
	// SimpleRenderer gives several representations.
	SimpleRenderer = interface{ SimpleRender() MIMEMap }
	// HTMLer gives a fragment of a web page.
	HTMLer = interface{ HTML() string }
	// JavaScripter gives a script.
	JavaScripter = interface{ JavaScript() string }
	// JPEGer gives the bytes of a JPEG file.
	JPEGer = interface{ JPEG() []byte }
	// JSONer gives a JSON object.
	JSONer = interface{ JSON() map[string]any }
	// Latexer gives LaTeX, with its dollar signs.
	Latexer = interface{ Latex() string }
	// Markdowner gives formatted text.
	Markdowner = interface{ Markdown() string }
	// PDFer gives the bytes of a PDF file.
	PDFer = interface{ PDF() []byte }
	// PNGer gives the bytes of a PNG file.
	PNGer = interface{ PNG() []byte }
	// SVGer gives a vector picture.
	SVGer = interface{ SVG() string }
)

// Render returns every representation that v gives of itself, always with a plain text among them.
// It reports false if v is nil, or is not Data and does not render itself.
func Render(v any) (Data, bool) {
	content := Data{Data: MIMEMap{}, Metadata: MIMEMap{}, Transient: MIMEMap{}}
	if isNil(v) {
		return content, false
	}
	renders := false
	add := func(part Data) {
		renders = true
		maps.Copy(content.Data, part.Data)
		maps.Copy(content.Metadata, part.Metadata)
		maps.Copy(content.Transient, part.Transient)
	}
	// Later parts win, so those with the most readable plain text come last.
	addPart(add, v, Image)
	addPart(add, v, func(r JPEGer) Data { return JPEG(r.JPEG()) })
	addPart(add, v, func(r PNGer) Data { return PNG(r.PNG()) })
	addPart(add, v, func(r PDFer) Data { return PDF(r.PDF()) })
	addPart(add, v, func(r SVGer) Data { return SVG(r.SVG()) })
	addPart(add, v, func(r JavaScripter) Data { return JavaScript(r.JavaScript()) })
	addPart(add, v, func(r HTMLer) Data { return HTML(r.HTML()) })
	addPart(add, v, func(r JSONer) Data { return JSON(r.JSON()) })
	addPart(add, v, func(r Latexer) Data { return MakeData(MIMETypeLatex, r.Latex()) })
	addPart(add, v, func(r Markdowner) Data { return Markdown(r.Markdown()) })
	if renders {
		addPart(add, v, func(s fmt.Stringer) Data { return MakeData(MIMETypeText, s.String()) })
	}
	addPart(add, v, func(r SimpleRenderer) Data { return Data{Data: r.SimpleRender()} })
	addPart(add, v, Renderer.Render)
	addPart(add, v, func(d Data) Data { return d })

	if _, ok := content.Data[MIMETypeText]; !ok && len(content.Data) > 0 {
		last := slices.Max(slices.Collect(maps.Keys(content.Data))) // "text/…" sorts after the binary types
		content.Data[MIMETypeText] = plainText(last, content.Data[last])
	}
	return content, renders
}

func isNil(v any) bool {
	pointer := reflect.ValueOf(v)
	return v == nil || pointer.Kind() == reflect.Pointer && pointer.IsNil()
}

func addPart[T any](add func(Data), v any, render func(T) Data) {
	if r, ok := v.(T); ok {
		add(render(r))
	}
}
