// The kernels that move bits, compiled for each size of Word. Every size here counts words.

// place counts through two sources as one: the first has split words.
FUNC GLOBAL const Word *OF(place)(GLOBAL const Word *src, GLOBAL const Word *second, i64 split, i64 i) {
	return i < split ? src + i : second + (i - split);
}

// take copies single rows. A place outside the sources stands for their last word.
KERNEL OF(take)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const Word *second, i64 split, i64 last,
	GLOBAL const i64 *starts, i64 shift, i64 width, i64 n) {
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	Place corner = place_of(GROUP * TILE, width), from[ITEMS];
	Word words[ITEMS];
	EACH(k) from[k] = advance(corner, items[k], width);
	EACH(k) from[k].row = starts[from[k].row];
	EACH(k) {
		i64 i = (from[k].row + shift) * width + from[k].column;
		words[k] = *OF(place)(src, second, split, (u64)i > (u64)last ? last : i);
	}
	EACH(k) (dst + GROUP * TILE)[items[k]] = words[k];
}

// move copies runs of rows. Each group fills an equal share of dst, however long the runs are. It holds
// a window of THREADS runs in shared memory, where each word looks up its own.
KERNEL OF(move)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const Word *second, i64 split,
	GLOBAL const i64 *starts, GLOBAL const i64 *bounds, i64 runs, i64 shift, i64 width, i64 n, i64 share) {
	typedef GLOBAL const Word *Source;
	SHARED int ends[THREADS];        // of the runs, in the share
	SHARED Source finishes[THREADS]; // the same places in the source
	i64 first = GROUP * share, window = sequence_of(bounds, 0, runs - 1, first / width);
	int size = (int)lesser(n - first, share), done = 0;
	do {
		i64 run = lesser(window + THREAD, runs - 1), end = lesser(bounds[run + 1] * width - first, size);
		i64 start = (starts[run] + shift) * width;
		ends[THREAD] = (int)end;
		finishes[THREAD] = OF(place)(src, second, split, start) + greater(first + end - bounds[run] * width, 0);
		BARRIER;

		int limit = ends[THREADS - 1], reach = THREADS / 2, slot = 0;
		while (reach > 0 && ends[reach - 1] == limit) reach /= 2;
		bool long_runs = limit - done >= reach * THREADS / 4; // then stepping through them beats searching
		for (int tile = limit > done ? done & ~31 : limit; tile < limit; tile += TILE) { // aligned for the stores
			int at[ITEMS], slots[ITEMS];
			Word words[ITEMS];
			// A thread with nothing to copy reads a word that it does not store, which needs no branch.
			EACH(k) at[k] = min(max(tile + (int)ITEM(k), done), limit - 1);
			if (long_runs) {
				EACH(k) {
					while (ends[slot] <= at[k]) slot++;
					slots[k] = slot;
				}
			} else {
				EACH(k) slots[k] = 0;
				UNROLLED for (int leap = THREADS / 2; leap > 0; leap /= 2) {
					EACH(k) if (ends[slots[k] + leap - 1] <= at[k]) slots[k] += leap;
				}
			}
			EACH(k) words[k] = finishes[slots[k]][at[k] - ends[slots[k]]];
			EACH(k) if (at[k] == tile + (int)ITEM(k)) dst[first + tile + THREAD + k * THREADS] = words[k];
		}
		// A window of nothing but empty runs may be the first of thousands.
		window = limit > done ? window + THREADS : sequence_of(bounds, window, runs - 1, (first + done) / width);
		done = limit;
		BARRIER;
	} while (done < size);
}

KERNEL OF(pad)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const i64 *offsets, GLOBAL const Word *fill,
	i64 width, i64 slot, i64 n) {
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	Place in_slots = place_of(GROUP * TILE, slot), in_rows = place_of(GROUP * TILE, width);
	Word words[ITEMS];
	EACH(k) {
		Place p = advance(in_slots, items[k], slot);
		i64 from = offsets[p.row] * width + p.column;
		words[k] = *(from < offsets[p.row + 1] * width ? src + from : fill + advance(in_rows, items[k], width).column);
	}
	EACH(k) (dst + GROUP * TILE)[items[k]] = words[k];
}

// windows is told for each row where its sequence starts and ends.
KERNEL OF(windows)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const i64 *firsts, GLOBAL const i64 *ends,
	GLOBAL const Word *fill, i64 start, i64 width, i64 window, i64 n) {
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	Place in_windows = place_of(GROUP * TILE, window), in_rows = place_of(GROUP * TILE, width);
	Word words[ITEMS];
	EACH(k) {
		Place p = advance(in_windows, items[k], window);
		i64 from = (p.row + start) * width + p.column;
		bool inside = from >= firsts[p.row] * width && from < ends[p.row] * width;
		words[k] = *(inside ? src + from : fill + advance(in_rows, items[k], width).column);
	}
	EACH(k) (dst + GROUP * TILE)[items[k]] = words[k];
}

KERNEL OF(copy_block)(GLOBAL Word *dst, GLOBAL const Word *src, i64 dst_step, i64 row_step, i64 column_step, i64 width, i64 n) {
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	Place corner = place_of(GROUP * TILE, width), at[ITEMS];
	Word words[ITEMS];
	EACH(k) at[k] = advance(corner, items[k], width);
	EACH(k) words[k] = src[at[k].row * row_step + at[k].column * column_step];
	EACH(k) dst[at[k].row * dst_step + at[k].column] = words[k];
}
