package lower

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// order makes a statement read its variables after its calls. The language leaves that open and go/ssa goes left to
// right, but people rely on the compiler's choice, as in "return v, json.Unmarshal(data, &v)".
func order(f *function) {
	if f.ssa.Syntax() == nil {
		return
	}
	boundaries := statementBoundaries(f.ssa.Syntax())
	for i, instructions := range f.schedule {
		var s scheduler
		current := -1
		for _, instr := range instructions {
			if instr.Pos().IsValid() {
				if statement, _ := slices.BinarySearch(boundaries, instr.Pos()+1); statement != current {
					s.flush()
					current = statement
				}
			}
			s.add(instr)
		}
		f.schedule[i] = s.done
	}
}

func statementBoundaries(function ast.Node) (boundaries []token.Pos) {
	ast.Inspect(function, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncLit:
			return n == function
		case ast.Stmt, *ast.ValueSpec:
			boundaries = append(boundaries, n.Pos(), n.End())
		}
		return true
	})
	slices.Sort(boundaries)
	return boundaries
}

type scheduler struct {
	done    []ssa.Instruction
	delayed []ssa.Instruction
}

func (s *scheduler) flush() {
	s.done, s.delayed = append(s.done, s.delayed...), nil
}

func (s *scheduler) add(instr ssa.Instruction) {
	const longest = 256 // past this a literal is data, and searching it for each call would be slow
	switch {
	case mayWait(instr) && len(s.delayed) < longest:
		s.delayed = append(s.delayed, instr)
		return
	case runsInTurn(instr):
		s.release(instr)
	default:
		s.flush()
	}
	s.done = append(s.done, instr)
}

// release schedules the delayed instructions that instr needs, with the stores that fill the literals among them.
func (s *scheduler) release(instr ssa.Instruction) {
	needed := map[ssa.Value]bool{}
	need := func(instr ssa.Instruction) {
		for _, operand := range instr.Operands(nil) {
			needed[*operand] = true
			needed[literal(*operand)] = true
		}
	}
	if need(instr); len(needed) == 0 {
		return
	}
	var now, later []ssa.Instruction
	for _, delayed := range slices.Backward(s.delayed) {
		value, _ := delayed.(ssa.Value)
		if store, ok := delayed.(*ssa.Store); ok {
			value = literal(store.Addr)
		}
		if needed[value] {
			need(delayed)
			now = append(now, delayed)
		} else {
			later = append(later, delayed)
		}
	}
	slices.Reverse(now)
	slices.Reverse(later)
	s.done, s.delayed = append(s.done, now...), later
}

// literal returns the storage of the composite literal or argument list that v points into, or nil.
func literal(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.Alloc:
		if v.Comment == "varargs" || v.Comment == "slicelit" || v.Comment == "complit" {
			return v
		}
	case *ssa.FieldAddr:
		return literal(v.X)
	case *ssa.IndexAddr:
		return literal(v.X)
	}
	return nil
}

func mayWait(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.UnOp:
		return instr.Op != token.ARROW && len(*instr.Referrers()) > 0 // an unused load is a check for nil
	case *ssa.Store:
		_, whole := instr.Addr.(*ssa.Alloc)
		return !whole && literal(instr.Addr) != nil
	case *ssa.Slice:
		return literal(instr.X) != nil
	case *ssa.Lookup:
		return !instr.CommaOk
	case *ssa.BinOp, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert, *ssa.Field, *ssa.FieldAddr, *ssa.Index,
		*ssa.IndexAddr, *ssa.MakeInterface:
		return true
	}
	return false
}

// runsInTurn reports whether an instruction keeps its place while those that may wait pass it.
func runsInTurn(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.Alloc, *ssa.Call, *ssa.Extract, *ssa.MakeChan, *ssa.MakeClosure, *ssa.MakeMap, *ssa.MakeSlice,
		*ssa.Slice, *ssa.TypeAssert, *ssa.UnOp:
		return true
	}
	return false
}
