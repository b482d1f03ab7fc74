package lower

import (
	"go/token"
	"slices"
	"strings"
)

// fold moves an expression to its one use where that saves yaegi a step: a load anywhere, since yaegi reads it in
// place, a comparison into its branch, and arithmetic into its store. Arithmetic goes into more arithmetic only in a
// loop, because each inner operation is a variable that yaegi allocates on every call.
func fold(f *function) {
	uses := make([]int, len(f.variables))
	count := func(v *variable) { uses[v.id]++ }
	for _, b := range f.blocks {
		for _, p := range b.phis {
			for _, value := range p.values {
				value.eachVariable(count)
			}
		}
		for _, s := range b.statements {
			s.eachUse(count)
		}
	}
	for _, b := range f.blocks {
		var kept []*statement
		for _, user := range b.statements {
			const reach = 8
			for i := len(kept) - 1; i >= max(len(kept)-reach, 0); i-- {
				if s := kept[i]; isTemporary(s) && uses[s.to[0].variable.id] == 1 && moveInto(user, s, i == len(kept)-1, b.inLoop) {
					kept = slices.Delete(kept, i, i+1)
				} else if !onlyReads(s) {
					break
				}
			}
			kept = append(kept, user)
		}
		b.statements = kept
	}
}

func isTemporary(s *statement) bool {
	return len(s.to) == 1 && s.to[0].kind == isVariable && !s.to[0].variable.fixed
}

// onlyReads reports whether a statement changes no memory, so that a load can move past it.
func onlyReads(s *statement) bool {
	if s.when != nil {
		return !slices.ContainsFunc(s.then, func(inner *statement) bool { return len(inner.to) > 0 })
	}
	return isTemporary(s) && s.from.kind != isCall
}

// moveInto replaces user's mention of the variable that s assigns by its value, if it may.
func moveInto(user, s *statement, adjacent, inLoop bool) bool {
	v, value := s.to[0].variable, s.from
	if s.site != 0 && (!adjacent || user.site != 0 && user.site != s.site) {
		return false
	}
	var accepts func(parent *expr, operand int) bool
	switch {
	case pointsToArray(v.typ):
		return false
	case value.kind == isLocation || value.kind == isVariable && value.variable.fixed:
		accepts = func(*expr, int) bool { return true }
	case value.kind == isEntry:
		accepts = func(parent *expr, _ int) bool { return parent != nil && parent.kind == isOperation }
	case value.kind == isOperation || value.kind == isBoxing:
		whole := adjacent && (user.when != nil || len(user.to) == 1 && user.to[0].kind != isEntry)
		accepts = func(parent *expr, operand int) bool {
			return parent == nil && whole || parent != nil && inLoop && nests(value, parent, operand)
		}
	default:
		return false
	}
	moved := substitute(&user.from, nil, 0, v, value, accepts) || substitute(&user.when, nil, 0, v, value, accepts) ||
		len(user.to) == 1 && user.to[0].kind != isVariable && substitute(&user.to[0], nil, 0, v, value, accepts)
	if moved {
		user.site = max(user.site, s.site)
	}
	return moved
}

// nests reports whether an operation may be an operand of parent with no parentheses, and keep its type in yaegi.
func nests(child, parent *expr, operand int) bool {
	switch {
	case parent.kind == isLocation:
		return operand == 1 // an index
	case parent.op == token.ILLEGAL || child.typ == boolType || parent.op == token.SHL || parent.op == token.SHR:
		return false
	case child.op == token.ILLEGAL:
		return strings.HasSuffix(child.form, ")")
	}
	return child.op.Precedence() > parent.op.Precedence() || child.op.Precedence() == parent.op.Precedence() && operand == 0
}

// substitute replaces v by value in a copy of *e, since expressions may be shared. It never does so under an &.
func substitute(e **expr, parent *expr, operand int, v *variable, value *expr, accepts func(*expr, int) bool) bool {
	switch {
	case *e == nil || (*e).kind == isAddress:
		return false
	case (*e).variable == v && accepts(parent, operand):
		*e = value
		return true
	}
	copied := **e
	copied.operands = slices.Clone(copied.operands)
	for i := range copied.operands {
		if substitute(&copied.operands[i], &copied, i, v, value, accepts) {
			*e = &copied
			return true
		}
	}
	return false
}
