package lower

import (
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"
)

// isNonNegative reports whether an integer is known to be at least 0. With counting, it assumes that sums do not
// overflow. That is safe for an index, which reflect checks again and would only report in other words.
func isNonNegative(v ssa.Value, counting bool) bool {
	if c, ok := v.(*ssa.Const); ok {
		return c.Int64() >= 0
	}
	return counting && lowerBound(v, map[ssa.Value]bool{}, 0) >= 0
}

const (
	unbounded = math.MinInt32
	circular  = math.MaxInt32 // a φ-node that only grows is bounded by its other edges
)

func lowerBound(v ssa.Value, active map[ssa.Value]bool, depth int) int64 {
	const deepest = 8
	if active[v] {
		return circular
	}
	if basic, ok := v.Type().Underlying().(*types.Basic); ok && (basic.Kind() == types.Uint8 || basic.Kind() == types.Uint16) {
		return 0
	}
	if depth > deepest {
		return unbounded
	}
	active[v] = true
	defer delete(active, v)
	switch v := v.(type) {
	case *ssa.Const:
		return min(max(v.Int64(), unbounded), circular/2)
	case *ssa.Call:
		if callsBuiltin(v, "len") {
			return 0
		}
	case *ssa.Phi:
		bound := int64(circular)
		for _, edge := range v.Edges {
			bound = min(bound, lowerBound(edge, active, depth+1))
		}
		return bound
	case *ssa.BinOp:
		x, y := lowerBound(v.X, active, depth+1), lowerBound(v.Y, active, depth+1)
		switch c, constant := v.Y.(*ssa.Const); {
		case v.Op == token.SUB && constant && y >= 0 && y == c.Int64() && x < circular/2:
			return max(x-y, unbounded)
		case v.Op == token.ADD && x >= -1 && y >= 0:
			return min(x+y, circular)
		case x >= 0 && y >= 0 && (v.Op == token.MUL || v.Op == token.QUO || v.Op == token.REM || v.Op == token.AND):
			return 0
		}
	}
	return unbounded
}

// isBelowLength reports whether index is known to be less than the length of sequence in a block.
func isBelowLength(index, sequence ssa.Value, in *ssa.BasicBlock) bool {
	typ := sequence.Type().Underlying()
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = pointer.Elem().Underlying()
	}
	array, isArray := typ.(*types.Array)
	if c, ok := index.(*ssa.Const); ok {
		return isArray && c.Int64() < array.Len()
	}
	if difference, ok := index.(*ssa.BinOp); ok && difference.Op == token.SUB && isNonNegative(difference.Y, false) {
		return isBelowLength(difference.X, sequence, in)
	}
	bounds := func(limit ssa.Value) bool {
		if c, ok := limit.(*ssa.Const); ok {
			return isArray && c.Int64() <= array.Len()
		}
		length, ok := limit.(*ssa.Call)
		return ok && callsBuiltin(length, "len") && length.Call.Args[0] == sequence
	}
	const farthest = 32 // or a long function would take quadratic time
	for b, steps := in, 0; b.Idom() != nil && steps < farthest; b, steps = b.Idom(), steps+1 {
		branch, ok := b.Idom().Instrs[len(b.Idom().Instrs)-1].(*ssa.If)
		if !ok || len(b.Preds) != 1 || b.Idom().Succs[0] != b {
			continue
		}
		if test, ok := branch.Cond.(*ssa.BinOp); ok && test.Op == token.LSS && test.X == index && bounds(test.Y) {
			return true
		}
	}
	return false
}
