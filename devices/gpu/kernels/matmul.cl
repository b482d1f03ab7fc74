// The matrix product, compiled for float32 and float64.

#define DEPTH 16                 // of the panels in shared memory
#define SPAN (MATMUL_SIDE / ITEMS) // threads along each side of a square; each has ITEMS × ITEMS results

// stage copies a panel into shared memory, with zeros past the edges. The matrix has count lines of k elements.
FUNC void OF(stage)(IN_SHARED Number *panel, GLOBAL const Number *matrix, bool transposed, i64 count, i64 k, i64 line, i64 from, i64 to) {
	EACH(i) {
		// Neighbouring threads read neighbouring elements.
		u32 across = transposed ? ITEM(i) % MATMUL_SIDE : ITEM(i) / DEPTH, along = transposed ? ITEM(i) / MATMUL_SIDE : ITEM(i) % DEPTH;
		i64 x = line + across, y = from + along;
		panel[along * (MATMUL_SIDE + 1) + across] = x < count && y < to ? matrix[transposed ? y * count + x : x * k + y] : 0;
	}
}

// A group computes one square of the product over one share of k. Dst holds an m × n matrix for each share.
KERNEL OF(matmul)(GLOBAL Number *dst, GLOBAL const Number *a, i64 transpose_a, GLOBAL const Number *b, i64 transpose_b,
	i64 m, i64 k, i64 n, i64 share) {
	SHARED Number left[DEPTH * (MATMUL_SIDE + 1)];
	SHARED Number right[DEPTH * (MATMUL_SIDE + 1)];
	Place square = place_of(GROUP, (n + MATMUL_SIDE - 1) / MATMUL_SIDE), part = place_of(square.row, (m + MATMUL_SIDE - 1) / MATMUL_SIDE);
	i64 top = part.column * MATMUL_SIDE, side = square.column * MATMUL_SIDE, from = part.row * share, to = lesser(from + share, k);
	u32 y = THREAD / SPAN, x = THREAD % SPAN;
	Number sums[ITEMS][ITEMS];
	EACH(i) EACH(j) sums[i][j] = 0;
	do {
		OF(stage)(left, a, transpose_a, m, k, top, from, to);
		OF(stage)(right, b, !transpose_b, n, k, side, from, to);
		BARRIER;
		for (u32 at = 0; at < DEPTH * (MATMUL_SIDE + 1); at += MATMUL_SIDE + 1) {
			EACH(i) EACH(j) sums[i][j] = fma(left[at + y + i * SPAN], right[at + x + j * SPAN], sums[i][j]);
		}
		BARRIER;
		from += DEPTH;
	} while (from < to);
	EACH(i) EACH(j) {
		i64 row = top + y + i * SPAN, column = side + x + j * SPAN;
		if (row < m && column < n) dst[(part.row * m + row) * n + column] = sums[i][j];
	}
}
