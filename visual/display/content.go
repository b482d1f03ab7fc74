package display

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/mimetype"
)

const maxPixels = 100e6

// HTML is a fragment of a web page.
func HTML(html string) Data { return MakeData(MIMETypeHTML, html) }

// JavaScript is a script for the notebook's page to run.
func JavaScript(javascript string) Data { return MakeData(MIMETypeJavaScript, javascript) }

// Markdown is formatted text.
func Markdown(markdown string) Data { return MakeData(MIMETypeMarkdown, markdown) }

// SVG is a vector picture.
func SVG(svg string) Data { return MakeData(MIMETypeSVG, svg) }

// JSON is an object that a notebook shows as a tree.
func JSON(json map[string]any) Data { return MakeData(MIMETypeJSON, json) }

// JPEG is a picture, given as the bytes of its file.
func JPEG(jpeg []byte) Data { return MakeData(MIMETypeJPEG, jpeg) }

// PNG is a picture, given as the bytes of its file.
func PNG(png []byte) Data { return MakeData(MIMETypePNG, png) }

// PDF is a document, given as the bytes of its file.
func PDF(pdf []byte) Data { return MakeData(MIMETypePDF, pdf) }

// Latex is a formula set within a line. The dollar signs around it are optional.
func Latex(latex string) Data { return formula("$", latex) }

// Math is a formula set on a line of its own. The dollar signs around it are optional.
func Math(latex string) Data { return formula("$$", latex) }

func formula(fence, latex string) Data {
	return MakeData3(MIMETypeLatex, latex, fence+strings.Trim(latex, "$")+fence)
}

// Image is img as a PNG picture. It panics if img has no pixels, or over a hundred million.
func Image(img image.Image) Data {
	refuseNil("Image", img)
	size := img.Bounds().Size()
	if float64(size.X)*float64(size.Y) > maxPixels {
		panic(fmt.Errorf("display.Image: %d × %d pixels is too large to show", size.X, size.Y))
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(fmt.Errorf("display.Image: %w", err))
	}
	content := MakeData3(MIMETypePNG, fmt.Sprintf("[image, %d × %d pixels]", size.X, size.Y), file.Bytes())
	content.Metadata = MIMEMap{MIMETypePNG: MIMEMap{"width": size.X, "height": size.Y}}
	return content
}

// MIME is content with the given representations and metadata.
func MIME(data, metadata MIMEMap) Data { return Data{Data: data, Metadata: metadata} }

// MakeData is content of one MIME type, with a plain text that suits it.
func MakeData(mimeType string, data any) Data {
	return MakeData3(mimeType, plainText(mimeType, data), data)
}

// MakeData3 is content of one MIME type, and the text to show where that type cannot be drawn.
func MakeData3(mimeType, plaintext string, data any) Data {
	return Data{Data: MIMEMap{MIMETypeText: plaintext, mimeType: data}}
}

// plainText is text as it stands, and for pictures and other bytes their type and size.
func plainText(mimeType string, data any) string {
	switch data := data.(type) {
	case string:
		if strings.HasPrefix(mimeType, "image/") {
			return plainText(mimeType, []byte(data))
		}
		return data
	case []byte:
		return fmt.Sprintf("[%s, %d bytes]", mimeType, len(data))
	}
	text, err := json.Marshal(data)
	if err != nil {
		panic(fmt.Errorf("display: %s content: %w", mimeType, err))
	}
	return string(text)
}

// File is the content of a file. An empty mimeType is taken from the file's extension, or else its bytes.
// It panics if the file cannot be read.
func File(mimeType, path string) Data {
	content, err := os.ReadFile(path)
	if err != nil {
		panic(fmt.Errorf("display.File: %w", err))
	}
	if mimeType == "" {
		mimeType = mime.TypeByExtension(filepath.Ext(path))
	}
	return fromBytes(mimeType, content)
}

// Auto is Any with the MIME type left to detect.
func Auto(data any) Data { return Any("", data) }

// Any is the content of a string, a []byte, an io.Reader, an io.WriterTo or a value that renders itself.
// An empty mimeType is detected from bytes; a string without one is plain text.
// It panics if data is none of those or cannot be read.
func Any(mimeType string, data any) Data {
	refuseNil("Any", data)
	if content, ok := Render(data); ok {
		return content
	}
	var file bytes.Buffer
	var err error
	switch data := data.(type) {
	case string:
		if mimetype.IsJSON(mimeType) {
			return fromBytes(mimeType, []byte(data))
		}
		return MakeData(cmp.Or(mimeType, MIMETypeText), data)
	case []byte:
		return fromBytes(mimeType, data)
	case io.Reader:
		_, err = file.ReadFrom(data)
	case io.WriterTo:
		_, err = data.WriteTo(&file)
	default:
		err = fmt.Errorf("cannot render a %T; want a string, []byte, io.Reader, io.WriterTo or a value that renders itself", data)
	}
	if err != nil {
		panic(fmt.Errorf("display.Any: %w", err))
	}
	return fromBytes(mimeType, file.Bytes())
}

func refuseNil(caller string, v any) {
	if isNil(v) {
		panic(fmt.Errorf("display.%s: got nil, which has no content", caller))
	}
}

// fromBytes gives content the form that notebooks expect of its type: text, a JSON value or bytes.
func fromBytes(mimeType string, content []byte) Data {
	if mimeType == "" {
		mimeType = http.DetectContentType(content)
	}
	mimeType, _, _ = strings.Cut(mimeType, ";")
	switch {
	case mimetype.IsJSON(mimeType):
		return MakeData(mimeType, json.RawMessage(content))
	case strings.HasPrefix(mimeType, "text/") || strings.HasSuffix(mimeType, "+json") || mimeType == MIMETypeSVG || mimeType == MIMETypeJavaScript:
		return MakeData(mimeType, string(content))
	}
	return MakeData(mimeType, content)
}
