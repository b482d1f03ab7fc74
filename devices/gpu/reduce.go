package gpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// No thread folds more than patience rows. Longer sequences are cut into pieces that give each thread
// 2^pieceBits, and the partial results of the pieces are folded in turn.
const (
	patience  = 256
	pieceBits = 6
)

// folding is sequences of rows, on their way to being summed or compared.
type folding struct {
	kind     device.Reduction
	dtype    dtype.DType   // of the elements at the start and the end
	src      device.Buffer // the elements, or partial results
	partials bool
	order    device.Buffer // if present, the row of src at each position
	offsets  device.Buffer
	width    int
	longest  int // no sequence is longer
}

func (f folding) rows() int      { return f.src.Len() / f.width }
func (f folding) sequences() int { return f.offsets.Len() - 1 }

// team returns the shape of the threads that share a sequence: 2^columnBits side by side, in 2^laneBits lanes.
// It has enough lanes for neighbours to read a whole line of memory, if an average sequence gives each a
// few rows. More must earn the cost of being combined.
func (f folding) team() (columnBits, laneBits int) {
	const line, fewRows, manyRows = 32, items, 4 * items
	columnBits = bits.Len(uint(min(f.width, line) - 1))
	mean := f.rows() / f.sequences()
	lanes := max(min(mean/fewRows, line>>columnBits), min(mean/manyRows, Threads>>columnBits), 1)
	return columnBits, bits.Len(uint(lanes)) - 1
}

// Reduce implements [device.Backend].
func (d *Device) Reduce(kind device.Reduction, dst, src, offsets device.Buffer) {
	if dst.Len() > 0 {
		d.reduce(dst, absent, folding{kind: kind, dtype: dst.DType(), src: src, offsets: offsets, width: dst.Len() / (offsets.Len() - 1)})
	}
}

// ScatterAdd implements [device.Backend]. It groups the updates by target and sums each group, because
// atomic additions would round differently from run to run.
func (d *Device) ScatterAdd(dst, base, indices, updates device.Buffer, width int) {
	if dst.Len() == 0 {
		return
	}
	order, offsets := d.integers(indices.Len()), d.integers(dst.Len()/width+1)
	d.Group(order, offsets, indices)
	d.reduce(dst, base, folding{kind: device.Sum, dtype: dst.DType(), src: updates, order: order, offsets: offsets, width: width})
}

func (d *Device) reduce(dst, base device.Buffer, f folding) {
	originals := f.offsets
	_, laneBits := f.team()
	for f.longest = longest(f.offsets, f.rows(), patience<<laneBits); f.longest > patience<<laneBits; _, laneBits = f.team() {
		_, f = d.foldPieces(f, pieceBits+laneBits)
	}
	d.fold(dst, f, originals, base)
}

// fold launches the reduction. Without the original offsets it writes partial results.
func (d *Device) fold(dst device.Buffer, f folding, originals, base device.Buffer) {
	columnBits, laneBits := f.team()
	teams := f.sequences() * ceilDiv(f.width, 1<<columnBits)
	d.launch("reduce"+classSuffix(f.dtype), perThread(teams<<(columnBits+laneBits)), out(dst), in(f.src), flag(f.partials),
		in(f.order), in(f.offsets), in(originals), in(base), num(f.sequences()), num(f.width), num(columnBits), num(laneBits),
		num(f.kind), num(f.dtype))
}

// foldPieces cuts the sequences into pieces of at most 2^bits rows. It returns the offsets of the pieces,
// and the same sequences with a partial result for each piece in place of its rows.
func (d *Device) foldPieces(f folding, bits int) (pieces device.Buffer, rest folding) {
	n := f.sequences() + f.rows()>>bits
	rest = folding{
		kind: f.kind, dtype: f.dtype, src: d.integers(device.Product(n, f.width)), partials: true,
		offsets: d.integers(f.offsets.Len()), width: f.width, longest: f.longest>>bits + 2,
	}
	pieces = d.integers(n + 1)
	d.launch("cut", perThread(n+1), out(pieces), out(rest.offsets), in(f.offsets), num(f.sequences()), num(n), num(bits))
	f.offsets = pieces
	d.fold(rest.src, f, absent, absent)
	return pieces, rest
}

// Accumulate implements [device.Backend].
func (d *Device) Accumulate(dst, src, offsets device.Buffer, width int) {
	if dst.Len() > 0 {
		length := longest(offsets, src.Len()/width, patience)
		d.accumulate(dst, folding{kind: device.Sum, dtype: dst.DType(), src: src, offsets: offsets, width: width, longest: length})
	}
}

func (d *Device) accumulate(dst device.Buffer, f folding) {
	var carries device.Buffer
	if f.longest > patience {
		var rest folding
		f.offsets, rest = d.foldPieces(f, pieceBits)
		carries = rest.src
		d.accumulate(carries, rest)
	}
	d.launch("accumulate"+classSuffix(f.dtype), perThread(f.sequences()*f.width), out(dst), in(f.src), flag(f.partials),
		in(carries), in(f.offsets), num(f.sequences()), num(f.width), num(f.dtype))
}

// SumRows implements [device.Backend].
func (d *Device) SumRows(dst, src, indices, offsets device.Buffer, width int) {
	d.Reduce(device.Sum, dst, device.Rows(indices).Move(width, src), offsets)
}
