package notebook

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown renders prose. Nobody ran it, so it gets no scripts.
type markdown struct{ goldmark.Markdown }

func newMarkdown() markdown {
	tags := regexp.MustCompile(`(?i)&lt;(/?(?:details|summary|b|i|em|strong|code|kbd|sub|sup|br|hr|p) ?/?)&gt;`)
	return markdown{goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawHTML{tags}, 0))),
	)}
}

func (m markdown) render(source string, attachments map[string]fields) template.HTML {
	document := m.Parser().Parse(text.NewReader([]byte(source)))
	// Neither this walker nor writing to memory can fail.
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if image, ok := node.(*ast.Image); ok {
			if name, ok := strings.CutPrefix(string(image.Destination), "attachment:"); ok {
				image.Destination = []byte(imageURL(attachments[name]))
			}
		}
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	_ = m.Renderer().Render(&out, []byte(source), document)
	return template.HTML(out.String())
}

// rawHTML shows HTML in prose as text, except for a few harmless tags with no attributes.
type rawHTML struct{ harmless *regexp.Regexp }

func (r rawHTML) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(ast.KindRawHTML, r.render)
	register.Register(ast.KindHTMLBlock, r.render)
}

func (r rawHTML) render(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var raw string
	switch node := node.(type) {
	case *ast.RawHTML:
		raw = string(node.Segments.Value(source))
	case *ast.HTMLBlock:
		raw = string(node.Lines().Value(source))
		if node.HasClosure() {
			raw += string(node.ClosureLine.Value(source))
		}
		if node.HTMLBlockType == ast.HTMLBlockType2 { // a comment
			_, raw, _ = strings.Cut(raw, "-->")
		}
	}
	_, err := out.WriteString(r.harmless.ReplaceAllString(template.HTMLEscapeString(raw), "<$1>"))
	return ast.WalkSkipChildren, err
}
