package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

// translator holds the state of translate.
type translator struct {
	*function
	block     *block
	blockOf   map[*ssa.BasicBlock]*block
	pos       token.Pos // of the latest instruction that had one
	values    map[ssa.Value]*expr
	tuples    map[ssa.Value][]*expr
	locations map[ssa.Value]location // for addresses that are not held in a variable
	defers    *expr                  // the *host.Defers of a function that defers
}

// translate replaces each instruction by statements that assign each variable once.
func translate(f *function) {
	t := &translator{
		function: f, pos: f.ssa.Pos(), blockOf: map[*ssa.BasicBlock]*block{},
		values: map[ssa.Value]*expr{}, tuples: map[ssa.Value][]*expr{}, locations: map[ssa.Value]location{},
	}
	defer func() {
		if problem := recover(); problem != nil {
			panic(&source.Error{Place: t.linker.Place(t.pos), Message: fmt.Sprint(problem)})
		}
	}()
	t.declareSignature()
	ordered := reversePostorder(f.ssa.Blocks[0])
	for i, b := range ordered {
		t.blockOf[b] = &block{index: i, dominator: t.blockOf[b.Idom()]}
		f.blocks = append(f.blocks, t.blockOf[b])
	}
	for _, b := range ordered {
		t.block = t.blockOf[b]
		for _, instr := range f.schedule[b.Index] {
			if _, isPhi := instr.(*ssa.Phi); instr.Pos().IsValid() && !isPhi {
				t.pos = instr.Pos()
			}
			t.instruction(instr)
		}
		t.block.site = t.site(false)
	}
	for _, b := range ordered {
		t.connectPhis(b)
	}
	markLoops(f.blocks)
}

// markLoops marks the blocks that a jump back leads to or passes over.
func markLoops(blocks []*block) {
	head := len(blocks)
	for _, b := range slices.Backward(blocks) {
		for _, next := range b.successors {
			if head = min(head, next.index); next.index <= b.index && next.loopEnd == nil {
				next.loopEnd = b
			}
		}
		b.inLoop = head <= b.index
	}
}

// reversePostorder lists the reachable blocks so that a definition precedes its uses, and a true branch its false one.
func reversePostorder(entry *ssa.BasicBlock) (ordered []*ssa.BasicBlock) {
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		if !seen[b] {
			seen[b] = true
			for _, next := range slices.Backward(b.Succs) {
				visit(next)
			}
			ordered = append(ordered, b)
		}
	}
	visit(entry)
	slices.Reverse(ordered)
	return ordered
}

func (t *translator) declareSignature() {
	declare := func(list *[]*variable, typ reflect.Type, fixed bool) *expr {
		e := t.newVariable(typ)
		e.variable.fixed = fixed
		*list = append(*list, e.variable)
		return e
	}
	for _, free := range t.ssa.FreeVars {
		t.values[free] = declare(&t.captured, t.erase(free.Type()), true)
	}
	if recovery := t.ssa.Recover; recovery != nil {
		// The signature is the one that host.Guard calls, and the block loads each result from its variable.
		t.defers = declare(&t.parameters, opaqueType, false)
		for _, load := range recovery.Instrs[len(recovery.Instrs)-1].(*ssa.Return).Results {
			result := load.(*ssa.UnOp).X
			t.values[result] = declare(&t.parameters, t.erase(result.Type()), false)
		}
	} else {
		for _, result := range t.eraseAll(t.ssa.Signature.Results()) {
			declare(&t.results, result, false)
		}
	}
	for _, parameter := range t.ssa.Params {
		t.values[parameter] = declare(&t.parameters, t.erase(parameter.Type()), false)
	}
}

func (t *translator) connectPhis(b *ssa.BasicBlock) {
	for _, instr := range b.Instrs {
		node, ok := instr.(*ssa.Phi)
		if !ok {
			return
		}
		p := phi{variable: t.values[node].variable}
		for i, edge := range node.Edges {
			if from := t.blockOf[b.Preds[i]]; from != nil {
				p.from, p.values = append(p.from, from), append(p.values, t.value(edge))
			}
		}
		t.blockOf[b].phis = append(t.blockOf[b].phis, p)
	}
}

func (t *translator) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Phi:
		t.values[instr] = t.newVariable(t.erase(instr.Type()))
	case *ssa.Extract:
		t.values[instr] = t.tuples[instr.Tuple][instr.Index]
	case *ssa.Jump, *ssa.If:
		t.branch(instr)
	case *ssa.Return:
		for i, result := range t.results {
			t.emit(assign(result.expr(), t.cast(t.value(instr.Results[i]), result.typ)))
		}
		t.emit(&statement{returns: true, results: t.results})
	case *ssa.Panic:
		t.do(t.panicking(instr))
		t.emit(&statement{returns: true})
	case *ssa.RunDefers: // host.Guard runs them
	default:
		if !t.operator(instr) && !t.memory(instr) && !t.container(instr) && !t.conversion(instr) && !t.invocation(instr) {
			panic(fmt.Errorf("%T is not supported", instr))
		}
	}
}

// panicking returns a call of panic. Go/ssa's own checks of an iterator panic as the compiler's do.
func (t *translator) panicking(instr *ssa.Panic) *expr {
	switch instr.Block().Comment {
	case "yield-invalid":
		return t.raise("runtime error: range function continued iteration after function for loop body returned false")
	case "rangefunc.resume.busy":
		return t.raise("runtime error: range function recovered a loop body panic and did not resume panicking")
	}
	return t.helper("Panic", host.Panic, nil, t.value(instr.X))
}

func (t *translator) branch(instr ssa.Instruction) {
	for _, next := range instr.Block().Succs {
		t.block.successors = append(t.block.successors, t.blockOf[next])
	}
	if conditional, ok := instr.(*ssa.If); ok {
		t.emit(&statement{when: t.held(t.value(conditional.Cond)), then: []*statement{{jump: t.block.successors[0]}}})
	}
	t.emit(&statement{jump: t.block.successors[len(t.block.successors)-1]})
}

func (t *translator) emit(s *statement) *statement {
	t.block.statements = append(t.block.statements, s)
	return s
}

func (t *translator) last() *statement { return t.block.statements[len(t.block.statements)-1] }

// compute assigns e to a new variable.
func (t *translator) compute(e *expr) *expr {
	v := t.newVariable(e.typ)
	t.emit(assign(v, e))
	return v
}

// computeAt is compute for an expression that may fault at a site.
func (t *translator) computeAt(e *expr, site int) *expr {
	v := t.compute(e)
	t.last().site = site
	return v
}

// held returns e in a variable, for the places where yaegi would fold or refuse a constant.
func (t *translator) held(e *expr) *expr {
	if e.kind == isVariable {
		return e
	}
	return t.compute(e)
}

// doSafe makes a call that cannot fault, and returns its results.
func (t *translator) doSafe(call *expr) []*expr {
	s := t.emit(&statement{from: call})
	for result := range call.typ.Outs() {
		s.to = append(s.to, t.newVariable(result))
	}
	return s.to
}

// do makes a call, and returns its results.
func (t *translator) do(call *expr) []*expr {
	results := t.doSafe(call)
	t.last().site = t.site(false)
	return results
}

// define gives an instruction its value, or its tuple of values.
func (t *translator) define(v ssa.Value, results ...*expr) {
	if _, ok := v.Type().(*types.Tuple); ok {
		t.tuples[v] = results
	} else if len(results) > 0 { // a call leaves out a result that is not used
		t.values[v] = t.cast(results[0], t.erase(v.Type()))
	}
}

// failIf makes a call that panics when a condition holds.
func (t *translator) failIf(condition, failure *expr) {
	t.emit(&statement{when: condition, then: []*statement{{from: failure, site: t.site(false)}}})
}

func (t *translator) raise(message string) *expr {
	return t.helper("Raise", host.Raise, nil, text(message))
}

// site numbers the current place, or its line. Code that the user did not write has no sites.
func (t *translator) site(unchecked bool) int {
	site := host.Site{Place: t.linker.Place(t.pos), Unchecked: unchecked}
	if isWrapper := t.ssa.Syntax() == nil && t.ssa.Object() != nil; isWrapper || site.Place.Cell == nil {
		return 0
	}
	if unchecked {
		site.Place = site.Place.StartOfLine()
	}
	if t.sites[site] == 0 {
		t.Record.Sites = append(t.Record.Sites, site)
		t.sites[site] = len(t.Record.Sites)
	}
	return t.sites[site]
}
