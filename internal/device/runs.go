package device

import "github.com/tensorrepl/tensorrepl/internal/dtype"

// Runs is an index plan: it says which rows go where. Run i copies consecutive rows from position
// Starts[i]+Shift to positions [Bounds[i], Bounds[i+1]). Its size follows the number of items that an op
// moves, however much those items hold.
type Runs struct {
	Starts Buffer
	Bounds Buffer // absent when every run is one row
	Shift  int
	Total  int // rows in all runs
}

// Rows is the plan that takes the rows at indices.
func Rows(indices Buffer) Runs { return Runs{Starts: indices, Total: indices.Len()} }

// Spans is the plan that takes lengths[i] rows from each of starts.
func Spans(starts, lengths Buffer) Runs {
	bounds := Scan(lengths)
	return Runs{Starts: starts, Bounds: bounds, Total: bounds.Int(lengths.Len())}
}

// Scaled returns the same plan counted in parts of rows, width to a row.
func (r Runs) Scaled(width int) Runs {
	if width == 1 {
		return r
	}
	bounds := r.Bounds
	if !bounds.Present() {
		bounds = Iota(r.Starts.Device(), r.Total+1, 0, 1)
	}
	return Runs{MapConstant(Mul, r.Starts, width), MapConstant(Mul, bounds, width), r.Shift * width, Product(r.Total, width)}
}

// Singly returns the same plan in runs of one row.
func (r Runs) Singly() Runs {
	if !r.Bounds.Present() {
		return r
	}
	return Rows(Progress(r.Starts, r.Bounds, r.Shift, 1))
}

// Indices returns the source position of every row. The caller must not change them.
func (r Runs) Indices() Buffer {
	if r = r.Singly(); r.Shift == 0 {
		return r.Starts
	}
	return MapConstant(Add, r.Starts, r.Shift)
}

// Descend returns the plan for what the planned sequences of levels hold.
func (r Runs) Descend(levels ...Buffer) Runs {
	dev, n := r.Starts.Device(), r.Starts.Len()
	below := Runs{Starts: dev.Alloc(dtype.Int64, n), Bounds: dev.Alloc(dtype.Int64, n+1)}
	dev.Descend(below.Starts, below.Bounds, levels, r)
	below.Total = below.Bounds.Int(n)
	return below
}

// Move carries out the plan on rows of width elements.
func (r Runs) Move(width int, sources ...Buffer) Buffer {
	dst := r.Starts.Device().Alloc(sources[0].DType(), Product(r.Total, width))
	dst.Device().Move(dst, sources, r, width)
	return dst
}
