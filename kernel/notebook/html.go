package notebook

import (
	"bytes"
	_ "embed" // for the page's template
	"encoding/base64"
	"html/template"
	"regexp"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

//go:embed page.html
var pageTemplate string

// drawnCell is a cell as the template takes it.
type drawnCell struct {
	Count   *int
	Prose   template.HTML
	Code    template.HTML
	Outputs []drawnOutput
}

// drawnOutput has one of Markup, Image and Text.
type drawnOutput struct {
	Class  string
	Markup template.HTML
	Image  template.URL
	Text   string
}

// HTML returns the notebook as one page. Sources, streams and errors stay text. What a cell displayed
// as HTML or JavaScript is live, as in a trusted notebook: it comes from code that has just been run.
func (nb *Notebook) HTML(title string) ([]byte, error) {
	d := drawer{newMarkdown(), regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)`)}
	var cells []drawnCell
	for _, c := range nb.cells {
		switch c.Type { // raw cells are for other converters
		case "markdown":
			cells = append(cells, drawnCell{Prose: d.markdown.render(string(c.Source), c.Attachments)})
		case "code":
			drawn := drawnCell{Count: c.count, Code: highlight(string(c.Source))}
			for _, o := range c.outputs {
				drawn.Outputs = append(drawn.Outputs, d.output(o))
			}
			cells = append(cells, drawn)
		}
	}
	var page bytes.Buffer
	err := template.Must(template.New("page").Parse(pageTemplate)).Execute(&page, struct {
		Title string
		Cells []drawnCell
	}{title, cells})
	return page.Bytes(), err
}

type drawer struct {
	markdown markdown
	escapes  *regexp.Regexp // a terminal's
}

func (d drawer) output(o *output) drawnOutput {
	switch o.kind {
	case streamOutput:
		return drawnOutput{Class: string(o.stream), Text: d.plain(string(o.text))}
	case errorOutput:
		return drawnOutput{Class: "error", Text: d.plain(o.failure.Text())}
	}
	if markup, ok := o.bundle.Text(display.MIMETypeHTML); ok {
		return drawnOutput{Markup: template.HTML(markup)}
	}
	if source, ok := o.bundle.Text(display.MIMETypeMarkdown); ok {
		return drawnOutput{Class: "prose", Markup: d.markdown.render(source, nil)}
	}
	if script, ok := o.bundle.Text(display.MIMETypeJavaScript); ok {
		return drawnOutput{Markup: template.HTML(`<script src="` + dataURL("text/javascript;charset=utf-8", script) + `"></script>`)}
	}
	text, _ := o.bundle.Text(display.MIMETypeText)
	return drawnOutput{Image: template.URL(imageURL(o.bundle.Data)), Text: d.plain(text)}
}

// plain returns text as a terminal leaves it: without escapes, and with only the last state of a progress bar.
func (d drawer) plain(text string) string {
	lines := strings.Split(d.escapes.ReplaceAllString(text, ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return strings.Join(lines, "\n")
}

// imageURL returns the best picture among representations, or "".
func imageURL(data fields) string {
	for _, mime := range []string{display.MIMETypeSVG, display.MIMETypePNG, display.MIMETypeJPEG, "image/gif", "image/webp"} {
		var stored multiline
		if data[mime] == nil || stored.UnmarshalJSON(data[mime]) != nil {
			continue
		}
		if mime == display.MIMETypeSVG {
			return dataURL(mime, string(stored))
		}
		return "data:" + mime + ";base64," + strings.ReplaceAll(string(stored), "\n", "")
	}
	return ""
}

func dataURL(mime, text string) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString([]byte(text))
}
