package assist

import (
	"fmt"
	"go/ast"
	"go/doc/comment"
	"go/types"
	"path"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

// page is the documentation of one name.
type page struct {
	declaration string
	entry
	medium   display.Medium
	sections []section
}

// section is preformatted text under a title.
type section struct {
	title, text string
	isGo        bool
}

func (a *Assistant) page(s site, expr ast.Expr, obj types.Object, medium display.Medium) page {
	p := page{declaration: declaration(obj), medium: medium}
	from, key := packagePath(obj), obj.Name()
	switch obj := obj.(type) {
	case *types.PkgName:
		from, key = obj.Imported().Path(), ""
		p.add("Contents", a.contents(from, "", exports(from), p.width()), false)
	case *types.TypeName:
		if owner := namedType(obj.Type()); owner != nil {
			p.add("Fields and methods", a.contents(packagePath(owner), owner.Name()+".", selectable(obj.Type(), s.Package), p.width()), false)
		}
	case *types.Func:
		if receiver := obj.Signature().Recv(); receiver != nil {
			key = memberKey(receiver.Type(), key)
		}
	case *types.Var:
		if selector, ok := expr.(*ast.SelectorExpr); ok && obj.IsField() {
			key = memberKey(s.typeOf(selector.X), key)
		}
		if x := liveTensor(a.read(s, expr)); x != nil {
			p.add("Value", x.String(), false)
		}
	}
	if from == s.Package.Path() {
		return p
	}
	p.entry = a.manual.lookUp(from, key)
	if p.doc == nil && !strings.HasPrefix(from, modulePath) {
		p.doc = new(comment.Parser).Parse("See https://pkg.go.dev/" + strings.TrimSuffix(from+"#"+key, "#"))
	}
	visible := s.Visible(s.offset)
	for _, example := range p.examples {
		var code strings.Builder
		for _, imported := range example.imports {
			if _, ok := named(visible, path.Base(imported)).(*types.PkgName); !ok {
				fmt.Fprintf(&code, "import %q\n", imported)
			}
		}
		p.add("Example", code.String()+example.code, true)
		p.add("Output", example.output, false)
	}
	return p
}

func memberKey(owner types.Type, member string) string {
	if name := namedType(owner); name != nil {
		return name.Name() + "." + member
	}
	return member
}

func (p *page) add(title, text string, isGo bool) {
	if text = strings.TrimRight(text, "\n"); text != "" {
		p.sections = append(p.sections, section{title, text, isGo})
	}
}

// contents lists objects, each with the first sentence of its documentation or else its type.
func (a *Assistant) contents(from, owner string, objects []types.Object, width int) string {
	widest := 0
	for _, obj := range objects {
		widest = max(widest, len(obj.Name()))
	}
	margin := strings.Repeat(" ", widest+2)
	wrapper := comment.Printer{TextPrefix: margin, TextWidth: max(width-len(indent)-len(margin), 20)}
	var list strings.Builder
	for _, obj := range objects {
		synopsis := a.manual.lookUp(from, owner+obj.Name()).synopsis
		about, documented := strings.CutPrefix(synopsis, obj.Name()+" ")
		if kind(obj) == "field" && synopsis != "" {
			about = summary(obj) + ": " + synopsis
		} else if !documented {
			about = summary(obj)
		}
		wrapped := wrapper.Text(&comment.Doc{Content: []comment.Block{&comment.Paragraph{Text: []comment.Text{comment.Plain(about)}}}})
		fmt.Fprintf(&list, "%-*s%s\n", len(margin), obj.Name(), strings.TrimSpace(string(wrapped)))
	}
	return list.String()
}

const (
	indent        = "    "
	readableWidth = 88
)

func (p page) width() int {
	if p.medium.Width > 0 {
		return min(p.medium.Width-1, readableWidth)
	}
	return readableWidth
}

func (p page) render() display.Data {
	printer := comment.Printer{TextWidth: p.width(), TextCodePrefix: indent, DocLinkURL: func(*comment.DocLink) string { return "" }}
	text, markdown := bold(p.declaration, p.medium)+"\n", fenced(p.declaration, true)
	if p.doc != nil {
		text += "\n" + string(printer.Text(p.doc))
		markdown += "\n" + string(printer.Markdown(p.doc))
	}
	for _, s := range p.sections {
		text += "\n" + bold(s.title+":", p.medium) + "\n"
		for line := range strings.SplitSeq(s.text, "\n") {
			text += strings.TrimRight(indent+strings.ReplaceAll(line, "\t", indent), " ") + "\n"
		}
		markdown += "\n**" + s.title + "**\n\n" + fenced(s.text, s.isGo)
	}
	if p.medium.Rich {
		return display.MakeData3(display.MIMETypeMarkdown, text, markdown)
	}
	return display.MakeData(display.MIMETypeText, text)
}

// fenced returns a Markdown code block that nothing in text can end.
func fenced(text string, isGo bool) string {
	fence, language := "```", "text"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if isGo {
		language = "go"
	}
	return fence + language + "\n" + text + "\n" + fence + "\n"
}
