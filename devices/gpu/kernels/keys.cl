// Keys as runs of bytes: strings or, where there are no offsets, ordinals of eight bytes each.

typedef struct {
	GLOBAL const u8 *bytes;
	i64 n;
} Key;

FUNC Key key_at(GLOBAL const u8 *bytes, GLOBAL const i64 *offsets, i64 i) {
	Key key;
	i64 start = offsets ? offsets[i] : 8 * i;
	key.bytes = bytes + start;
	key.n = offsets ? offsets[i + 1] - start : 8;
	return key;
}

// key_order is negative, 0 or positive as a sorts before, with or after b.
FUNC i64 key_order(Key a, Key b) {
	for (i64 i = 0, n = lesser(a.n, b.n); i < n; i++) {
		i64 difference = (i64)a.bytes[i] - (i64)b.bytes[i];
		if (difference) return difference;
	}
	return a.n - b.n;
}

FUNC bool same_key(Key a, Key b) { return a.n == b.n && key_order(a, b) == 0; }

KERNEL compare_strings(GLOBAL u8 *dst, GLOBAL const u8 *a, GLOBAL const i64 *a_offsets, i64 a_count,
	GLOBAL const u8 *b, GLOBAL const i64 *b_offsets, i64 b_count, i64 fn, i64 n) {
	i64 i = GROUP * THREADS + THREAD;
	if (i >= n) return;
	Key x = key_at(a, a_offsets, i % a_count), y = key_at(b, b_offsets, i % b_count);
	dst[i] = fn == EQUAL ? same_key(x, y) : key_order(x, y) < (fn == LESS_EQUAL);
}

// merge_strings is merge for strings, of which only the positions move.
KERNEL merge_strings(GLOBAL i64 *order, GLOBAL const i64 *previous, GLOBAL const u8 *bytes, GLOBAL const i64 *strings,
	GLOBAL const i64 *offsets, i64 sequences, i64 n, i64 run, i64 merged, i64 descending) {
	i64 i = GROUP * THREADS + THREAD;
	if (i >= n) return;
	i64 s = sequence_of(offsets, 0, sequences - 1, i), mine = previous ? previous[i] : i;
	i64 start = i - ((i - offsets[s]) & (merged - 1)), end = lesser(start + merged, offsets[s + 1]), to = start;
	Key key = key_at(bytes, strings, mine);
	for (i64 other = start; other < end; other += run) {
		i64 lo = other, hi = lesser(other + run, end);
		if (lo <= i && i < hi) lo = hi = i;
		while (lo < hi) {
			i64 middle = (lo + hi) >> 1, sign = key_order(key_at(bytes, strings, previous ? previous[middle] : middle), key);
			if (sign ? (sign > 0) == descending : other < i) lo = middle + 1;
			else hi = middle;
		}
		to += lo - other;
	}
	order[to] = mine;
}

// A hash table has mask + 1 slots, probed in turn. Each holds 0, or how far from the end its key first occurs.
// Where a key lands depends on the seed and on the order of the threads, but what it finds there does not.

FUNC u64 hash_of(Key key, u64 seed) {
	for (i64 i = 0; i < key.n; i++) {
		seed = (seed + key.bytes[i] + 1) * 0x9e3779b97f4a7c15;
		seed ^= seed >> 32;
	}
	return seed;
}

KERNEL enter(GLOBAL u32 *slots, u64 mask, u64 seed, GLOBAL const u8 *known, GLOBAL const i64 *offsets, i64 count) {
	i64 i = GROUP * THREADS + THREAD;
	if (i >= count) return;
	Key key = key_at(known, offsets, i);
	u32 mine = (u32)(count - i);
	for (u64 at = hash_of(key, seed);; at++) {
		u32 held = atomic_cmpxchg(slots + (at & mask), 0u, mine);
		if (held == 0) return;
		if (!same_key(key_at(known, offsets, count - held), key)) continue;
		if (held < mine) atomic_max(slots + (at & mask), mine);
		return;
	}
}

KERNEL find(GLOBAL i64 *dst, GLOBAL const u32 *slots, u64 mask, u64 seed, GLOBAL const u8 *known, GLOBAL const i64 *known_offsets,
	i64 count, GLOBAL const u8 *keys, GLOBAL const i64 *offsets, i64 n) {
	i64 i = GROUP * THREADS + THREAD;
	if (i >= n) return;
	Key key = key_at(keys, offsets, i);
	u64 at = hash_of(key, seed);
	u32 held = slots[at & mask];
	while (held && !same_key(key_at(known, known_offsets, count - held), key)) held = slots[++at & mask];
	dst[i] = held ? count - held : -1;
}
