package explain

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// holders returns the entries of a node that hold selected elements.
func (r *Run) holders(selection trace.Selection, a *array.Array) trace.Set {
	var entries trace.Union
	switch a.Kind() {
	case array.Leaf, array.Text:
		return selection[r.column(a)]
	case array.Axis:
		for _, s := range r.holders(selection, a.Child()) {
			entries.Add(trace.Span{Lo: s.Lo / a.Size(), Hi: (s.Hi + a.Size() - 1) / a.Size()})
		}
	case array.Level:
		held, offsets := r.holders(selection, a.Child()), device.Download[int](a.Offsets())
		for i := range a.Len() {
			if len(held.Touching(trace.Span{Lo: offsets[i], Hi: offsets[i+1]})) > 0 {
				entries.Add(one(i))
			}
		}
	default:
		for _, field := range a.Fields() {
			for _, s := range r.holders(selection, field) {
				entries.Add(s)
			}
		}
	}
	return entries.Set()
}

// rowsIn counts the operand's rows that hold selected elements.
func (o operand) rowsIn(selection trace.Selection) (n int) {
	for _, a := range o.tensors() {
		if a != nil {
			n += o.run.holders(selection, a.Rows()).Len()
		}
	}
	return n
}

// namer names the first few selected places of an operand, as briefly as it can: x[2], x[3][0:2], x[4].pt.
type namer struct {
	run       *Run
	selection trace.Selection
	most      int
	places    []string
	first     entry // of the first place, if that is one entry
}

// places returns at most a number of places, then an ellipsis if there are more.
func (o operand) places(selection trace.Selection, most int) *namer {
	n := &namer{run: o.run, selection: selection, most: most}
	for i, a := range o.tensors() {
		name := o.name
		if o.list != nil {
			name = at(name, i)
		}
		switch {
		case a == nil || n.done() || !o.run.touches(selection, a, whole(a)):
		case o.list == nil && !a.IsScalar():
			n.entries(name, a, whole(a))
		default:
			n.entry(name, entry{a.AsEntry(), 0})
		}
	}
	return n
}

func (n *namer) String() string {
	if n.done() {
		return strings.Join(n.places[:n.most], ", ") + ", …"
	}
	return strings.Join(n.places, ", ")
}

func (n *namer) done() bool { return len(n.places) > n.most }

// entry names what is selected in an entry that has some.
func (n *namer) entry(path string, e entry) {
	switch a := e.node; {
	case n.run.covers(n.selection, a, one(e.index)):
		if n.places = append(n.places, path); len(n.places) == 1 {
			n.first = e
		}
	case a.Child() != nil:
		n.entries(path, a.Child(), under(a, one(e.index)))
	default:
		for k, field := range a.Fields() {
			if !n.done() && n.run.touches(n.selection, field, one(e.index)) {
				n.entry(path+"."+array.Label(a.Names()[k]), entry{field, e.index})
			}
		}
	}
}

func (n *namer) entries(path string, a *array.Array, all trace.Span) {
	// reach returns the first end from lo on at which a test of the entries between them holds.
	reach := func(lo int, test func(trace.Span) bool) int {
		return lo + sort.Search(all.Hi-lo, func(k int) bool { return test(trace.Span{Lo: lo, Hi: lo + k + 1}) })
	}
	touched := func(s trace.Span) bool { return n.run.touches(n.selection, a, s) }
	for lo := reach(all.Lo, touched); lo < all.Hi && !n.done(); lo = reach(lo, touched) {
		end := reach(lo, func(s trace.Span) bool { return !n.run.covers(n.selection, a, s) })
		// Empty sequences count as covered, but do not belong at the end of a range.
		end = lo + sort.Search(end-lo, func(k int) bool { return !touched(trace.Span{Lo: lo + k, Hi: end}) })
		if end > lo+1 {
			n.places, lo = append(n.places, fmt.Sprintf("%s[%d:%d]", path, lo-all.Lo, end-all.Lo)), end
		} else {
			n.entry(at(path, lo-all.Lo), entry{a, lo})
			lo++
		}
	}
}

// placesIn names what is selected in any of some operands.
func placesIn(operands []operand, selection trace.Selection, most int) string {
	var all []string
	for _, o := range operands {
		if len(all) == most && o.in(selection) {
			return strings.Join(append(all, "…"), ", ")
		}
		if places := o.places(selection, most).String(); places != "" {
			all = append(all, places)
		}
	}
	return strings.Join(all, ", ")
}

// firstItemIn returns the first item that holds a selected element, or -1.
func (o operand) firstItemIn(selection trace.Selection) int {
	if o.list != nil {
		return slices.IndexFunc(o.tensors(), func(a *array.Array) bool { return a != nil && o.run.touches(selection, a, whole(a)) })
	}
	if i := sort.Search(o.count(), func(i int) bool { return o.run.touches(selection, o.tensor, trace.Span{Hi: i + 1}) }); i < o.count() {
		return i
	}
	if i := sort.Search(o.count(), func(i int) bool { return o.run.touchesHollow(selection, o.tensor, trace.Span{Hi: i + 1}) }); i < o.count() {
		return i
	}
	return -1
}

// onlyItemIn reports whether no item but i holds a selected element.
func (o operand) onlyItemIn(selection trace.Selection, i int) bool {
	if o.list == nil {
		return !o.run.touches(selection, o.tensor, trace.Span{Hi: i}) && !o.run.touches(selection, o.tensor, trace.Span{Lo: i + 1, Hi: o.count()})
	}
	for k, a := range o.tensors() {
		if k != i && a != nil && o.run.touches(selection, a, whole(a)) {
			return false
		}
	}
	return true
}
