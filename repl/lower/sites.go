package lower

import "slices"

// trackSites keeps the number of the function's current site in a variable, which a deferred call reads if the
// function ends early. It assigns the variable only where the number changes.
func trackSites(f *function) {
	hoistSites(f)
	sited := func(s *statement) bool { return s.site != 0 || len(s.then) > 0 && s.then[0].site != 0 }
	start := f.dominator(func(b *block) bool { return slices.ContainsFunc(b.statements, sited) })
	if start == nil {
		return
	}
	at := f.newVariable(intType)
	at.variable.name = "at"
	moveTo := func(site int) *statement { return assign(at, integer(site)) }
	entering := sitesOnEntry(f)
	for _, b := range f.blocks {
		current := entering[b.index]
		var statements []*statement
		for _, s := range b.statements {
			if (s.site != 0 || s.returns) && s.site != current {
				statements, current = append(statements, moveTo(s.site)), s.site
			}
			if len(s.then) > 0 && s.then[0].site != 0 && s.then[0].site != current {
				s.then = slices.Insert(s.then, 0, moveTo(s.then[0].site))
				if current != unknownSite {
					s.then = append(s.then, moveTo(current))
				}
			}
			if s.from != nil || s.when != nil || s.jump != nil || s.returns {
				statements = append(statements, s)
			}
		}
		b.statements = statements
	}
	if f.mayCallOps {
		trace := &statement{from: f.helper("Trace", f.Record.Trace, nil, address(at))}
		start.statements = slices.Insert(start.statements, 0, &statement{when: f.flag("Tracing", &f.Record.Runtime.Tracing), then: []*statement{trace}})
	}
	leave := f.helper("Leave", f.Record.Leave, nil, address(at))
	leave.form = "defer " + leave.form
	start.statements = slices.Insert(start.statements, 0, &statement{from: leave})
}

// hoistSites puts an empty statement with a loop's site before each loop that has only one.
func hoistSites(f *function) {
	for _, head := range f.blocks {
		if head.loopEnd == nil {
			continue
		}
		sites := map[int]bool{}
		for _, b := range f.blocks[head.index : head.loopEnd.index+1] {
			for _, s := range b.statements {
				sites[s.site] = true
			}
		}
		if delete(sites, 0); len(sites) == 1 {
			for site := range sites {
				head.dominator.beforeExit(&statement{site: site})
			}
		}
	}
}

const unknownSite = -1

// sitesOnEntry returns the site that is current as each block starts, where all paths agree on it.
func sitesOnEntry(f *function) []int {
	entering, reached := make([]int, len(f.blocks)), make([]bool, len(f.blocks))
	reached[0] = true
	for changed := true; changed; {
		changed = false
		for _, b := range f.blocks {
			if !reached[b.index] {
				changed = true
				continue
			}
			current := entering[b.index]
			for _, s := range b.statements {
				if s.site != 0 {
					current = s.site
				}
			}
			for _, next := range b.successors {
				if i := next.index; !reached[i] {
					entering[i], reached[i] = current, true
				} else if entering[i] != current && entering[i] != unknownSite {
					entering[i], changed = unknownSite, true
				}
			}
		}
	}
	return entering
}
