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
	sections []section
}

// section is preformatted text under a title.
type section struct {
	title, text string
	isGo        bool
}

func (a *Assistant) page(s site, expr ast.Expr, obj types.Object) page {
	p := page{declaration: declaration(obj)}
	from, key := packagePath(obj), obj.Name()
	switch obj := obj.(type) {
	case *types.PkgName:
		from, key = obj.Imported().Path(), ""
		p.add("Contents", a.contents(from, "", exports(from)), false)
	case *types.TypeName:
		if owner := namedType(obj.Type()); owner != nil {
			p.add("Fields and methods", a.contents(packagePath(owner), owner.Name()+".", selectable(obj.Type(), s.Package)), false)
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
func (a *Assistant) contents(from, owner string, objects []types.Object) string {
	widest := 0
	for _, obj := range objects {
		widest = max(widest, len(obj.Name()))
	}
	var list strings.Builder
	for _, obj := range objects {
		about := strings.TrimPrefix(a.manual.lookUp(from, owner+obj.Name()).synopsis, obj.Name()+" ")
		if about == "" {
			about = summary(obj)
		}
		fmt.Fprintln(&list, strings.TrimSpace(fmt.Sprintf("%-*s  %s", widest, obj.Name(), about)))
	}
	return list.String()
}

func (p page) render(medium display.Medium) display.Data {
	const indent, readableWidth = "    ", 88
	printer := comment.Printer{TextWidth: readableWidth, TextCodePrefix: indent, DocLinkURL: func(*comment.DocLink) string { return "" }}
	if medium.Width > 0 {
		printer.TextWidth = min(medium.Width-1, readableWidth)
	}
	text, markdown := bold(p.declaration, medium)+"\n", fenced(p.declaration, true)
	if p.doc != nil {
		text += "\n" + string(printer.Text(p.doc))
		markdown += "\n" + string(printer.Markdown(p.doc))
	}
	for _, s := range p.sections {
		text += "\n" + bold(s.title+":", medium) + "\n"
		for line := range strings.SplitSeq(s.text, "\n") {
			text += strings.TrimRight(indent+strings.ReplaceAll(line, "\t", indent), " ") + "\n"
		}
		markdown += "\n**" + s.title + "**\n\n" + fenced(s.text, s.isGo)
	}
	if medium.Rich {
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
