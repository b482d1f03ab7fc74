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

// ByRows returns the result, of dtype t, of a formula that gives each row of width elements from the same row of its operands.
func ByRows(dev Backend, t dtype.DType, rows, width int, formula func(Piece) Buffer) Buffer {
	host, ok := dev.(assembler)
	if !ok || rows*width == 0 {
		return formula(Piece{dev: new(dev)})
	}
	dst := dev.Alloc(t, rows*width)
	host.Assemble(dst, Buffer{}, rows, width*max(t.Size(), 4), func(dev *Backend, lo, hi int) (Buffer, int) {
		return formula(Piece{dev: dev, rows: share{lo, hi, rows}}), lo * width
	})
	return dst
}

// Along returns the result of a formula that works on each sequence by itself, and gives a buffer of the
// dtype and the length of like, whose rows have width elements.
func Along(like, offsets Buffer, width int, formula func(Piece) Buffer) Buffer {
	dev, ok := like.Device().(assembler)
	if !ok || like.Len() == 0 {
		return formula(Piece{Offsets: offsets, dev: like.dev})
	}
	dst, sequences := like.Device().Alloc(like.DType(), like.Len()), offsets.Len()-1
	dev.Assemble(dst, offsets, sequences, width*like.DType().Size(), func(dev *Backend, lo, hi int) (Buffer, int) {
		p := Piece{dev: dev, rows: share{offsets.Int(lo), offsets.Int(hi), like.Len() / width}, sequences: share{lo, hi, sequences}}
		if p.Offsets = p.All(offsets.Slice(lo, hi+1)); p.rows.lo > 0 {
			p.Offsets = Map(Sub, p.Offsets, p.Offsets.Slice(0, 1))
		}
		return formula(p), p.rows.lo * width
	})
	return dst
}
