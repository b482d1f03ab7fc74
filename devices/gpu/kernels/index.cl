// The kernels that build index plans.

KERNEL iota(GLOBAL u8 *dst, i64 n, i64 type, u64 start, u64 stride) {
	EACH(k) {
		i64 i = GROUP * TILE + ITEM(k);
		if (i < n) store(dst, i, type, start + (u64)i * stride);
	}
}

// sum_shares adds up each group's share of the lengths, for scan.
KERNEL sum_shares(GLOBAL u64 *sums, GLOBAL const u64 *lengths, i64 n, i64 share) {
	SHARED u64 room[SCAN_ROOM];
	u64 sum = 0, total;
	for (i64 i = GROUP * share + THREAD, end = lesser(n, (GROUP + 1) * share); i < end; i += THREADS) sum += lengths[i];
	group_scan(room, sum, &total);
	if (THREAD == 0) sums[GROUP] = total;
}

// Lengths may be dst + 1.
KERNEL scan(GLOBAL u64 *dst, GLOBAL const u64 *lengths, GLOBAL const u64 *sums, i64 n, i64 share) {
	SHARED u64 room[SCAN_ROOM];
	u64 earlier = 0, carry;
	for (i64 g = THREAD; g < GROUP; g += THREADS) earlier += sums[g];
	if (GROUP == 0 && THREAD == 0) dst[0] = 0;
	group_scan(room, earlier, &carry);
	for (i64 done = 0; done < share; done += TILE) {
		i64 first = GROUP * share + done + THREAD * ITEMS;
		u64 mine[ITEMS], sum = 0, total;
		EACH(k) mine[k] = first + k < n ? lengths[first + k] : 0;
		EACH(k) sum += mine[k];
		sum = carry + group_scan(room, sum, &total);
		EACH(k) {
			sum += mine[k];
			if (first + k < n) dst[first + k + 1] = sum;
		}
		carry += total;
	}
}

// extent writes the least and the greatest difference in each group's share.
KERNEL extent(GLOBAL i64 *pairs, GLOBAL const u64 *a, GLOBAL const u64 *minus, i64 n, i64 share) {
	SHARED i64 lows[THREADS];
	SHARED i64 highs[THREADS];
	i64 low = MOST, high = -MOST - 1;
	for (i64 i = GROUP * share + THREAD, end = lesser(n, (GROUP + 1) * share); i < end; i += THREADS) {
		i64 v = (i64)(a[i] - (minus ? minus[i] : 0));
		low = lesser(low, v);
		high = greater(high, v);
	}
	lows[THREAD] = low;
	highs[THREAD] = high;
	BARRIER;
	for (u32 gap = THREADS / 2; gap > 0; gap /= 2) {
		if (THREAD < gap) {
			lows[THREAD] = lesser(lows[THREAD], lows[THREAD + gap]);
			highs[THREAD] = greater(highs[THREAD], highs[THREAD + gap]);
		}
		BARRIER;
	}
	if (THREAD < 2) pairs[2 * GROUP + THREAD] = THREAD ? highs[0] : lows[0];
}

// descend finds where the contents of each run of sequences start, and how long they are.
// The first level has split sequences, and the second holds the rest.
KERNEL descend(GLOBAL i64 *below, GLOBAL i64 *lengths, GLOBAL const i64 *level, GLOBAL const i64 *second, i64 split,
	GLOBAL const i64 *starts, GLOBAL const i64 *bounds, i64 shift, i64 n) {
	i64 i = GROUP * THREADS + THREAD;
	if (i >= n) return;
	i64 from = starts[i] + shift, count = bounds ? bounds[i + 1] - bounds[i] : 1;
	bool later = second && from >= split;
	GLOBAL const i64 *offsets = later ? second + (from - split) : level + from;
	i64 start = offsets[0], end = offsets[count];
	below[i] = start + (later ? level[split] : 0);
	lengths[i] = end - start;
}

// claim leaves at each target one more than the last position that names it. Every device has 32-bit atomics.
KERNEL claim(GLOBAL u32 *claims, GLOBAL const i64 *indices, i64 n) {
	i64 i = GROUP * THREADS + THREAD;
	if (i < n) atomic_max(claims + indices[i], (u32)i + 1);
}

KERNEL award(GLOBAL i64 *dst, GLOBAL const u32 *claims, i64 n, i64 base) {
	i64 i = GROUP * THREADS + THREAD;
	if (i < n && claims[i]) dst[i] = base + claims[i] - 1;
}

// cut divides the sequences at every multiple of 2^bits rows, so that sequence s starts with the piece
// s + (offsets[s] >> bits). It writes the offsets of the pieces in the rows, and of the sequences in the pieces.
KERNEL cut(GLOBAL i64 *pieces, GLOBAL i64 *wholes, GLOBAL const i64 *offsets, i64 sequences, i64 n, i64 bits) {
	i64 piece = GROUP * THREADS + THREAD, s = 0;
	if (piece > n) return;
	for (i64 last = sequences; s < last;) {
		i64 middle = (s + last + 1) >> 1;
		if (middle + (offsets[middle] >> bits) <= piece) s = middle;
		else last = middle - 1;
	}
	pieces[piece] = greater(offsets[s], (piece - s) << bits);
	if (piece <= sequences) wholes[piece] = piece + (offsets[piece] >> bits);
}
