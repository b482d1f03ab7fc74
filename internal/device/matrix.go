package device

// Columns is a range of the columns of a row-major matrix whose rows have Width elements, which is not 0.
type Columns struct{ First, Count, Width int }

// Of returns those columns of a matrix.
func (c Columns) Of(matrix Buffer) Buffer {
	rows := matrix.Len() / c.Width
	part := matrix.Device().Alloc(matrix.DType(), rows*c.Count)
	if part.Len() > 0 {
		matrix.Device().CopyBlock(part, matrix.Slice(c.First, matrix.Len()), Block{rows, c.Count, c.Width, 1, c.Count})
	}
	return part
}

// Set overwrites those columns of a matrix.
func (c Columns) Set(matrix, part Buffer) {
	if part.Len() > 0 {
		matrix.Device().CopyBlock(matrix.Slice(c.First, matrix.Len()), part, Block{part.Len() / c.Count, c.Count, c.Count, 1, c.Width})
	}
}

// Transposed returns the transpose of a row-major matrix.
func Transposed(matrix Buffer, rows, columns int) Buffer {
	dst := matrix.Device().Alloc(matrix.DType(), matrix.Len())
	matrix.Device().CopyBlock(dst, matrix, Block{Rows: columns, Columns: rows, RowStep: 1, ColumnStep: columns, DstStep: rows})
	return dst
}

// Stuttered returns each element some times in a row.
func Stuttered(values Buffer, times int) Buffer {
	dst := values.Device().Alloc(values.DType(), Product(values.Len(), times))
	values.Device().CopyBlock(dst, values, Block{Rows: values.Len(), Columns: times, RowStep: 1, DstStep: times})
	return dst
}

// MatMul returns the product of two matrices.
func MatMul(a, b Buffer, shape MatMulShape) Buffer {
	product := a.Device().Alloc(a.DType(), Product(shape.M, shape.N))
	a.Device().MatMul(product, a, b, shape)
	return product
}
