package lower

import (
	"reflect"
	"slices"
)

// addPolls lets the runtime stop a goroutine: as a function starts, on each jump back in a loop, and after each call
// of compiled code, which may return long after the goroutine was given up for lost.
func addPolls(f *function) {
	rt := f.Record.Runtime
	poll := func(site int) *statement {
		return &statement{from: call(f.exportOnce("Poll", "Poll", func() reflect.Value { return reflect.ValueOf(rt.Poll) })), site: site}
	}
	ifPending := func(site int) *statement {
		return &statement{when: f.flag("Pending", &rt.Pending), then: []*statement{poll(site)}}
	}

	for _, b := range f.blocks {
		var statements []*statement
		for _, s := range b.statements {
			if statements = append(statements, s); s.blocks {
				statements = append(statements, ifPending(s.site))
			}
		}
		b.statements = statements
		for i, head := range b.successors {
			if head.index > b.index {
				continue
			}
			// The jump goes by way of two blocks: one tests the flag, and the other polls.
			slow := f.newBlock(head, ifPending(head.site), &statement{jump: head})
			test := &statement{when: f.flag("Calm", &rt.Calm), then: []*statement{{jump: head}}}
			b.redirect(i, f.newBlock(head, test, &statement{jump: slow}))
			b.successors[i].successors = append(b.successors[i].successors, slow)
		}
	}

	if f.callsItself { // such calls miss the Enter of those from outside; the base case need not pay for it
		start := f.dominator(func(b *block) bool { return b.calls })
		start.statements = slices.Insert(start.statements, 0, &statement{from: f.helper("Enter", f.Record.Enter, nil)})
	}
	if f.RunsOnce || f.ssa.Syntax() == nil { // the latter is a wrapper, which recover must see through
		return
	}
	start := f.blocks[0]
	afterClaim := slices.Index(start.statements, f.claim) + 1
	start.statements = slices.Insert(start.statements, afterClaim, ifPending(0))
}

// newBlock adds a block on the way to next.
func (f *function) newBlock(next *block, statements ...*statement) *block {
	b := &block{index: len(f.blocks), statements: statements, successors: []*block{next}, dominator: next, inLoop: true}
	f.blocks = append(f.blocks, b)
	return b
}

// redirect changes the block's i-th jump.
func (b *block) redirect(i int, to *block) {
	exit := b.statements[len(b.statements)-len(b.successors)+i]
	if exit.when != nil {
		exit = exit.then[0]
	}
	b.successors[i], exit.jump = to, to
}
