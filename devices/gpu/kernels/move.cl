// The kernels that move bits, compiled for each size of Word. Every size here counts words.

// pick reads two sources as one: the first has split words.
FUNC Word OF(pick)(GLOBAL const Word *src, GLOBAL const Word *second, i64 split, i64 i) {
	return *(i < split ? src + i : second + (i - split));
}

// take copies single rows.
KERNEL OF(take)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const Word *second, i64 split,
	GLOBAL const i64 *starts, i64 shift, i64 width, i64 n) {
	u32 size = tile_size(n);
	Place corner = place_of(GROUP * TILE, width), from[ITEMS];
	Word words[ITEMS];
	EACH(k) {
		from[k] = advance(corner, ITEM(k), width);
		if (ITEM(k) < size) from[k].row = starts[from[k].row];
	}
	EACH(k) if (ITEM(k) < size) words[k] = OF(pick)(src, second, split, (from[k].row + shift) * width + from[k].column);
	EACH(k) if (ITEM(k) < size) dst[GROUP * TILE + ITEM(k)] = words[k];
}

// move copies runs of rows. Each group fills an equal share of dst, however long the runs are. It holds
// a window of THREADS runs in shared memory, where each word looks up its own.
KERNEL OF(move)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const Word *second, i64 split,
	GLOBAL const i64 *starts, GLOBAL const i64 *bounds, i64 runs, i64 shift, i64 width, i64 n, i64 share) {
	SHARED u32 ends[THREADS];    // in the share
	SHARED i64 origins[THREADS]; // where the share would start in the source, if it were all this run
	i64 first = GROUP * share, window = sequence_of(bounds, 0, runs - 1, first / width);
	u32 size = (u32)lesser(n - first, share), done = 0;
	do {
		i64 run = lesser(window + THREAD, runs - 1);
		ends[THREAD] = (u32)lesser(bounds[run + 1] * width - first, size);
		origins[THREAD] = (starts[run] + shift - bounds[run]) * width + first;
		BARRIER;

		u32 limit = ends[THREADS - 1], reach = THREADS / 2;
		while (reach > 0 && ends[reach - 1] == limit) reach /= 2; // long runs need few steps of search
		for (u32 tile = done & ~31u; tile < limit; tile += TILE) { // rounded down, to keep the stores aligned
			u32 slots[ITEMS];
			Word words[ITEMS];
			EACH(k) slots[k] = 0;
			for (u32 leap = reach; leap > 0; leap /= 2) {
				EACH(k) slots[k] += ends[slots[k] + leap - 1] <= tile + ITEM(k) ? leap : 0;
			}
			EACH(k) {
				u32 at = tile + ITEM(k);
				if (done <= at && at < limit) words[k] = OF(pick)(src, second, split, origins[slots[k]] + at);
			}
			EACH(k) {
				u32 at = tile + ITEM(k);
				if (done <= at && at < limit) dst[first + at] = words[k];
			}
		}
		// A window of nothing but empty runs may be the first of thousands.
		window = limit > done ? window + THREADS : sequence_of(bounds, window, runs - 1, (first + done) / width);
		done = limit;
		BARRIER;
	} while (done < size);
}

KERNEL OF(pad)(GLOBAL Word *dst, GLOBAL const Word *src, GLOBAL const i64 *offsets, GLOBAL const Word *fill,
	i64 width, i64 slot, i64 n) {
	u32 size = tile_size(n);
	Place in_slots = place_of(GROUP * TILE, slot), in_rows = place_of(GROUP * TILE, width);
	Word words[ITEMS];
	EACH(k) if (ITEM(k) < size) {
		Place p = advance(in_slots, ITEM(k), slot);
		i64 from = offsets[p.row] * width + p.column;
		words[k] = *(from < offsets[p.row + 1] * width ? src + from : fill + advance(in_rows, ITEM(k), width).column);
	}
	EACH(k) if (ITEM(k) < size) dst[GROUP * TILE + ITEM(k)] = words[k];
}
