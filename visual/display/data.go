// Package display shows arbitrary content in a cell: HTML, Markdown, images and anything else with a MIME type.
// It has all the names of gophernotes' package display, and adds displays that update, clearing, and input prompts.
package display

// The MIME types that notebooks draw.
const (
	MIMETypeHTML       = "text/html"
	MIMETypeJavaScript = "application/javascript"
	MIMETypeJPEG       = "image/jpeg"
	MIMETypeJSON       = "application/json"
	MIMETypeLatex      = "text/latex"
	MIMETypeMarkdown   = "text/markdown"
	MIMETypePDF        = "application/pdf"
	MIMETypePNG        = "image/png"
	MIMETypeSVG        = "image/svg+xml"
	MIMETypeText       = "text/plain"
)

// MIMEMap holds one representation of a value for each MIME type:
// a string, a []byte, or anything that encoding/json can write.
type MIMEMap = map[string]any

// Data is content ready to show. A front end picks the richest representation that it can draw.
// It is an alias, so that a library can return one without importing this package.
type Data = struct {
	Data      MIMEMap
	Metadata  MIMEMap
	Transient MIMEMap
}

// IDKey is the key in Data.Transient under which a display that can be updated has its name.
const IDKey = "display_id"

// Medium describes where content will be shown, so that only what can be seen is rendered.
type Medium struct {
	Rich   bool // HTML and images can be shown, as in a notebook
	Color  bool // text may carry ANSI colours
	Width  int  // columns of text; 0 when unknown
	Height int  // lines of text; 0 when unknown
}
