package explain

import (
	"slices"
	"sort"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// A hollow sequence, which is an empty or a null one, has no elements to follow. It is followed itself,
// in the column of its level.

// eachHollow visits the hollow sequences among and under some entries, where they are few enough to draw.
func (r *Run) eachHollow(a *array.Array, s trace.Span, visit func(*trace.Column, trace.Span)) {
	const most = 16
	if a == nil || a.Child() == nil || s.Len() > most {
		return
	}
	for i := s.Lo; i < s.Hi; i++ {
		if inside := under(a, one(i)); inside.Len() > 0 {
			r.eachHollow(a.Child(), inside, visit)
		} else if a.Kind() == array.Level && r.column(a) != nil {
			visit(r.column(a), one(i))
		}
	}
}

// touchesHollow reports whether a sequence among or under some entries is itself selected.
func (r *Run) touchesHollow(selection trace.Selection, a *array.Array, s trace.Span) bool {
	if a == nil || a.Child() == nil || s.Len() == 0 {
		return false
	}
	return a.Kind() == array.Level && len(selection[r.column(a)].Touching(s)) > 0 || r.touchesHollow(selection, a.Child(), under(a, s))
}

// forgetSharedLevels unselects the sequences of a level that two arguments share, as x and Neg(x) do:
// it is not known which of them gave a hollow one.
func (s step) forgetSharedLevels(selection trace.Selection) {
	owners := map[*trace.Column]*array.Array{}
	for _, o := range s.carried {
		for a := o.tensor; o.list == nil && a.Kind() == array.Level; a = a.Child() {
			c := s.run.column(a)
			if owners[c] != nil && owners[c] != o.tensor {
				delete(selection, c)
			}
			owners[c] = o.tensor
		}
	}
}

// hollowPlace names the first selected hollow sequence of a tensor, unless it is in an item whose elements
// are selected too, and so has been named.
func (o operand) hollowPlace(selection trace.Selection) string {
	if o.list != nil {
		return ""
	}
	path, a, all := "", o.tensor, whole(o.tensor)
	for o.run.touchesHollow(selection, a, all) {
		k := sort.Search(all.Len(), func(k int) bool { return o.run.touchesHollow(selection, a, trace.Span{Lo: all.Lo, Hi: all.Lo + k + 1}) })
		if o.run.touches(selection, a, one(all.Lo+k)) {
			return ""
		}
		path, a, all = at(path, k), a.Child(), under(a, one(all.Lo+k))
	}
	if path == "" {
		return ""
	}
	return o.name + path
}

// hollowLosses returns the empty and null items of an argument that an op left out as it moved the others.
// They hold no rows, so no count of rows would show them.
func (s step) hollowLosses(o operand) (lost []int) {
	results := trace.Selection{}
	for _, result := range s.out {
		c := result.sequences()
		if c == nil {
			return nil
		}
		results.Add(c, whole(result.tensor))
	}
	c := o.sequences()
	if c == nil || len(s.Calls) > 0 || o.isRemote() && o.count() > entryBudget { // the ops inside say it
		return nil
	}
	if shortest, _ := device.LengthRange(o.tensor.Offsets()); shortest > 0 {
		return nil
	}
	kept := results.Back(s.Call, stepBudget)[c]
	if len(kept) == 0 && slices.ContainsFunc(s.out, func(result operand) bool { return result.count() > 0 }) { // the op makes sequences of its own
		return nil
	}
	offsets := device.Download[int](o.tensor.Offsets())
	for _, span := range kept.Complement(o.count()) {
		for i := span.Lo; i < span.Hi; i++ {
			if offsets[i] == offsets[i+1] {
				lost = append(lost, i)
			}
		}
	}
	return lost
}

// someItems names the first few items of a tensor at some indices.
func someItems(name string, indices []int) string {
	const most = 4
	var names []string
	for _, i := range indices[:min(len(indices), most)] {
		names = append(names, at(name, i))
	}
	if len(indices) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
