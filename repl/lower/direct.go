package lower

import (
	"go/token"
	"reflect"
	"slices"
)

// callDirectly lets a function call itself, and copies of small functions, inside its own interpreter. That is about
// twice as fast as going out through a slot and back in, which remains for when the callee has been redefined.
func callDirectly(f *function) {
	for _, b := range f.blocks {
		for i, s := range b.statements {
			// A cell's statements run once, so outside a loop a copy would take longer to compile than it saves.
			if s.callee != nil && (b.inLoop || !f.RunsOnce) {
				b.statements[i] = f.directCall(s)
			}
		}
	}
}

// largestCopy bounds the source of a function and its copies, and with that the time to compile it.
const largestCopy = 6000

func (f *function) directCall(s *statement) *statement {
	arguments := s.from.operands[1:]
	var conditions []*expr
	for _, argument := range arguments {
		if argument.kind == isConstant || !holdsFloat(argument.typ) {
			continue
		}
		if !argument.typ.Comparable() {
			return s
		}
		// Yaegi's own calls leave out an argument that equals zero, which would turn -0 into 0.
		conditions = append(conditions, operation(boolType, argument, token.NEQ, f.zero(argument.typ)))
	}
	name := f.Name
	if s.callee == f.ssa {
		if f.ssa.Recover != nil {
			return s
		}
		f.callsItself = true
	} else {
		code := f.linker.Code(s.callee)
		if code == nil || code.defers || !f.include(code) {
			return s
		}
		name = code.Name
		conditions = append(conditions, f.flag("current", &code.current))
	}
	result := &statement{to: s.to, from: call(newExpr(isConstant, s.from.typ, name), arguments...)}
	slow := &statement{to: s.to, from: s.from}
	for _, condition := range conditions {
		result = &statement{when: condition, then: []*statement{result}, otherwise: slow}
	}
	result.site, result.blocks = s.site, s.blocks
	return result
}

// include adds a function and its copies to f's, unless they would be too large.
func (f *function) include(code *Code) bool {
	copies, size := slices.Clip(f.copies), 0
	for _, needed := range append(slices.Clip(code.Copies), code) {
		if !slices.Contains(copies, needed) {
			copies = append(copies, needed)
		}
	}
	for _, copied := range copies {
		size += len(copied.Source)
	}
	if size <= largestCopy {
		f.copies = copies
	}
	return size <= largestCopy
}

func holdsFloat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsFloat(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holdsFloat(f.Type) })
	}
	return reflect.Float32 <= t.Kind() && t.Kind() <= reflect.Complex128
}
