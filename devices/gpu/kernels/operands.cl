// How the operands of an elementwise kernel line up with its n results.

// load_operand reads what goes with a thread's items from an operand of count elements. That is as long as
// the result, or repeats one element or a row of width elements, or has a row for each sequence of offsets.
FUNC void load_operand(u64 *bits, GLOBAL const u8 *p, i64 count, GLOBAL const i64 *offsets, i64 sequences,
	i64 width, i64 n, const u32 *items, i64 type) {
	if (count == 1 || (count == n && !offsets)) {
		load_items(bits, p, items, count > 1, type);
		return;
	}
	Place corner = place_of(GROUP * TILE, width);
	i64 at[ITEMS], first = 0, last = 0; // of the sequences that reach into the tile
	if (offsets) {
		first = sequence_of(offsets, 0, sequences - 1, corner.row);
		last = sequence_of(offsets, first, sequences - 1, advance(corner, tile_size(n) - 1, width).row);
	}
	EACH(k) {
		Place place = advance(corner, items[k], width);
		at[k] = sequence_of(offsets, first, last, place.row) * width + place.column;
	}
	load_each(bits, p, at, type);
}

KERNEL choose(GLOBAL u8 *dst, GLOBAL const u8 *mask, GLOBAL const u8 *yes, i64 yes_stride, GLOBAL const u8 *no, i64 no_stride,
	i64 type, i64 n) {
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	u64 flags[ITEMS], x[ITEMS], y[ITEMS];
	load_items(flags, mask, items, 1, BOOL);
	load_items(x, yes, items, (u32)yes_stride, type);
	load_items(y, no, items, (u32)no_stride, type);
	EACH(k) x[k] = flags[k] ? x[k] : y[k];
	store_items(dst, items, type, x);
}
