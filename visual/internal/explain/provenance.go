package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Trail is the elements that one place of a tensor was made from or went into, and the ops on the way.
type Trail struct {
	Story *figure.Story
	// Culprit is the op that dropped the place or made the NaN, if one did.
	Culprit *trace.Call
	// Complete is false if the trail breaks off at an op, or may go on beyond the recording.
	Complete  bool
	run       *Run
	selection trace.Selection
}

// Rows returns the rows of x that are on the trail.
func (t *Trail) Rows(op fault.Op, x *array.Array) []int {
	t.run.know(op, x)
	rows := []int{}
	for _, s := range t.run.holders(t.selection, x.Rows()) {
		for row := s.Lo; row < s.Hi; row++ {
			rows = append(rows, row)
		}
	}
	return rows
}

// know refuses a tensor that the recording never met.
func (r *Run) know(op fault.Op, x *array.Array) {
	if x.Given(op, "x").Kind() == array.Bundle {
		x.WithItems(op, "x")
	}
	columns := x.Columns()
	if len(columns) > 0 && !slices.ContainsFunc(columns, func(c *array.Array) bool { return r.column(c) != nil || c.Len() == 0 }) {
		panic(op.Errorf("no recorded op took or made this %s; pass a whole tensor that one did, and then the indices", x.Type()))
	}
}

// locate returns the elements of x at some indices, and words for them.
func (r *Run) locate(op fault.Op, x *array.Array, indices []int) (trace.Selection, string) {
	r.know(op, x)
	e, path := entry{x.AsEntry(), 0}, ""
	for _, i := range indices {
		span, ok := e.inside()
		if !ok {
			panic(op.Errorf("got %s, but x%s is %s, which has no items", fault.Count(len(indices), "index"), path, e.inline(tipWidth)))
		}
		if i < 0 || i >= span.Len() {
			panic(op.Errorf("the index is %d, but %s", i, fault.Range("x"+path, span.Len())))
		}
		e, path = entry{e.node.Child(), span.Lo + i}, at(path, i)
	}
	return r.elements(e), strings.TrimPrefix(path+" = ", " = ") + e.inline(tipWidth/2).String()
}

func (r *Run) trail(title string, selection trace.Selection) *Trail {
	story := &figure.Story{Heading: figure.Heading{Title: title}, Open: true}
	return &Trail{Story: story, run: r, selection: selection, Complete: r.caveats() == nil}
}

func (t *Trail) note(format string, args ...any) {
	t.Story.Notes = append(t.Story.Notes, strings.ReplaceAll(fmt.Sprintf(format, args...), "….", "…"))
}

// notes adds the first few of some notes, and counts the rest.
func (t *Trail) notes(notes []string, noun string) {
	const most = 6
	for _, note := range notes[:min(len(notes), most)] {
		t.note("%s", note)
	}
	if len(notes) > most {
		t.note("… and %s.", styled.Counted(len(notes)-most, "more "+noun))
	}
}

// Origin follows x at some indices back to the inputs.
func (r *Run) Origin(x *array.Array, indices []int) *Trail {
	start, words := r.locate("Origin", x, indices)
	t := r.trail("Origin of "+words, start.Back(nil, math.MaxInt))
	t.back(x)
	return t
}

// back tells the trail that ends in x.
func (t *Trail) back(x *array.Array) {
	r := t.run
	makers := map[*trace.Call]bool{}
	var unknown, constant []*trace.Call
	for _, c := range r.recorder.Root.Columns {
		if len(t.selection[c]) == 0 {
			continue
		}
		makers[c.Call] = true
		if c.Kind == trace.Unknown {
			unknown = append(unknown, c.Call)
		} else if c.Kind == trace.Constant && !c.Call.IsPart {
			constant = append(constant, c.Call)
		}
	}
	// An op that moves no row makes no column, so it is known by its result.
	wanted := map[any]bool{x: true}
	var path []*trace.Call
	for _, call := range slices.Backward(r.Steps) {
		if !makers[call] && !slices.ContainsFunc(call.Out, func(v trace.Value) bool { return len(v.Columns) > 0 && wanted[v.Value] }) {
			continue
		}
		for _, v := range call.In {
			if t.meets(v) {
				wanted[v.Value] = true
			}
		}
		if slices.ContainsFunc(call.Out, t.meets) {
			path = append(path, call)
		}
	}
	slices.Reverse(path)
	inputs := t.inputs(path)
	t.notes(inputs, "input")
	if len(inputs)+len(unknown) == 0 {
		switch {
		case len(constant) > 0:
			t.note("It comes from no input's rows: %s made it from fill, zeros, offsets or Go values.", r.mention(constant[0])+",")
		case len(path) == 0 && len(t.selection) > 0:
			t.note("It is an input: no recorded op made it.")
		case len(t.selection) == 0:
			t.note("It holds no values to follow.")
		default:
			t.note("It comes from no input's rows: %s read none for it, as for an empty sequence or for fill.", r.mention(path[0])+",")
		}
	}
	t.finish(path, slices.Compact(unknown))
}

func (t *Trail) meets(v trace.Value) bool {
	return slices.ContainsFunc(v.Columns, func(c *trace.Column) bool { return len(t.selection[c]) > 0 })
}

// inputs names the selected rows that no op made, by the first op that took them.
func (t *Trail) inputs(path []*trace.Call) (notes []string) {
	// What lies outside ops is given, or is a view of something, such as At gives.
	outside := map[*trace.Column]bool{}
	for _, c := range t.run.recorder.Root.Columns {
		outside[c] = c.Call.IsPart && !slices.ContainsFunc(c.Inputs(), func(input *trace.Column) bool { return !outside[input] })
	}
	named := trace.Selection{}
	for _, call := range path {
		isNew := func(c *trace.Column) bool { return outside[c] && len(t.selection[c]) > 0 }
		if !slices.ContainsFunc(call.In, func(v trace.Value) bool { return slices.ContainsFunc(v.Columns, isNew) }) {
			continue
		}
		for _, o := range t.run.operands(t.run.spelled(call)...) {
			own := trace.Selection{}
			for c := range t.run.everything(o) {
				if isNew(c) {
					own[c], named[c], outside[c] = t.selection[c], t.selection[c], false
				}
			}
			if len(own) > 0 {
				notes = append(notes, fmt.Sprintf("It comes from %s, as given to %s: %s.",
					styled.Counted(o.rowsIn(own), "row"), t.run.mention(call), o.places(own, 6)))
			}
		}
	}
	for c := range t.selection.Without(named.Back(nil, math.MaxInt)) {
		if c.Kind == trace.Given && len(path) > 0 {
			return append(notes, "It comes from a tensor that no op took as an argument, such as one that a branch returned.")
		}
	}
	return notes
}

// Fate follows x at some indices on through every op that took it, or what was made from it.
func (r *Run) Fate(x *array.Array, indices []int) *Trail {
	start, words := r.locate("Fate", x, indices)
	t := r.trail("Fate of "+words, start.Forth(r.recorder.Root.Columns))
	var path, unknown []*trace.Call
	var drops []string
	var last *trace.Call
	for _, call := range r.Steps {
		if !slices.ContainsFunc(call.In, t.meets) {
			continue
		}
		path = append(path, call)
		s := r.step(call)
		carried := slices.ContainsFunc(s.carried, func(o operand) bool { return o.in(t.selection) })
		if slices.ContainsFunc(call.Out, t.meets) {
			if last == nil || !call.Within(last) {
				last = call
			}
			if lost := s.partLost(t.selection); lost != "" {
				drops = append(drops, fmt.Sprintf("Part of it was dropped by %s: %s.", r.mention(call), lost))
			}
		} else if carried && !s.opaque {
			if drops = append(drops, "It was dropped by "+r.mention(call)+"."); t.Culprit == nil {
				t.Culprit = call
			}
		}
	}
	for _, call := range r.Steps {
		if slices.ContainsFunc(unexplained(call, ancestors(call)), t.mayHaveMade) {
			unknown = append(unknown, call)
		}
	}
	switch t.notes(drops, "op"); {
	case len(start) == 0:
		t.note("It holds no values to follow.")
	case len(path) == 0:
		t.note("No recorded op took it.")
	case r.numbers[last] > r.numbers[t.Culprit]:
		t.note("It last reached %s: %s.", r.mention(last), placesIn(r.operands(last.Out...), t.selection, 6))
	case last != nil && !t.passedOn(last):
		t.note("But it reached %s: %s.", r.mention(last), placesIn(r.operands(last.Out...), t.selection, 6))
	case t.Culprit == nil && unknown == nil:
		t.note("Its values reached no result; ops took it only to steer by, or for its structure.")
	}
	if len(path) > 0 && slices.ContainsFunc(x.Columns(), func(c *array.Array) bool { return r.column(c) == nil }) {
		t.note("This is about the fields that ops took; no op took the others.")
	}
	t.finish(path, unknown)
	return t
}

// passedOn reports whether a later op took what a call made of the selection.
func (t *Trail) passedOn(call *trace.Call) bool {
	made := t.run.everything(t.run.operands(call.Out...)...)
	isMade := func(c *trace.Column) bool { return len(made[c]) > 0 && len(t.selection[c]) > 0 }
	return slices.ContainsFunc(t.run.Steps[t.run.numbers[call]:], func(later *trace.Call) bool {
		return slices.ContainsFunc(later.In, func(v trace.Value) bool { return slices.ContainsFunc(v.Columns, isMade) })
	})
}

// partLost names the selected places of a step's arguments that reach none of its results.
// An op that runs others leaves that to them.
func (s step) partLost(selection trace.Selection) string {
	if s.opaque || len(s.Calls) > 0 {
		return ""
	}
	selected := func(operands []operand) trace.Selection {
		all := s.run.everything(operands...)
		return all.Without(all.Without(selection))
	}
	return placesIn(s.carried, selected(s.carried).Without(selected(s.out).Back(s.Call, math.MaxInt)), 4)
}

func (t *Trail) mayHaveMade(c *trace.Column) bool { return t.meets(trace.Value{Columns: c.Inputs()}) }

// finish lists the ops on the path, and says where the trail breaks off.
func (t *Trail) finish(path, unknown []*trace.Call) {
	var gaps []string
	for _, call := range unknown {
		t.Complete = false
		gaps = append(gaps, "This is incomplete: it is not known which rows made which in "+t.run.mention(call)+".")
	}
	t.notes(gaps, "such op")
	t.Story.Notes = append(t.Story.Notes, t.run.caveats()...)
	styled.Walk(len(path), styled.Ends(len(path), mostEntries/2), func(i int) {
		t.Story.Entries = append(t.Story.Entries, t.hop(path[i]))
	}, func(n int) { t.Story.Entries = append(t.Story.Entries, figure.Entry{Cut: styled.Count(n) + " more"}) })
}

// hop says which places of an op's arguments and results are on the trail.
func (t *Trail) hop(call *trace.Call) figure.Entry {
	s, entry := t.run.step(call), t.run.heading(call)
	entry.Took = ""
	say := func(name, words string) {
		entry.Facts = append(entry.Facts, figure.Fact{Name: name, Text: figure.Words(styled.Plain.Of(words))})
	}
	var steering []string
	for _, o := range s.in {
		if !slices.Contains(s.carried, o) {
			steering = append(steering, o.name)
		} else if o.in(t.selection) && len(entry.Facts) < mostValues {
			entry.Facts = append(entry.Facts, t.fact("in", o))
		}
	}
	if steering != nil && call.Returned {
		say("steered by", strings.Join(steering, ", "))
	}
	took := len(entry.Facts)
	for _, o := range s.out {
		if o.in(t.selection) && len(entry.Facts) < 2*mostValues {
			entry.Facts = append(entry.Facts, t.fact("out", o))
		}
	}
	switch {
	case call.Err != nil:
		entry.Facts = append(entry.Facts, failure(call.Err)...)
	case s.opaque:
		say("rows", s.plainly())
	case len(entry.Facts) == took && slices.ContainsFunc(s.carried, func(o operand) bool { return o.in(t.selection) }):
		entry.Facts = append(entry.Facts, figure.Fact{Name: "out", Text: figure.Words(styled.Absent.Of("dropped"))})
	}
	return entry
}

// fact names the selected places of an operand, with their value if they are just one.
func (t *Trail) fact(name string, o operand) figure.Fact {
	places := o.places(t.selection, 5)
	line := styled.Plain.Of(places.String())
	return figure.Fact{Name: name, Text: func(width int) styled.Line {
		if len(places.places) == 1 && places.first.node != nil {
			return styled.Concat(line, styled.Faint.Of(" = "), places.first.inline(width-line.Width()-3))
		}
		return styled.Concat(line, styled.Faint.Of(" · "+styled.Counted(o.rowsIn(t.selection), "row")))
	}}
}
