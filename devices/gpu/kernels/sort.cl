// Stable sorts: by digits for integers in a known range, and by merging within sequences.

// radix is one pass of a sort by the digit (key - least) >> shift & mask. It runs twice: to fill counts,
// ordered by digit and then by group, and, given their sums as starts, to fill order and sorted.
// A lone group needs no starts. An absent previous order counts from 0.
KERNEL radix(GLOBAL i64 *counts, GLOBAL i64 *order, GLOBAL u64 *sorted, GLOBAL const i64 *starts, GLOBAL const i64 *previous,
	GLOBAL const u8 *keys, i64 type, i64 n, i64 groups, u64 least, i64 shift, u64 mask) {
	SHARED u16 ranks[DIGITS * THREADS + 1]; // in the tile, of the first key with each digit in each thread
	SHARED u64 room[SCAN_ROOM];
	i64 first = (GROUP * THREADS + THREAD) * RADIX_ITEMS;
	u64 mine[RADIX_ITEMS], sum = 0, total;
	u32 slots[RADIX_ITEMS], earlier[RADIX_ITEMS];

	UNROLLED for (int k = 0; k < RADIX_ITEMS; k++) mine[k] = first + k < n ? load(keys, first + k, type) : 0;
	for (u32 digit = 0; digit < DIGITS; digit++) ranks[digit * THREADS + THREAD] = 0;
	UNROLLED for (int k = 0; k < RADIX_ITEMS; k++) {
		slots[k] = (u32)((mine[k] - least) >> shift & mask) * THREADS + THREAD;
		earlier[k] = ranks[slots[k]];
		if (first + k < n) ranks[slots[k]]++;
	}
	BARRIER;

	for (u32 i = 0; i < DIGITS; i++) sum += ranks[THREAD * DIGITS + i];
	sum = group_scan(room, sum, &total);
	for (u32 i = 0; i < DIGITS; i++) {
		u16 count = ranks[THREAD * DIGITS + i];
		ranks[THREAD * DIGITS + i] = (u16)sum;
		sum += count;
	}
	if (THREAD == 0) ranks[DIGITS * THREADS] = (u16)total;
	BARRIER;

	if (counts && THREAD <= mask) counts[THREAD * groups + GROUP] = ranks[(THREAD + 1) * THREADS] - ranks[THREAD * THREADS];
	UNROLLED for (int k = 0; k < RADIX_ITEMS; k++) {
		if (!order || first + k >= n) continue;
		u32 digit = slots[k] / THREADS;
		i64 to = ranks[slots[k]] + earlier[k];
		if (starts) to += starts[digit * groups + GROUP] - ranks[digit * THREADS];
		order[to] = previous ? previous[first + k] : first + k;
		if (sorted) sorted[to] = mine[k];
	}
}

// boundaries writes the offsets that group n sorted keys into one sequence for each of the targets.
KERNEL boundaries(GLOBAL i64 *offsets, GLOBAL const i64 *sorted, i64 n, i64 targets) {
	i64 target = GROUP * THREADS + THREAD;
	if (target <= targets) offsets[target] = count_before(sorted, n, target, false);
}

// ordinal_of returns an i64 that sorts and ties as key i does. Infinity is given by its bits.
FUNC i64 ordinal_of(GLOBAL const u8 *keys, i64 i, i64 type, i64 infinity) {
	u64 bits = load(keys, i, type), sign = sign_bit(type);
	i64 magnitude = (i64)(bits & ~sign);
	if (is_float(type)) return magnitude > infinity ? MOST : bits & sign ? -magnitude : magnitude;
	return integer_rank(integer_of(bits, type), type);
}

KERNEL ordinals(GLOBAL i64 *dst, GLOBAL const u8 *keys, i64 type, i64 n, i64 infinity, i64 descending) {
	i64 i = GROUP * THREADS + THREAD;
	if (i < n) dst[i] = ordinal_of(keys, i, type, infinity) ^ -descending;
}

// merge turns sorted runs of keys, counted from the start of each sequence, into runs of the length merged,
// a power of two. Each key finds its own place by searching the other runs.
KERNEL merge(GLOBAL i64 *order, GLOBAL i64 *sorted, GLOBAL const i64 *previous, GLOBAL const i64 *keys,
	GLOBAL const i64 *offsets, i64 sequences, i64 n, i64 run, i64 merged) {
	i64 i = GROUP * THREADS + THREAD;
	if (i >= n) return;
	i64 s = sequence_of(offsets, 0, sequences - 1, i), key = keys[i];
	i64 start = i - ((i - offsets[s]) & (merged - 1)), end = lesser(start + merged, offsets[s + 1]), to = start;
	for (i64 other = start; other < end; other += run) {
		if (other <= i && i < other + run) to += i - other;
		else to += count_before(keys + other, lesser(run, end - other), key, other < i);
	}
	order[to] = previous ? previous[i] : i;
	if (sorted) sorted[to] = key;
}
