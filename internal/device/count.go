package device

import "github.com/tensorrepl/tensorrepl/internal/dtype"

// Count returns how often each value below n occurs among keys.
func Count(keys Buffer, n int) Buffer {
	counts := keys.Device().Alloc(dtype.Int64, n)
	keys.Device().Count(counts, keys)
	return counts
}

// CountBy is [Count] of the keys that a formula gives for values, of which there are some. It goes piece by piece,
// so that the keys take little memory and, on the CPU, never leave the cache.
func CountBy(values Buffer, n int, formula func(values Buffer) (keys Buffer)) Buffer {
	host, inCache := values.Device().(assembler)
	piece := 1 << 20
	if inCache {
		piece = 1 << 13
	}
	rows := func(dev *Backend, lo, hi int) (Buffer, int) {
		counts := (*dev).Alloc(dtype.Int64, (hi-lo)*n)
		for k := lo; k < hi; k++ {
			part := Piece{dev: dev}.All(values.Slice(k*piece, min(k*piece+piece, values.Len())))
			(*dev).Count(counts.Slice((k-lo)*n, (k-lo+1)*n), formula(part))
		}
		return counts, lo * n
	}
	pieces := (values.Len() + piece - 1) / piece
	if !inCache {
		all, _ := rows(values.dev, 0, pieces)
		return Fold(Sum, all, n)
	}
	all := values.Device().Alloc(dtype.Int64, pieces*n)
	host.Assemble(all, Buffer{}, pieces, piece*values.DType().Size(), rows)
	return Fold(Sum, all, n)
}
