package lower

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
)

// function is what the passes work on.
type function struct {
	Request
	ssa    *ssa.Function
	linker Linker

	schedule [][]ssa.Instruction // each block's instructions, by block index
	blocks   []*block            // in reverse postorder

	captured, parameters, results []*variable
	variables                     []*variable // those and the locals
	claim                         *statement  // assigns the *host.Panicking of a function that recovers
	mayCallOps                    bool
	callsItself                   bool // directly
	copies                        []*Code
	symbols                       map[string]reflect.Value
	exported                      map[any]*expr
	sites                         map[host.Site]int
}

func newFunction(fn *ssa.Function, linker Linker, request Request) *function {
	f := &function{
		Request: request, ssa: fn, linker: linker,
		symbols: map[string]reflect.Value{}, exported: map[any]*expr{}, sites: map[host.Site]int{},
	}
	for _, b := range fn.Blocks {
		f.schedule = append(f.schedule, b.Instrs)
	}
	return f
}

type block struct {
	index      int
	phis       []phi
	statements []*statement // the last one or two jump or return
	successors []*block
	dominator  *block // the nearest that every path here passes through
	loopEnd    *block // the last that jumps back to this one
	site       int
	inLoop     bool
	calls      bool // it calls a function that may call others
}

// dominator returns the last block outside any loop that precedes every wanted block.
func (f *function) dominator(wanted func(*block) bool) (common *block) {
	for _, b := range f.blocks {
		if !wanted(b) {
			continue
		}
		for common = cmp.Or(common, b); common != b; {
			if common.index > b.index {
				common = common.dominator
			} else {
				b = b.dominator
			}
		}
	}
	for common != nil && common.inLoop {
		common = common.dominator
	}
	return common
}

// phi gives a variable one value for each block that control may come from.
type phi struct {
	variable *variable
	from     []*block
	values   []*expr
}

// statement is one of: "to = from", where to may be empty; "if when { then }"; "goto jump"; "return".
type statement struct {
	to        []*expr
	from      *expr
	when      *expr
	then      []*statement
	otherwise *statement // only from the pass direct on
	jump      *block
	returns   bool
	results   []*variable // what it returns

	callee  *ssa.Function // of a call by name
	partial bool          // it may leave to as it was
	blocks  bool          // it calls code that may take long, or recover from a panic
	site    int           // where it may fault, or 0
}

type variable struct {
	id    int
	name  string
	typ   reflect.Type
	fixed bool // it has storage of its own, and may be assigned any number of times
}

type expr struct {
	kind     kind
	form     string      // source text, with %s for each operand
	op       token.Token // of a binary operation
	operands []*expr
	variable *variable
	typ      reflect.Type
}

type kind int

const (
	isVariable kind = iota
	isConstant
	isOperation // depends on its operands alone
	isLocation  // memory that may be read or assigned
	isEntry     // an entry of a map
	isAddress
	isFlag   // a variable of the host's, which may only be a whole condition
	isBoxing // an empty interface made of its operand, which may only be a whole right-hand side
	isCall
)

func (f *function) newVariable(t reflect.Type) *expr {
	v := &variable{id: len(f.variables), typ: t}
	f.variables = append(f.variables, v)
	return v.expr()
}

func (v *variable) expr() *expr { return &expr{kind: isVariable, variable: v, typ: v.typ} }

func newExpr(k kind, t reflect.Type, form string, operands ...*expr) *expr {
	return &expr{kind: k, typ: t, form: form, operands: operands}
}

func assign(to, from *expr) *statement { return &statement{to: []*expr{to}, from: from} }

func (e *expr) eachVariable(visit func(*variable)) {
	if e == nil {
		return
	}
	if e.variable != nil {
		visit(e.variable)
	}
	for _, operand := range e.operands {
		operand.eachVariable(visit)
	}
}

// eachUse visits the variables whose values the statement needs, once for each mention.
func (s *statement) eachUse(visit func(*variable)) {
	s.from.eachVariable(visit)
	s.when.eachVariable(visit)
	for _, result := range s.results {
		visit(result)
	}
	for _, to := range s.to {
		if to.kind != isVariable || s.partial {
			to.eachVariable(visit)
		}
	}
	for _, inner := range s.then {
		inner.eachUse(visit)
	}
}

// eachDefinition visits the variables that the statement may assign.
func (s *statement) eachDefinition(visit func(*variable)) {
	for _, to := range s.to {
		if to.kind == isVariable {
			visit(to.variable)
		}
	}
	for _, inner := range s.then {
		inner.eachDefinition(visit)
	}
}

// beforeExit adds statements just before the block's jumps.
func (b *block) beforeExit(statements ...*statement) {
	b.statements = slices.Insert(b.statements, len(b.statements)-len(b.successors), statements...)
}
