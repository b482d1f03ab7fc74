package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Zip makes records from names and values in turn, inside the levels that the values share:
// Zip("pt", pt, "eta", eta). A value with fewer levels, or a scalar, is repeated for each record that it
// covers. The method Field takes records apart; [ragged.Record] makes one record of each item instead.
func Zip(namesAndValues ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Zip", func() *ragged.Tensor { return Zip(namesAndValues...) }, "namesAndValues", pairs(slices.Clone(namesAndValues)))
	}
	const op fault.Op = "Zip"
	names, values := named(op, namesAndValues)
	model := slices.MaxFunc(values, func(a, b operand) int { return itemDepth(a.Array) - itemDepth(b.Array) })
	depth := model.WithItems(op, model.name).Levels()
	fields := make([]*array.Array, len(values))
	for k, value := range values {
		fields[k] = entriesAt(op, value, model, depth)
		model.Array = withNullsOf(model.Array, depth, value.Array)
	}
	return tensor(model.WithUnder(depth, array.NewRecord(model.Device(), fields[0].Len(), names, fields)))
}

// itemDepth counts levels, with a scalar below a tensor that has none.
func itemDepth(a *array.Array) int {
	if a.IsScalar() {
		return -1
	}
	return a.Levels()
}

// WithField returns records, or a bundle, with one field replaced or added. For records, value has the
// levels of x and perhaps more; if it has fewer, or is a scalar, it is repeated as in [Zip].
func WithField(x *ragged.Tensor, name string, value any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("WithField", func() *ragged.Tensor { return WithField(x, name, value) }, "x name value", x, name, value)
	}
	const op fault.Op = "WithField"
	a := tree(x).Given(op, "x")
	field, rows := valueOrNull(op, "value", a.Device(), value), a.Rows()
	if rows.Kind() != array.Record && rows.Kind() != array.Bundle {
		panic(op.Errorf("x is %s, whose rows are not records; make some with ops.Zip", a.Type()))
	}
	if a.IsScalar() {
		if !field.IsScalar() {
			field.WithItems(op, "value")
		}
		return WithField(tensor(a.AsEntry()), name, tensor(field.AsEntry())).At(0)
	}
	names, fields := slices.Clone(rows.Names()), slices.Clone(rows.Fields())
	k := slices.Index(names, name)
	if k < 0 {
		k, names, fields = len(names), append(names, name), append(fields, nil)
	}
	if fields[k] = field; a.Kind() == array.Bundle {
		return tensor(array.NewBundle(a.Device(), names, fields))
	}
	fields[k] = entriesAt(op, operand{"value", field}, operand{"x", a}, a.Levels())
	return tensor(withNullsOf(a, a.Levels(), field).WithUnder(a.Levels(), array.NewRecord(a.Device(), rows.Len(), names, fields).Masked(rows.Valid())))
}

// named reads names and values in turn, of which there is at least one pair.
func named(op fault.Op, pairs []any) (names []string, values []operand) {
	dev := deviceOf(pairs...)
	names = array.NamesAmong(op, pairs)
	if len(names) == 0 {
		panic(op.Errorf(`got no names and values; want them in turn, as in "a", a, "b", b`))
	}
	for k, name := range names {
		label := array.Label(name)
		values = append(values, operand{label, valueOrNull(op, label, dev, pairs[2*k+1])})
	}
	return names, values
}
