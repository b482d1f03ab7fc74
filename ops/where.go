package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Where takes yes where mask is true and no elsewhere. Each bool chooses all that lies under it: an
// element, a row, a record or a sequence. Yes and no may also be a scalar, one row, one row for each
// sequence, or nil for null. Unlike [Cond], it needs both results for every item.
func Where(mask, yes, no any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Where", func() *ragged.Tensor { return Where(mask, yes, no) }, "mask yes no", mask, yes, no)
	}
	if result, ok := chooseBare(mask, yes, no); ok {
		return result
	}
	const op fault.Op = "Where"
	dev := deviceOf(mask, yes, no)
	m := operand{"mask", valueOn(op, "mask", dev, mask).WithItems(op, "mask")}
	if flags := m.Elements(); flags.Len() > 0 || flags.Kind() != array.Leaf {
		needBools(op, m.name, m.Array)
	}
	m.Rows().RefuseNulls(op, m.name)
	if yes == nil && no == nil {
		panic(op.Errorf("yes and no are both nil; want a tensor or a Go value for one of them"))
	}

	// The branch with more structure leads, and the other is fitted to it.
	lead, other := onDevice(op, dev, argument{"yes", yes}), onDevice(op, dev, argument{"no", no})
	swapped := yes == nil || no != nil && (leads(no, yes) || rank(other.value) > rank(lead.value))
	if swapped {
		lead, other = other, lead
	}
	model := operand{lead.name, valueOn(op, lead.name, dev, lead.value)}
	// A branch that has no sequence to offer in place of the other's fills that one row by row.
	x, isTensor := other.value.(*ragged.Tensor)
	if shallower := other.value != nil && (!isTensor || x.Levels() < model.Levels()); shallower && model.Levels() > m.Levels() {
		m.Array = deepened(op, m, model, model.Levels())
	}
	first := underElements(op, model, m)
	second := fittedUnder(op, other, first, model, m)
	m.Array = withNullsOf(m.Array, m.Levels(), model.Array)
	if isTensor {
		m.Array = withNullsOf(m.Array, m.Levels(), tree(x))
	}
	if swapped {
		first, second = second, first
	}
	return tensor(m.WithElements(choose(device.Cast(m.Elements().Data(), dtype.Bool), first, second)))
}

// onDevice makes a tensor of a Go value, other than nil or a scalar, which has yet to take on a dtype.
func onDevice(op fault.Op, dev device.Backend, a argument) argument {
	if a.value != nil && !array.IsGoScalar(a.value) {
		a.value = tensor(valueOn(op, a.name, dev, a.value))
	}
	return a
}

// rank returns the number of indices that reach an element of a tensor. A Go scalar has none.
func rank(v any) int {
	if x, ok := v.(*ragged.Tensor); ok {
		return len(tree(x).Dims())
	}
	return 0
}

// fittedUnder is underElements for a value that must have the type of entries, which came from model.
// It returns one entry if that serves for all.
func fittedUnder(op fault.Op, v argument, entries *array.Array, model, mask operand) *array.Array {
	if v.value == nil || isScalar(v.value) {
		return rowLike(op, v.name, entries, v.value)
	}
	a := tree(v.value.(*ragged.Tensor))
	if row, ok := asRow(a, entries); ok && entries.Kind() != array.Level {
		return row
	}
	if row, ok := asRow(a, model.Rows()); ok && mask.Rows().Kind() == array.Axis {
		a = mask.WithUnder(mask.Levels(), copies(row, mask.Rows().Len()))
	}
	fitted := underElements(op, operand{v.name, a}, mask)
	if !array.SameType(fitted, entries) {
		panic(op.Errorf("for each bool of the mask, %s has %s, but %s has %s%s",
			v.name, fitted.EntryType(), model.name, entries.EntryType(), promotionHint(fitted, entries)))
	}
	return fitted
}

// choose takes each entry from yes or no, either of which may be one entry for all.
func choose(mask device.Buffer, yes, no *array.Array) *array.Array {
	selectable := func(a *array.Array) bool { return a.Len() == mask.Len() || !a.Mark().Live() }
	if yes.Kind() == array.Leaf && !trace.Recording() && selectable(yes) && selectable(no) {
		return chooseElements(mask, yes, no)
	}
	dev, n := mask.Device(), mask.Len()
	if yes.Kind() == array.Axis && !trace.Recording() && yes.Len() == n && no.Len() == n && isUnflagged(yes) && isUnflagged(no) {
		elements := yes.Elements()
		return yes.WithElements(chooseElements(device.Expand(mask, evenOffsets(dev, n, yes.Width()), elements.Len()), elements, no.Elements()))
	}
	return array.Take(device.Rows(device.Select(mask, device.Iota(dev, yes.Len(), 0, 1), device.Iota(dev, no.Len(), yes.Len(), 1))), yes, no)
}

// chooseElements is choose for numbers or bools, without a plan.
func chooseElements(mask device.Buffer, yes, no *array.Array) *array.Array {
	chosen := array.Derive(device.Select(mask, yes.Data(), no.Data()), trace.Elementwise(), func(g device.Buffer, in trace.Inputs) {
		if in.Wants(0) {
			in.Add(0, orConstant(mask, g, 0))
		}
		if in.Wants(1) {
			in.Add(1, device.Select(mask, constant(g, 0), g))
		}
	}, yes, no)
	if !yes.Valid().Present() && !no.Valid().Present() {
		return chosen
	}
	flags := func(a *array.Array) device.Buffer {
		if a.Valid().Present() {
			return a.Valid()
		}
		return constant(mask, 1)
	}
	return chosen.WithValid(device.Select(mask, flags(yes), flags(no)))
}
