package lower

import (
	"maps"
	"reflect"
	"slices"
)

// share merges variables of one type that are never live together: first those joined by a copy, then any.
func share(f *function) {
	s := sharing{conflicts: conflicts(f), merged: make([]*variable, len(f.variables))}
	for _, b := range slices.Backward(f.blocks) { // the copies that close loops matter most
		for _, st := range b.statements {
			if isCopy(st) {
				s.merge(st.to[0].variable, st.from.variable)
			}
		}
	}
	kept := map[reflect.Type][]*variable{}
	for _, v := range f.variables {
		if s.find(v) == v && !v.fixed && !slices.ContainsFunc(kept[v.typ], func(other *variable) bool { return s.merge(other, v) }) {
			kept[v.typ] = append(kept[v.typ], v)
		}
	}
	for _, b := range f.blocks {
		s.rename(b.statements)
		b.statements = slices.DeleteFunc(b.statements, func(st *statement) bool {
			return isCopy(st) && st.to[0].variable == st.from.variable
		})
	}
}

func isCopy(s *statement) bool {
	return len(s.to) == 1 && s.to[0].kind == isVariable && s.from.kind == isVariable
}

type variableSet map[*variable]bool

type sharing struct {
	conflicts []variableSet // by id; complete only for variables that were not merged away
	merged    []*variable
}

func (s *sharing) find(v *variable) *variable {
	for s.merged[v.id] != nil {
		v = s.merged[v.id]
	}
	return v
}

// merge makes two variables one, if it can. The older survives, so a parameter or a result does.
func (s *sharing) merge(a, b *variable) bool {
	if a, b = s.find(a), s.find(b); a.id > b.id {
		a, b = b, a
	}
	if a == b || a.fixed || b.fixed || a.typ != b.typ || s.conflicts[a.id][b] {
		return a == b
	}
	s.merged[b.id] = a
	for other := range s.conflicts[b.id] {
		other = s.find(other)
		s.conflicts[a.id][other], s.conflicts[other.id][a] = true, true
	}
	return true
}

func (s *sharing) rename(statements []*statement) {
	var visit func(*expr)
	visit = func(e *expr) {
		if e == nil {
			return
		}
		if e.variable != nil {
			e.variable = s.find(e.variable)
		}
		for _, operand := range e.operands {
			visit(operand)
		}
	}
	for _, st := range statements {
		for _, e := range append([]*expr{st.from, st.when}, st.to...) {
			visit(e)
		}
		s.rename(st.then)
	}
}

// conflicts returns, for each variable, those of its type that hold another value while it holds one.
func conflicts(f *function) []variableSet {
	result := make([]variableSet, len(f.variables))
	for i := range result {
		result[i] = variableSet{}
	}
	define := func(v *variable, live variableSet, except *variable) {
		for other := range live {
			if other != v && other != except && other.typ == v.typ {
				result[v.id][other], result[other.id][v] = true, true
			}
		}
	}
	liveIn := liveness(f)
	for _, b := range f.blocks {
		walkLive(b, liveIn, func(st *statement, after variableSet) {
			var copied *variable
			if isCopy(st) {
				copied = st.from.variable
			}
			st.eachDefinition(func(v *variable) { after[v] = true })
			st.eachDefinition(func(v *variable) { define(v, after, copied) })
		})
	}
	entry := liveIn[0]
	declared := slices.Concat(f.parameters, f.results) // each needs a name of its own
	for _, v := range declared {
		entry[v] = true
	}
	for _, v := range declared {
		define(v, entry, nil)
	}
	return result
}

// liveness returns the variables that are live as each block starts.
func liveness(f *function) []variableSet {
	liveIn := make([]variableSet, len(f.blocks))
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.blocks) {
			live := walkLive(b, liveIn, func(*statement, variableSet) {})
			changed = changed || len(live) != len(liveIn[b.index])
			liveIn[b.index] = live
		}
	}
	return liveIn
}

// walkLive visits a block's statements backwards with what is live after each, and returns what is live before all.
func walkLive(b *block, liveIn []variableSet, visit func(*statement, variableSet)) variableSet {
	live := variableSet{}
	for _, next := range b.successors {
		maps.Copy(live, liveIn[next.index])
	}
	for _, st := range slices.Backward(b.statements) {
		visit(st, live)
		st.eachDefinition(func(v *variable) { delete(live, v) })
		st.eachUse(func(v *variable) {
			if !v.fixed {
				live[v] = true
			}
		})
	}
	return live
}
