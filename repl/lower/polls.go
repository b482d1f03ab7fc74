package lower

import (
	"reflect"
	"slices"
)

// addPolls lets the runtime stop a goroutine: as a function starts, once in each turn of a loop, and after each call
// of compiled code, which may return long after the goroutine was given up for lost.
func addPolls(f *function) {
	rt := f.record.Runtime
	poll := func(name string, flag *bool, site int) *statement {
		raised := f.exportOnce(flag, name, func() reflect.Value { return reflect.ValueOf(flag) })
		callee := f.exportOnce("Poll", "Poll", func() reflect.Value { return reflect.ValueOf(rt.Poll) })
		return &statement{when: newExpr(isLocation, boolType, "*%s", raised), then: []*statement{{from: call(callee), site: site}}}
	}
	loopHeads := map[*block]bool{}
	for _, b := range f.blocks {
		for _, next := range b.successors {
			loopHeads[next] = loopHeads[next] || next.index <= b.index
		}
	}
	for _, b := range f.blocks {
		var statements []*statement
		if loopHeads[b] {
			statements = append(statements, poll("Stopping", &rt.Stopping, b.site))
		}
		for _, s := range b.statements {
			if statements = append(statements, s); s.blocks {
				statements = append(statements, poll("Pending", &rt.Pending, s.site))
			}
		}
		b.statements = statements
	}

	if f.ssa.Syntax() == nil { // a wrapper, which recover must see through
		return
	}
	enter := poll("Pending", &rt.Pending, 0)
	if f.calls || f.record.Outdated != nil {
		enter = &statement{from: f.helper("Enter", f.record.Enter, nil)}
	}
	afterClaim := 0
	if f.recovers {
		afterClaim = 1
	}
	f.blocks[0].statements = slices.Insert(f.blocks[0].statements, afterClaim, enter)
}
