// A group of THREADS threads works on a tile, ITEMS positions to a thread. A thread issues all its loads
// before it uses any, because only many loads in flight can keep the memory busy.

#define UNROLLED _Pragma("unroll")
#define EACH(k) UNROLLED for (int k = 0; k < ITEMS; k++)
#define ITEM(k) (THREAD + (k) * THREADS)
#define SIGN ((u64)1 << 63)
#define MOST ((i64)(SIGN - 1))

FUNC i64 lesser(i64 a, i64 b) { return a < b ? a : b; }
FUNC i64 greater(i64 a, i64 b) { return a > b ? a : b; }

// tile_size is how many of n positions fall in this group's tile.
FUNC u32 tile_size(i64 n) { return (u32)lesser(n - GROUP * TILE, TILE); }

// own_items says which positions of the tile are this thread's, unless it has none. In a last, short tile
// it repeats its first, since doing that one again is cheaper than a branch around every step.
FUNC bool own_items(u32 *items, i64 n) {
	u32 size = tile_size(n);
	EACH(k) items[k] = ITEM(k) < size ? ITEM(k) : THREAD;
	return THREAD < size;
}

typedef struct {
	i64 row, column;
} Place;

FUNC Place place_of(i64 position, i64 width) {
	Place p;
	p.row = width == 1 ? position : position / width;
	p.column = position - p.row * width;
	return p;
}

// advance moves on by less than a tile, without a 64-bit division, which GPUs do in software.
FUNC Place advance(Place p, u32 by, i64 width) {
	p.column += by;
	u32 rows = width > TILE ? (u32)(p.column >= width) : (u32)p.column / (u32)width;
	p.row += rows;
	p.column -= rows * width;
	return p;
}

// count_before counts the ascending values that are below key, or also equal to it.
FUNC i64 count_before(GLOBAL const i64 *values, i64 n, i64 key, bool or_equal) {
	i64 lo = 0;
	while (lo < n) {
		i64 middle = (lo + n) >> 1, v = values[middle];
		if (v < key || (or_equal && v == key)) lo = middle + 1;
		else n = middle;
	}
	return lo;
}

// sequence_of returns which of the sequences from first to last holds a row.
FUNC i64 sequence_of(GLOBAL const i64 *offsets, i64 first, i64 last, i64 row) {
	return first == last ? first : first + count_before(offsets + first + 1, last - first, row, true);
}

#define RAKE 16
#define SCAN_ROOM (THREADS + THREADS / RAKE)

// group_scan returns the sum of the values of the threads before this one. Every thread must call it.
FUNC u64 group_scan(IN_SHARED u64 *room, u64 value, u64 *total) {
	// Each stretch of RAKE values is followed by its sum, which also spreads the stretches over the banks.
	u32 mine = THREAD + THREAD / RAKE;
	room[mine] = value;
	BARRIER;
	if (THREAD < THREADS / RAKE) {
		IN_SHARED u64 *stretch = room + THREAD * (RAKE + 1);
		u64 sum = 0;
		for (u32 i = 0; i < RAKE; i++) {
			u64 v = stretch[i];
			stretch[i] = sum;
			sum += v;
		}
		stretch[RAKE] = sum;
	}
	BARRIER;
	u64 before = room[mine], all = 0;
	for (u32 i = 0; i < THREADS / RAKE; i++) {
		if (i == THREAD / RAKE) before += all;
		all += room[i * (RAKE + 1) + RAKE];
	}
	BARRIER;
	*total = all;
	return before;
}
