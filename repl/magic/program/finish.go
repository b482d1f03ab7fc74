package program

import (
	"cmp"
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

type importer struct{}

func (importer) Import(path string) (*types.Package, error) { return engine.Import(path) }

// finish gives each unused variable a use, drops unused imports and formats the program.
// It returns the source in any case, and the first reason why it does not compile.
func finish(source string) (string, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "program", source, parser.SkipObjectResolution)
	if err != nil {
		return source, err
	}
	var edits []edit
	offset := fset.File(file.Pos()).Offset
	config := types.Config{Importer: importer{}, Error: func(problem error) {
		unused, _ := errors.AsType[types.Error](problem)
		path, _ := astutil.PathEnclosingInterval(file, unused.Pos, unused.Pos+1)
		if name, ok := path[0].(*ast.Ident); ok && strings.Contains(unused.Msg, "declared and not used") {
			if at := usePlace(path); at.IsValid() {
				line := offset(at) + len(trailingComment(source[offset(at):]))
				edits = append(edits, edit{line, line, "\n_ = " + name.Name + ";"})
				return
			}
		}
		if spec, ok := path[1].(*ast.ImportSpec); ok && unused.Soft {
			edits = append(edits, edit{offset(spec.Pos()), offset(spec.End()), ""})
			return
		}
		err = cmp.Or(err, errors.New(unused.Msg))
	}}
	_, _ = config.Check("main", fset, []*ast.File{file}, nil) // Error has seen every problem
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	source = (&text{&engine.Analysis{Code: source}, edits}).between(0, len(source))
	formatted, formatErr := format.Source([]byte(source))
	if formatErr != nil {
		return source, formatErr
	}
	return string(formatted), err
}

// trailingComment returns the rest of the first line if that is only a comment.
func trailingComment(rest string) string {
	if line, _, _ := strings.Cut(rest, "\n"); strings.HasPrefix(strings.TrimSpace(line), "//") {
		return line
	}
	return ""
}

// usePlace returns the first place for a statement in the scope of the variable that path leads out from.
func usePlace(path []ast.Node) token.Pos {
	for i, node := range path[1:] {
		inner := path[i]
		switch node := node.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			return inner.End()
		case *ast.CommClause:
			return max(inner.End(), node.Colon+1)
		case *ast.IfStmt:
			return node.Body.Lbrace + 1
		case *ast.ForStmt:
			return node.Body.Lbrace + 1
		case *ast.RangeStmt:
			return node.Body.Lbrace + 1
		case *ast.SwitchStmt:
			return firstCase(node.Body)
		case *ast.TypeSwitchStmt:
			return firstCase(node.Body)
		}
	}
	return token.NoPos
}

func firstCase(body *ast.BlockStmt) token.Pos {
	if len(body.List) == 0 {
		return token.NoPos
	}
	return body.List[0].(*ast.CaseClause).Colon + 1
}
