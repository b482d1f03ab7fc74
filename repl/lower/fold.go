package lower

import "slices"

// fold moves an expression to its one use where that saves yaegi a step: a load anywhere, since yaegi reads it in
// place, a comparison into its branch, and arithmetic into its store.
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
				if s := kept[i]; isTemporary(s) && uses[s.to[0].variable.id] == 1 && f.moveInto(user, s, i == len(kept)-1) {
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
func (f *function) moveInto(user, s *statement, adjacent bool) bool {
	v := s.to[0].variable
	if s.site != 0 && (!adjacent || user.site != 0 && user.site != s.site) {
		return false
	}
	is := func(e *expr) bool { return e != nil && e.variable == v }
	switch {
	case s.from.kind == isOperation && adjacent && is(user.when):
		user.when = s.from
	case s.from.kind == isOperation && adjacent && is(user.from) && user.to[0].kind != isEntry:
		user.from = s.from
	case s.from.kind != isLocation && (s.from.kind != isVariable || !s.from.variable.fixed), pointsToArray(v.typ):
		return false
	case substitute(&user.from, v, s.from), substitute(&user.when, v, s.from):
	case len(user.to) != 1 || !substitute(&user.to[0], v, s.from):
		return false
	}
	user.site = max(user.site, s.site)
	return true
}

// substitute replaces v by value in a copy of *e, except under an address operator. Expressions may be shared.
func substitute(e **expr, v *variable, value *expr) bool {
	switch {
	case *e == nil || (*e).kind == isAddress:
		return false
	case (*e).variable == v:
		*e = value
		return true
	}
	copied := **e
	copied.operands = slices.Clone(copied.operands)
	for i := range copied.operands {
		if substitute(&copied.operands[i], v, value) {
			*e = &copied
			return true
		}
	}
	return false
}
