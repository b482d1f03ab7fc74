package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Partition deals the items of x into n sequences, item i into sequence ids[i], keeping their order; a
// sequence may stay empty. Pooling the result is a reduction by unsorted segments. Nested ids have the
// outer levels of x, and deal out each sequence of their innermost one.
func Partition(x *ragged.Tensor, ids any, n int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Partition", func() *ragged.Tensor { return Partition(x, ids, n) }, "x ids n", x, ids, n)
	}
	const op fault.Op = "Partition"
	given := partIDs(op, tree(x).WithItems(op, "x").Device(), ids, n)
	l, rows := keyed(op, x, "ids", tensor(given))
	return deal(l, rows.Integers(op, "ids"), n, l.take)
}

// Stitch undoes [Partition]: item i is the next entry of sequence ids[i] of parts.
func Stitch(ids any, parts *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Stitch", func() *ragged.Tensor { return Stitch(ids, parts) }, "ids parts", ids, parts)
	}
	const op fault.Op = "Stitch"
	p := operand{"parts", tree(parts).WithItems(op, "parts")}
	given := operand{"ids", integersIn(op, "ids", p.Device(), ids).WithItems(op, "ids")}
	depth := given.Levels()
	if p.Levels() <= depth {
		panic(op.Errorf("parts is %s, but ids is %s; want one more level in parts, as ops.Partition gives", p.Type(), given.Type()))
	}
	_, n := device.LengthRange(levelOver(op, p, depth).Offsets())
	given.Array = withNullsOf(given.Array, depth, p.Array)
	l := levelOver(op, given, depth)
	if l.Child().Len() > 0 {
		partIDs(op, p.Device(), tensor(given.Array), n)
	}
	dealt := tree(deal(l, l.Child().Integers(op, "ids"), n, array.NewLeaf))
	checkImplied(op, p, operand{"ids", dealt}, depth+1, "ids puts %[2]d in parts%[1]s, which has length %[3]d")
	return l.refilled(array.Take(device.Rows(device.Inverse(dealt.Rows().Data())), p.Under(depth+1)))
}

func partIDs(op fault.Op, dev device.Backend, ids any, n int) *array.Array {
	if n < 0 {
		panic(op.Errorf("n is %d; want 0 or more", n))
	}
	given := integersIn(op, "ids", dev, ids)
	if i, id, found := outside(given.Elements().Data(), n-1); found {
		panic(op.Errorf("%s is %d, but with %s, an id must be at least 0 and below %d",
			elementName(operand{"ids", given}, i), id, fault.Count(n, "part"), n))
	}
	return given
}

// deal cuts each sequence into n parts by the ids of its entries. Take carries out the plan.
func deal(l level, ids device.Buffer, n int, take func(order device.Buffer) *array.Array) *ragged.Tensor {
	parts := evenOffsets(l.Device(), l.Len(), n)
	if l.Len() > 1 {
		ids = device.Spread(device.Add, ids, parts.Starts(), l.Offsets())
	}
	order, offsets := grouped(ids, l.Len()*n)
	return l.each(array.NewLevel(parts, array.NewLevel(offsets, take(order))))
}

// Bucket is [Partition] of the sequences of a level by their lengths. Each of the rising bounds is the
// least length of the next bucket: Bucket(x, 0, 10, 20) gives lengths under 10, under 20, and the rest.
func Bucket(x *ragged.Tensor, level int, bounds ...int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Bucket", func() *ragged.Tensor { return Bucket(x, level, bounds...) }, "x level bounds", x, level, slices.Clone(bounds))
	}
	const op fault.Op = "Bucket"
	level = tree(x).Level(op, "x", level)
	l := levelOver(op, operand{"x", tree(x)}, level)
	lengths := device.Lengths(l.Child().Offsets())
	ids, reached := device.Iota(l.Device(), lengths.Len(), 0, 0), l.Device().Alloc(dtype.Bool, lengths.Len())
	for i, bound := range bounds {
		if i > 0 && bound <= bounds[i-1] {
			panic(op.Errorf("the bounds must rise, but %d follows %d", bound, bounds[i-1]))
		}
		l.Device().Map(device.LessEqual, reached, constant(lengths, bound), lengths)
		l.Device().Select(ids, reached, constant(ids, i+1), ids)
	}
	return deal(l, ids, len(bounds)+1, l.take)
}

// PaddingWaste counts the slots that padding the sequences of a level would take, and how many of those
// would hold only fill. Sequences are padded to the longest in their batch, which is the sequence above
// them, as [Chunk] or [Bucket] makes, or else the whole tensor.
func PaddingWaste(x *ragged.Tensor, level int) (waste, slots int) {
	if trace.Wanted() {
		return recordedPair("PaddingWaste", func() (int, int) { return PaddingWaste(x, level) }, "x level → waste slots", x, level)
	}
	const op fault.Op = "PaddingWaste"
	batches := levelOver(op, operand{"x", tree(x)}, tree(x).Level(op, "x", level))
	offsets := batches.Child().Offsets()
	longest := device.Reduce(device.Greatest, device.Lengths(offsets), batches.Offsets(), 1)
	slots = device.Fold(device.Sum, mul(longest, device.Lengths(batches.Offsets())), 1).Int(0)
	return slots - total(offsets), slots
}
