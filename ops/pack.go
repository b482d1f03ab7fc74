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

// Pack returns the sequences of x as PyTorch's PackedSequence holds them, in a bundle: "data" is the time
// steps of [ToSteps] end to end, "batch_sizes" their sizes, "sorted_indices" the sequence at each rank, and
// "unsorted_indices" the rank of each sequence. Empty sequences rank last, and are in no step.
// If sequences can be null, "is_null" says which are.
func Pack(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Pack", func() *ragged.Tensor { return Pack(x) }, "x", x)
	}
	const op fault.Op = "Pack"
	a := tree(x)
	s := rankTable(a, a.Level(op, "x", 0)).schedule(op)
	names, members := []string{"data", "batch_sizes", "sorted_indices", "unsorted_indices"}, []*array.Array{
		array.Take(device.Rows(s.sources()), a.Child()),
		array.NewLeaf(device.Lengths(s.bounds)).Constant(), array.NewLeaf(s.order).Constant(), array.NewLeaf(device.Inverse(s.order)).Constant(),
	}
	if a.Valid().Present() {
		names, members = append(names, "is_null"), append(members, array.NewLeaf(not(a.Valid())).Constant())
	}
	return tensor(array.NewBundle(a.Device(), names, members))
}

// Unpack undoes [Pack]. It reads "data", "batch_sizes", "sorted_indices" and any "is_null"; [WithField] swaps in other data.
func Unpack(packed *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Unpack", func() *ragged.Tensor { return Unpack(packed) }, "packed", packed)
	}
	const op fault.Op = "Unpack"
	a := tree(packed).Given(op, "packed")
	if a.Kind() != array.Bundle {
		panic(op.Errorf("packed is %s; want a bundle, such as ops.Pack gives", a.Type()))
	}
	member := func(name string) *array.Array { return fieldOf(op, operand{"packed", a}, name).WithItems(op, name) }
	data, sizes, order := member("data"), member("batch_sizes").Integers(op, "batch_sizes"), member("sorted_indices").Integers(op, "sorted_indices")
	n := order.Len()
	checkIndices(op, operand{"sorted_indices", array.NewLeaf(order)}, "the batch", n)
	ranks := device.Inverse(order)
	if least, _ := device.Extent(ranks, device.Buffer{}); least < 0 { // a sequence is left out for each that repeats
		i, _, _ := outside(device.Count(order, n), 1)
		panic(op.Errorf("sorted_indices holds %d more than once; want each sequence once", i))
	}
	bounds := array.Grouping{Op: op, Name: "batch_sizes", Count: data.Len(), Noun: "item"}.CheckLengths(sizes)
	before := device.Join(constant(sizes, n), sizes).Starts()
	if i, _, found := outside(sub(before, sizes), n); found {
		panic(op.Errorf("batch_sizes[%d] is %d, but only %d of the sequences can still be running", i, sizes.Int(i), before.Int(i)))
	}
	_, occupied := device.Extent(sizes, device.Buffer{})
	ranks.Device().Map(device.Min, ranks, ranks, constant(ranks, occupied)) // the empty ones share a length
	offsets := device.Scan(lookUp(exceeding(sizes, occupied+1), ranks))
	sequences := array.NewLevel(offsets, schedule{&RankTable{order: order, offsets: offsets, entries: data.Len()}, bounds}.fromSteps(data))
	if slices.Contains(a.Names(), "is_null") {
		flags := operand{"is_null", member("is_null")}
		checkOutline(op, operand{"the batch", sequences}, flags, 0)
		isNull := flags.Vector(op, flags.name, "bools", func(t dtype.DType) bool { return t == dtype.Bool })
		sequences = sequences.Masked(not(isNull))
	}
	return tensor(sequences)
}

// fieldOf returns a field that an argument must have.
func fieldOf(op fault.Op, v operand, name string) *array.Array {
	k := slices.Index(v.Elements().Names(), name)
	if k < 0 {
		panic(op.Errorf("%s is %s, which has no field %q", v.name, v.Type(), name))
	}
	return v.Field(k)
}
