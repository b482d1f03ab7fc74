package source

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
)

// Syntax is a parsed cell.
type Syntax struct {
	Cell    *repl.Cell
	Program bool // the cell starts with a package clause
	Imports []*ast.ImportSpec
	Decls   []ast.Decl     // constants, types, functions and methods; in a program, variables too
	Body    *ast.BlockStmt // the rest, in order

	// The cell is parsed twice, once with its statements blanked and once with its declarations blanked.
	declarations, statements view
}

// view is a file that holds a header and then a cell's bytes.
type view struct {
	file   *token.File
	header int
}

// Parse parses as much of a cell as it can, and returns its first syntax error too.
func Parse(fset *token.FileSet, cell repl.Cell) (*Syntax, *Error) {
	if rest, ok := strings.CutPrefix(cell.Code, "\ufeff"); ok {
		cell.Code = "   " + rest // as many bytes
	}
	s := &Syntax{Cell: &cell, Body: &ast.BlockStmt{}}
	tokens := scan(cell.Code)
	s.Program = len(tokens.list) > 0 && tokens.list[0].kind == token.PACKAGE
	var first *Error
	parse := func(v *view, header string, code []byte, footer string) *ast.File {
		file, err := parser.ParseFile(fset, cell.Name, header+string(code)+footer, parser.SkipObjectResolution|parser.AllErrors)
		*v = view{fset.File(file.FileStart), len(header)}
		v.file.AddLineColumnInfo(len(header), cell.Name, cell.Line+1, 1)
		list, _ := errors.AsType[scanner.ErrorList](err)
		for _, e := range list {
			if strings.HasPrefix(e.Msg, "imports must appear before") && !s.Program {
				continue
			}
			offset, message := e.Pos.Offset-len(header), e.Msg
			if end := len(strings.TrimRight(cell.Code, " \t\r\n")); offset >= end && (tokens.open > 0 || offset > len(code)) {
				offset, message = end, "unexpected end of cell"+tokens.unclosed()
			}
			if message == "illegal rune literal" {
				message += "; a string takes double quotes"
			}
			if first == nil || offset < first.Place.Offset {
				first = &Error{Place{s.Cell, max(offset, 0)}, "syntax error: " + message}
			}
		}
		return file
	}

	if s.Program {
		s.add(parse(&s.declarations, "", []byte(cell.Code), ""))
		return s, first
	}
	if tokens.stray >= 0 {
		first = &Error{Place{s.Cell, tokens.stray}, "syntax error: unexpected " + cell.Code[tokens.stray:tokens.stray+1]}
	}
	declarations, statements := separate(cell.Code, tokens)
	if len(bytes.TrimSpace(declarations)) > 0 {
		s.add(parse(&s.declarations, "package main;", declarations, ""))
	}
	if file := parse(&s.statements, "package main;func _(){", statements, "\n}"); len(file.Decls) > 0 {
		s.Body = file.Decls[0].(*ast.FuncDecl).Body
	}
	return s, first
}

func (s *Syntax) add(file *ast.File) {
	s.Imports = file.Imports
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); !ok || group.Tok != token.IMPORT {
			s.Decls = append(s.Decls, decl)
		}
	}
}

// separate returns two copies of code, each with the other's parts replaced by spaces.
func separate(code string, tokens tokenList) (declarations, statements []byte) {
	statements = []byte(code)
	declarations = bytes.Repeat([]byte{' '}, len(code))
	for i := range len(code) {
		if code[i] == '\n' {
			declarations[i] = '\n'
		}
	}
	for start, end := range tokens.declarations(len(code)) {
		for i := start; i < end; i++ {
			declarations[i], statements[i] = statements[i], declarations[i]
		}
	}
	return declarations, statements
}

// Files returns the files that Parse added to its file set.
func (s *Syntax) Files() (files []*token.File) {
	for _, v := range []view{s.declarations, s.statements} {
		if v.file != nil {
			files = append(files, v.file)
		}
	}
	return files
}

// Place returns the place of a position, if that is in this cell.
func (s *Syntax) Place(pos token.Pos) (Place, bool) {
	for _, v := range []view{s.declarations, s.statements} {
		if v.file != nil && v.file.Base() <= int(pos) && int(pos) <= v.file.Base()+v.file.Size() {
			return Place{s.Cell, min(max(int(pos)-v.file.Base()-v.header, 0), len(s.Cell.Code))}, true
		}
	}
	return Place{}, false
}

// Pos returns the position of a byte offset.
func (s *Syntax) Pos(offset int) token.Pos {
	v := s.statements
	if s.Program {
		v = s.declarations
	} else {
		for start, end := range scan(s.Cell.Code).declarations(len(s.Cell.Code)) {
			if start <= offset && offset <= end {
				v = s.declarations
			}
		}
	}
	return v.file.Pos(v.header + offset)
}
