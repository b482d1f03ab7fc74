package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

type printer struct {
	*function
	strings.Builder
	entries []int // how many jumps lead to each block
	locals  []*variable
	named   variableSet
}

// print writes the function. Each jump costs yaegi a step, so a block that only one leads to stands in its place.
func (f *function) print() string {
	p := &printer{function: f, entries: make([]int, len(f.blocks)), named: variableSet{}}
	captured, parameters, results := p.declare(f.captured), p.declare(f.parameters), p.declare(f.results)
	for _, b := range f.blocks {
		for _, next := range b.successors {
			p.entries[next.index]++
		}
	}
	for i, b := range f.blocks {
		if p.entries[i] != 1 {
			fmt.Fprintf(p, "b%d:\n", i)
			if b.statements[0].returns { // yaegi loops for ever on a return that two jumps lead to
				p.WriteString("\t{}\n")
			}
			p.block(b, "\t")
		}
	}
	// Yaegi zeroes a frame as it makes it, so running the declarations would only allocate each variable twice.
	var locals strings.Builder
	for i, local := range p.locals {
		if i == 0 {
			locals.WriteString("\tgoto b0\n")
		}
		locals.WriteString("\tvar " + p.declare([]*variable{local}) + "\n")
	}
	literal := fmt.Sprintf("(%s) (%s) {\n%s%s}", parameters, results, &locals, p.String())
	if len(f.captured) > 0 {
		closure := f.typeName(rtype.WrapFunc(reflect.FuncOf(typesOf(f.parameters), typesOf(f.results), false)))
		literal = fmt.Sprintf("(%s) (closure %s) {\nclosure.%s = func%s\nreturn\n}", captured, closure, rtype.FuncField, literal)
	}
	return "func " + f.Name + literal + "\n"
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

func (p *printer) block(b *block, indent string) {
	for _, phi := range b.phis {
		fmt.Fprintf(p, "%s%s = φ(%s)\n", indent, p.expr(phi.variable.expr()), p.list(phi.values))
	}
	for _, s := range b.statements {
		p.statement(s, indent)
	}
}

func (p *printer) statement(s *statement, indent string) {
	switch {
	case s.jump != nil && p.entries[s.jump.index] == 1:
		p.block(s.jump, indent)
	case s.jump != nil:
		fmt.Fprintf(p, "%sgoto b%d\n", indent, s.jump.index)
	case s.returns:
		p.WriteString(indent + "return\n")
	case s.when != nil:
		opening, otherwise := "if %s {\n", "} else {\n"
		if s.when.kind == isFlag { // an if would read it once, when compiled, and reading through a pointer takes a variable
			opening, otherwise = "switch { case %s:\n", "default:\n"
		}
		fmt.Fprintf(p, indent+opening, p.expr(s.when))
		const deepest = 16
		inner := indent + "\t"[:min(deepest-len(indent), 1)]
		for _, then := range s.then {
			p.statement(then, inner)
		}
		if s.otherwise != nil {
			p.WriteString(indent + otherwise)
			p.statement(s.otherwise, inner)
		}
		p.WriteString(indent + "}\n")
	case len(s.to) == 0:
		p.WriteString(indent + p.expr(s.from) + "\n")
	default:
		p.WriteString(indent + p.assignment(s) + "\n")
	}
}

// assignment uses the forms x++ and x += y where it can, which are one step each.
func (p *printer) assignment(s *statement) string {
	to, from := p.list(s.to), s.from
	if from.kind == isBoxing {
		to = p.expr(newExpr(isLocation, nil, "%s.V", s.to[0]))
	}
	if (from.op == token.ADD || from.op == token.SUB || from.op == token.MUL) && to == p.expr(from.operands[0]) {
		if y := p.expr(from.operands[1]); y != "1" || from.op == token.MUL {
			return to + " " + from.op.String() + "= " + y
		}
		return to + from.op.String() + from.op.String()
	}
	return to + " = " + p.expr(from)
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
	postfix := slices.ContainsFunc([]string{"%s.", "%s["}, func(prefix string) bool { return strings.HasPrefix(e.form, prefix) })
	for i, operand := range e.operands {
		if operands[i] = p.expr(operand); i == 0 && postfix && strings.HasPrefix(operand.form, "*") {
			operands[i] = "(" + operands[i].(string) + ")"
		}
	}
	return fmt.Sprintf(e.form, operands...)
}
