// The kernels that find positions: of the trues in a mask, and of extremes.

// list_trues is given how many trues come before each of n bools, and before their end.
KERNEL list_trues(GLOBAL i64 *trues, GLOBAL const i64 *before, i64 n) {
	i64 i = GROUP * THREADS + THREAD;
	if (i < n && before[i] < before[i + 1]) trues[before[i]] = i;
}

KERNEL mark(GLOBAL u8 *mask, GLOBAL const i64 *offsets, i64 n) {
	i64 i = GROUP * THREADS + THREAD;
	if (i < n && (i == 0 || offsets[i - 1] < offsets[i])) mask[offsets[i]] = 1;
}

// claim_extreme leaves, for each column of each sequence, how far from end the first row is that holds what is wanted.
KERNEL claim_extreme(GLOBAL u32 *claims, GLOBAL const u8 *src, GLOBAL const u8 *wanted, i64 type, i64 infinity,
	GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 start, i64 end) {
	i64 i = start * width + GROUP * THREADS + THREAD;
	if (i >= end * width) return;
	Place place = place_of(i, width);
	i64 at = sequence_of(offsets, 0, sequences - 1, place.row) * width + place.column;
	if (ordinal_of(src, i, type, infinity) == ordinal_of(wanted, at, type, infinity)) atomic_max(claims + at, (u32)(end - place.row));
}

KERNEL award_extreme(GLOBAL i64 *dst, GLOBAL const u32 *claims, GLOBAL const i64 *offsets, i64 n, i64 width, i64 end) {
	i64 i = GROUP * THREADS + THREAD;
	if (i < n && claims[i]) dst[i] = end - claims[i] - offsets[i / width];
}
