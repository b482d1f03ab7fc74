// Reductions and running sums, compiled for each class of dtypes. No atomics, so the order of every sum is fixed.
// A partial result takes 64 bits. Partials says whether src holds those, rather than elements.

FUNC bool OF(sums_floats)(i64 kind) { return WIDEST != UINT64 && kind < GREATEST; }

FUNC u64 OF(partial)(i64 kind, Number v) { return OF(sums_floats)(kind) ? sum_of(v) : OF(encode)(v, WIDEST); }

FUNC Number OF(result)(i64 kind, u64 partial) {
	return OF(sums_floats)(kind) ? (Number)sum_value(partial) : OF(decode)(partial, WIDEST);
}

FUNC u64 OF(fold)(i64 kind, u64 a, u64 b, i64 type) {
	if (kind < GREATEST) return OF(sums_floats)(kind) ? add_sums(a, b) : a + b;
	return OF(encode)(OF(extreme)(kind == GREATEST, OF(decode)(a, WIDEST), OF(decode)(b, WIDEST), type), WIDEST);
}

FUNC void OF(load_partials)(u64 *bits, GLOBAL const u8 *src, const i64 *at, bool partials, i64 kind, i64 type) {
	if (partials) {
		load_each(bits, src, at, UINT64);
	} else {
		load_each(bits, src, at, type);
		EACH(k) bits[k] = OF(partial)(kind, OF(decode)(bits[k], type));
	}
}

// A team of threads folds one strip of 2^column_bits columns of one sequence, in 2^lane_bits interleaved lanes.
// Order, if given, says which row of src stands at each position. Given originals, the offsets before any
// cutting, dst takes finished elements, added to base if there is one; otherwise it takes partial results.
KERNEL OF(reduce)(GLOBAL u8 *dst, GLOBAL const u8 *src, i64 partials, GLOBAL const i64 *order, GLOBAL const i64 *offsets,
	GLOBAL const i64 *originals, GLOBAL const u8 *base, i64 sequences, i64 width, i64 column_bits, i64 lane_bits, i64 kind, i64 type) {
	SHARED u64 room[THREADS];
	type = DTYPE(type);
	u32 columns = 1u << column_bits, lanes = 1u << lane_bits, lane = THREAD >> column_bits & (lanes - 1);
	Place team = place_of((GROUP * THREADS + THREAD) >> (column_bits + lane_bits), (width + columns - 1) >> column_bits);
	i64 s = team.row, column = team.column * columns + (THREAD & (columns - 1));
	bool active = s < sequences && column < width;

	u64 partial = kind < GREATEST ? 0 : OF(partial)(kind, OF(limit)(kind == LEAST, type));
	for (i64 row = active ? offsets[s] + lane : 0, end = active ? offsets[s + 1] : 0; row < end; row += lanes * ITEMS) {
		// Past the end a thread reads its first row again, which a sum then takes as 0.
		u32 left = (u32)lesser(end - row, lanes * ITEMS);
		i64 at[ITEMS];
		u64 bits[ITEMS];
		EACH(k) at[k] = row + (k * lanes < left ? k * lanes : 0);
		if (order) EACH(k) at[k] = order[at[k]];
		EACH(k) at[k] = at[k] * width + column;
		OF(load_partials)(bits, src, at, partials, kind, type);
		if (kind < GREATEST) EACH(k) partial = OF(fold)(SUM, partial, k * lanes < left ? bits[k] : 0, type);
		else EACH(k) partial = OF(fold)(kind, partial, bits[k], type);
	}

	u32 gap = lanes;
	do {
		room[THREAD] = partial;
		BARRIER;
		gap /= 2;
		if (lane < gap) partial = OF(fold)(kind, partial, room[THREAD + gap * columns], type);
		BARRIER;
	} while (gap > 1);

	i64 at = s * width + column;
	if (active && lane == 0 && !originals) store(dst, at, UINT64, partial);
	if (active && lane == 0 && originals) {
		if (base) partial = OF(fold)(SUM, partial, OF(partial)(SUM, OF(decode)(load(base, at, type), type)), type);
		i64 count = originals[s + 1] - originals[s];
		Number v = count > 0 || base ? OF(result)(kind, partial) : 0;
#if WIDEST != UINT64
		if (count > 0 && (kind == MEAN || kind == SQRT_N)) v = (Number)(v / (kind == MEAN ? (Precise)count : sqrt((Precise)count)));
#endif
		store(dst, at, type, OF(encode)(v, type));
	}
}

// A thread sums down one column of one sequence, from its carry if there are any. Each element includes
// itself, but each partial result leaves itself out, and so becomes the carry of its piece.
KERNEL OF(accumulate)(GLOBAL u8 *dst, GLOBAL const u8 *src, i64 partials, GLOBAL const u64 *carries, GLOBAL const i64 *offsets,
	i64 sequences, i64 width, i64 type) {
	type = DTYPE(type);
	i64 thread = GROUP * THREADS + THREAD;
	Place p = place_of(thread, width);
	if (p.row >= sequences) return;
	u64 sum = carries ? carries[thread] : 0;
	for (i64 first = offsets[p.row] * width + p.column, end = offsets[p.row + 1] * width; first < end; first += width * ITEMS) {
		i64 at[ITEMS];
		u64 bits[ITEMS];
		EACH(k) at[k] = lesser(first + k * width, end - width + p.column);
		OF(load_partials)(bits, src, at, partials, SUM, type);
		EACH(k) if (first + k * width < end) {
			u64 next = OF(fold)(SUM, sum, bits[k], type);
			store(dst, at[k], partials ? UINT64 : type, partials ? sum : OF(encode)(OF(result)(SUM, next), type));
			sum = next;
		}
	}
}
