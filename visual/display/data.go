// Package display shows arbitrary content in a cell: HTML, Markdown, images and anything else with a MIME type.
package display

// MIMEMap holds one representation of a value for each MIME type.
type MIMEMap = map[string]any

// Data is content ready to show. A front end picks the richest representation that it can draw.
type Data struct {
	Data      MIMEMap
	Metadata  MIMEMap
	Transient MIMEMap
}

// Medium describes where content will be shown, so that only what can be seen is rendered.
type Medium struct {
	Rich   bool // HTML and images can be shown, as in a notebook
	Color  bool // text may carry ANSI colours
	Width  int  // columns of text; 0 when unknown
	Height int  // lines of text; 0 when unknown
}
