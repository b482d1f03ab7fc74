package explain

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// operand is an argument or a result that has items: a tensor other than a bundle, or a list of tensors.
type operand struct {
	run    *Run
	name   string
	tensor *array.Array
	list   *array.List
}

// operands returns the tensors and lists among values, with bundles and lists of lists taken apart.
func (r *Run) operands(values ...trace.Value) (all []operand) {
	for _, v := range values {
		switch x := v.Value.(type) {
		case *array.Array:
			if x.Kind() != array.Bundle {
				all = append(all, operand{run: r, name: v.Name, tensor: x})
				continue
			}
			for k, name := range x.Names() {
				all = append(all, r.operands(trace.Value{Name: v.Name + "." + array.Label(name), Value: x.Fields()[k]})...)
			}
		case *array.List:
			if x.Contents().Lists == nil {
				all = append(all, operand{run: r, name: v.Name, list: x})
			}
			for k, inner := range x.Contents().Lists {
				if inner != nil {
					all = append(all, r.operands(trace.Value{Name: at(v.Name, k), Value: inner})...)
				}
			}
		}
	}
	return all
}

func at(name string, i int) string { return fmt.Sprintf("%s[%d]", name, i) }

// tensors returns the tensor, or the items of the list, which are nil where unset.
func (o operand) tensors() []*array.Array {
	if o.list != nil {
		return o.list.Contents().Items
	}
	return []*array.Array{o.tensor}
}

// count returns the number of items. A scalar is its own.
func (o operand) count() int {
	if o.list != nil {
		return o.list.Contents().Len()
	}
	return o.tensor.Len()
}

// entry is one entry of a node. Its node is nil for an unset item.
type entry struct {
	node  *array.Array
	index int
}

func (o operand) item(i int) entry {
	if o.list == nil {
		return entry{o.tensor, i}
	}
	if item := o.tensors()[i]; item != nil {
		return entry{item.AsEntry(), 0}
	}
	return entry{}
}

// inside returns where the entries of a sequence or a dense row lie in its node's child.
func (e entry) inside() (span trace.Span, ok bool) {
	if e.node == nil || e.node.Kind() != array.Level && e.node.Kind() != array.Axis || e.node.IsNull(e.index) {
		return span, false
	}
	return under(e.node, one(e.index)), true
}

func (e entry) inline(width int) styled.Line {
	return listing.Entry(e.node, e.index).Inline(listing.Brief, width)
}

func one(i int) trace.Span { return trace.Span{Lo: i, Hi: i + 1} }

func whole(a *array.Array) trace.Span { return trace.Span{Hi: a.Len()} }

// under returns the entries of a Level's or an Axis's child that some of its own hold.
func under(a *array.Array, s trace.Span) trace.Span {
	if a.Kind() == array.Axis {
		return trace.Span{Lo: s.Lo * a.Size(), Hi: s.Hi * a.Size()}
	}
	return trace.Span{Lo: a.Offsets().Int(s.Lo), Hi: a.Offsets().Int(s.Hi)}
}

func (r *Run) column(a *array.Array) *trace.Column { return r.recorder.Column(a.TraceData()) }

// eachColumn visits the elements that some entries of a node hold, in the columns that were recorded.
func (r *Run) eachColumn(a *array.Array, s trace.Span, visit func(*trace.Column, trace.Span)) {
	switch {
	case a == nil || s.Len() == 0:
	case a.Kind() == array.Leaf || a.Kind() == array.Text:
		if c := r.column(a); c != nil {
			visit(c, s)
		}
	case a.Child() != nil:
		r.eachColumn(a.Child(), under(a, s), visit)
	default:
		for _, field := range a.Fields() {
			r.eachColumn(field, s, visit)
		}
	}
}

// elements returns what an entry holds.
func (r *Run) elements(e entry) trace.Selection {
	selection := trace.Selection{}
	r.eachColumn(e.node, one(e.index), selection.Add)
	return selection
}

// everything returns what some operands hold.
func (r *Run) everything(operands ...operand) trace.Selection {
	selection := trace.Selection{}
	for _, o := range operands {
		for _, a := range o.tensors() {
			if a != nil {
				r.eachColumn(a, whole(a), selection.Add)
			}
		}
	}
	return selection
}

// touches reports whether any element under some entries is selected.
func (r *Run) touches(selection trace.Selection, a *array.Array, s trace.Span) (touched bool) {
	r.eachColumn(a, s, func(c *trace.Column, s trace.Span) { touched = touched || len(selection[c].Touching(s)) > 0 })
	return touched
}

// covers reports whether every element under some entries is selected.
func (r *Run) covers(selection trace.Selection, a *array.Array, s trace.Span) bool {
	all := true
	r.eachColumn(a, s, func(c *trace.Column, s trace.Span) {
		touching := selection[c].Touching(s)
		all = all && len(touching) == 1 && touching[0].Clip(s) == s
	})
	return all
}

// has reports whether test holds for any of the operand's columns.
func (o operand) has(test func(*trace.Column) bool) bool {
	return slices.ContainsFunc(o.tensors(), func(a *array.Array) bool {
		return a != nil && slices.ContainsFunc(a.Columns(), func(column *array.Array) bool { return test(o.run.column(column)) })
	})
}

func (o operand) in(selection trace.Selection) bool {
	return o.has(func(c *trace.Column) bool { return len(selection[c]) > 0 })
}

func (o operand) among(columns map[*trace.Column]bool) bool {
	return o.has(func(c *trace.Column) bool { return columns[c] })
}

// sequences returns the column of the operand's items, if they are sequences and were recorded.
func (o operand) sequences() *trace.Column {
	if o.list != nil || o.tensor.Kind() != array.Level {
		return nil
	}
	return o.run.column(o.tensor)
}

func (o operand) isRemote() bool {
	if o.list != nil {
		return o.list.Contents().Device != cpu.Device
	}
	return o.tensor.Device() != cpu.Device
}

// kind returns the operand's type.
func (o operand) kind() string {
	if o.list != nil {
		return fmt.Sprintf("list of %d × %v", o.count(), o.list.Contents().DType)
	}
	return listing.Type(o.tensor)
}

// rows returns the number of rows.
func (o operand) rows() (n int) {
	for _, a := range o.tensors() {
		if a != nil {
			n += a.Rows().Len()
		}
	}
	return n
}

// inline writes the operand's values within a width.
func (o operand) inline(width int) styled.Line {
	if o.list == nil {
		return entry{o.tensor.AsEntry(), 0}.inline(width)
	}
	for keep := min(o.count(), 8); ; keep-- {
		var items []styled.Line
		styled.Walk(o.count(), styled.Ends(o.count(), keep),
			func(i int) { items = append(items, o.item(i).inline(max(width/keep, 20))) },
			func(n int) { items = append(items, styled.Cut(n)) })
		if line := styled.Concat(styled.Plain.Of("["), styled.Join(items, " "), styled.Plain.Of("]")); line.Width() <= width || keep <= 1 {
			return line
		}
	}
}
