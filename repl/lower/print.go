package lower

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

type printer struct {
	*function
	strings.Builder
	locals []*variable
	named  variableSet
}

func (f *function) print() string {
	p := &printer{function: f, named: variableSet{}}
	captured, parameters, results := p.declare(f.captured), p.declare(f.parameters), p.declare(f.results)
	for i, b := range f.blocks {
		fmt.Fprintf(p, "b%d:\n", i)
		for _, phi := range b.phis {
			fmt.Fprintf(p, "\t%s = φ(%s)\n", p.expr(phi.variable.expr()), p.list(phi.values))
		}
		if b.statements[0].returns { // yaegi loops for ever on a return that two jumps lead to
			p.WriteString("\t{}\n")
		}
		for j, s := range b.statements {
			if s.jump == nil || s.jump.index != i+1 || j == 0 {
				p.WriteString("\t" + p.statement(s) + "\n")
			}
		}
	}
	// Yaegi zeroes a frame as it makes it, so running the declarations would only allocate each variable twice.
	body := "\tgoto b0\n"
	for _, local := range p.locals {
		body += "\tvar " + p.declare([]*variable{local}) + "\n"
	}
	literal := fmt.Sprintf("(%s) (%s) {\n%s%s}", parameters, results, body, p.String())
	if len(f.captured) > 0 {
		closure := f.typeName(rtype.WrapFunc(reflect.FuncOf(typesOf(f.parameters), typesOf(f.results), false)))
		literal = fmt.Sprintf("(%s) (closure %s) {\nclosure.%s = func%s\nreturn\n}", captured, closure, rtype.FuncField, literal)
	}
	return fmt.Sprintf("package main\nimport %q\nfunc %s%s\n", Package, Entry, literal)
}

func typesOf(variables []*variable) (types []reflect.Type) {
	for _, v := range variables {
		types = append(types, v.typ)
	}
	return types
}

func (p *printer) declare(variables []*variable) string {
	var parts []string
	for _, v := range variables {
		p.named[v] = true
		parts = append(parts, v.String()+" "+p.typeName(v.typ))
	}
	return strings.Join(parts, ", ")
}

func (v *variable) String() string {
	if v.name != "" {
		return v.name
	}
	return "v" + strconv.Itoa(v.id)
}

func (p *printer) statement(s *statement) string {
	switch {
	case s.returns:
		return "return"
	case s.jump != nil:
		return "goto b" + strconv.Itoa(s.jump.index)
	case s.when != nil:
		var parts []string
		for _, inner := range s.then {
			parts = append(parts, p.statement(inner))
		}
		return "if " + p.expr(s.when) + " { " + strings.Join(parts, "; ") + " }"
	case len(s.to) == 0:
		return p.expr(s.from)
	}
	return p.list(s.to) + " = " + p.expr(s.from)
}

func (p *printer) list(exprs []*expr) string {
	var parts []string
	for _, e := range exprs {
		parts = append(parts, p.expr(e))
	}
	return strings.Join(parts, ", ")
}

func (p *printer) expr(e *expr) string {
	if e.variable != nil {
		if !p.named[e.variable] {
			p.named[e.variable], p.locals = true, append(p.locals, e.variable)
		}
		return e.variable.String()
	}
	if e.kind == isConstant {
		return e.form
	}
	operands := make([]any, len(e.operands))
	for i, operand := range e.operands {
		operands[i] = p.expr(operand)
		postfix := slices.ContainsFunc([]string{"%s.", "%s["}, func(prefix string) bool { return strings.HasPrefix(e.form, prefix) })
		if i == 0 && postfix && strings.HasPrefix(operand.form, "*") {
			operands[i] = "(" + operands[i].(string) + ")"
		}
	}
	return fmt.Sprintf(e.form, operands...)
}
