package explain

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// FirstNaN finds the first op to finish that made a NaN out of values that were not, and follows that back.
func (r *Run) FirstNaN() *Trail {
	if t := r.madeWithin(&r.recorder.Root); t != nil {
		return t
	}
	t := r.trail("No op made a NaN", trace.Selection{})
	for _, call := range r.Steps {
		in := r.operands(r.spelled(call)...)
		if t.selection = r.nans(in, in); len(t.selection) > 0 {
			t.note("But %s was given one: %s.", r.mention(call)+",", placesIn(in, t.selection, 6))
			break
		}
	}
	t.finish(nil, nil)
	return t
}

func (r *Run) madeWithin(call *trace.Call) *Trail {
	for _, inner := range call.Calls {
		if t := r.madeWithin(inner); t != nil {
			return t
		}
	}
	switch {
	case call.IsPart:
		return nil
	case call.Gradient != nil:
		return r.madeByGradient(call)
	}
	out := r.operands(call.Out...)
	made := r.nans(out, out)
	if len(made) == 0 {
		return nil
	}
	// Whatever a call or its functions were given may hold NaN already.
	s, given := r.step(call), trace.Selection{}
	for _, inner := range r.Steps[r.numbers[call]-1:] {
		if !inner.Within(call) {
			break
		}
		in := r.operands(inner.In...)
		for c, set := range r.nans(in, in) {
			given[c] = set
		}
	}
	if s.opaque && len(given) > 0 {
		return nil
	}
	return r.blame(call, out, made.Without(given.Forth(call.Columns)))
}

func (r *Run) madeByGradient(call *trace.Call) *Trail {
	forward := r.step(call.Gradient.Of)
	var arguments, passed []operand
	for _, o := range forward.in {
		if cotangent, ok := o.passed(call.Gradient); ok {
			arguments, passed = append(arguments, o), append(passed, cotangent)
		}
	}
	made := r.nans(arguments, passed)
	if len(made) == 0 {
		return nil
	}
	spoilt := r.nans(forward.out, forward.out)
	for _, o := range forward.out {
		given, _ := o.given(call.Gradient)
		for c, set := range r.nans([]operand{o}, []operand{given}) {
			for _, span := range set {
				spoilt.Add(c, span)
			}
		}
	}
	for i := range arguments {
		arguments[i].name = passed[i].name
	}
	t := r.blame(call, arguments, made.Without(spoilt.Back(forward.Call, math.MaxInt)))
	if t != nil {
		entry := r.heading(call)
		entry.Took, entry.Facts = "", r.facts(call)
		t.Story.Entries = append(t.Story.Entries, t.hop(forward.Call), entry)
	}
	return t
}

// blame returns the trail of the first NaN that a call made in some operands, or nil if it made none.
func (r *Run) blame(call *trace.Call, operands []operand, made trace.Selection) *Trail {
	for _, o := range operands {
		for _, a := range slices.DeleteFunc(slices.Clone(o.tensors()), func(a *array.Array) bool { return a == nil }) {
			for _, column := range a.Columns() {
				c := r.column(column)
				if len(made[c]) == 0 {
					continue
				}
				first := trace.Selection{c: {one(made[c][0].Lo)}}
				t := r.trail("The first NaN was made by "+r.mention(call), first.Back(nil, math.MaxInt))
				t.Culprit = call
				t.note("It made NaN in %s. The first is %s.", counted(operands, made), o.places(first, 1))
				t.back(a)
				return t
			}
		}
	}
	return nil
}

func counted(operands []operand, selection trace.Selection) string {
	rows := 0
	for _, o := range operands {
		rows += o.rowsIn(selection)
	}
	return styled.Counted(rows, "row")
}

// nans returns the elements of some operands at which values, which are structured alike, have a NaN that is not under a null.
func (r *Run) nans(operands, values []operand) trace.Selection {
	found := trace.Selection{}
	var search func(a, value *array.Array)
	search = func(a, value *array.Array) {
		switch a.Kind() {
		case array.Leaf:
			if set := nansIn(value); len(set) > 0 {
				found[r.column(a)] = set
			}
		case array.Axis:
			search(a.Child(), value.Child().Inheriting(value.Valid(), value.Size()))
		case array.Level:
			search(a.Child(), value.Child())
		case array.Record:
			for k, field := range a.Fields() {
				search(field, value.Fields()[k].Inheriting(value.Valid(), 1))
			}
		}
	}
	for k, o := range operands {
		for i, a := range o.tensors() {
			if a != nil {
				search(a, values[k].tensors()[i])
			}
		}
	}
	return found
}

func nansIn(leaf *array.Array) trace.Set {
	if !leaf.DType().IsFloat() {
		return nil
	}
	fine := device.Map(device.Equal, leaf.Data(), leaf.Data())
	if leaf.Valid().Present() {
		fine = device.Map(device.LessEqual, leaf.Valid(), fine)
	}
	if device.All(fine) {
		return nil
	}
	var nans trace.Union
	for i, ok := range device.Download[bool](fine) {
		if !ok {
			nans.Add(one(i))
		}
	}
	return nans.Set()
}
