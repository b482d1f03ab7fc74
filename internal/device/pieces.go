package device

import "github.com/tensorrepl/tensorrepl/internal/dtype"

// assembler is a Backend on which a formula of several primitives is quicker a piece at a time, because what
// passes between them then stays in a cache.
type assembler interface {
	// Assemble fills dst with the parts that formula returns for ranges of some units: sequences whose rows
	// have unitBytes each if there are offsets, else rows. It may make several calls at once. What formula
	// allocates on the device that it is given lasts only until its part has been copied.
	Assemble(dst, offsets Buffer, units, unitBytes int, formula func(dev *Backend, lo, hi int) (part Buffer, at int))
}

// Piece is some rows of a formula's operands, or on a GPU all of them. The formula takes every operand
// through it, and keeps nothing that it makes.
type Piece struct {
	// Offsets is those of the piece's sequences, if the formula has any.
	Offsets Buffer

	dev             *Backend
	rows, sequences share
}

// share is items [lo, hi) of all.
type share struct{ lo, hi, all int }

func (s share) of(b Buffer, dev *Backend) Buffer {
	if width := b.Len() / max(s.all, 1); s.hi-s.lo < s.all {
		b = b.Slice(s.lo*width, s.hi*width)
	}
	b.dev = dev
	return b
}

// Rows returns the piece's share of an operand that has as many elements for each row.
func (p Piece) Rows(b Buffer) Buffer { return p.rows.of(b, p.dev) }

// Each returns the piece's share of an operand that has as many elements for each sequence.
func (p Piece) Each(b Buffer) Buffer { return p.sequences.of(b, p.dev) }

// All returns an operand that every piece needs whole.
func (p Piece) All(b Buffer) Buffer { return share{}.of(b, p.dev) }

// ByRows returns the result of a formula that works on each row by itself, and gives a buffer of the
// dtype and the length of like. The width of a row divides that length.
func ByRows(like Buffer, width int, formula func(Piece) Buffer) Buffer {
	dev, ok := like.Device().(assembler)
	if !ok || like.Len() == 0 {
		return formula(Piece{dev: like.dev})
	}
	dst, rows := like.Device().Alloc(like.DType(), like.Len()), like.Len()/width
	dev.Assemble(dst, Buffer{}, rows, width*like.DType().Size(), func(dev *Backend, lo, hi int) (Buffer, int) {
		return formula(Piece{dev: dev, rows: share{lo, hi, rows}}), lo * width
	})
	return dst
}

// Along is [ByRows] for a formula that works on each sequence by itself.
func Along(like, offsets Buffer, width int, formula func(Piece) Buffer) Buffer {
	return bySequences(like.DType(), like.Len(), offsets, width*like.DType().Size(), formula, func(p Piece) int { return p.rows.lo * width })
}

// PerSequence returns the result of a formula that gives width elements of dtype t for each sequence,
// and works through rowBytes for each of its rows.
func PerSequence(t dtype.DType, width int, offsets Buffer, rowBytes int, formula func(Piece) Buffer) Buffer {
	return bySequences(t, Product(offsets.Len()-1, width), offsets, rowBytes, formula, func(p Piece) int { return p.sequences.lo * width })
}

func bySequences(t dtype.DType, n int, offsets Buffer, rowBytes int, formula func(Piece) Buffer, at func(Piece) int) Buffer {
	dev, ok := offsets.Device().(assembler)
	if !ok || n == 0 {
		return formula(Piece{Offsets: offsets, dev: offsets.dev})
	}
	dst, sequences := offsets.Device().Alloc(t, n), offsets.Len()-1
	dev.Assemble(dst, offsets, sequences, rowBytes, func(dev *Backend, lo, hi int) (Buffer, int) {
		p := Piece{dev: dev, rows: share{offsets.Int(lo), offsets.Int(hi), offsets.Int(sequences)}, sequences: share{lo, hi, sequences}}
		if p.Offsets = p.All(offsets.Slice(lo, hi+1)); p.rows.lo > 0 {
			p.Offsets = Map(Sub, p.Offsets, p.Offsets.Slice(0, 1))
		}
		return formula(p), at(p)
	})
	return dst
}
