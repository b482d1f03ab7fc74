// How the operands of an elementwise kernel line up with its n results. An operand either repeats a row
// of width elements or, given offsets, has one such row for each sequence.

typedef struct {
	Place corner;    // of the tile, in rows
	i64 first, last; // the sequences that reach into the tile
} Layout;

FUNC Layout layout_of(GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 n) {
	Layout l;
	l.corner = place_of(GROUP * TILE, width);
	l.first = l.last = 0;
	if (offsets) {
		l.first = sequence_of(offsets, 0, sequences - 1, l.corner.row);
		l.last = sequence_of(offsets, l.first, sequences - 1, advance(l.corner, tile_size(n) - 1, width).row);
	}
	return l;
}

// operand_at returns which of an operand's count elements goes with an item of the tile.
FUNC i64 operand_at(Layout l, u32 item, i64 count, GLOBAL const i64 *offsets, i64 width, i64 n) {
	if (count == 1) return 0;
	if (count == n && !offsets) return GROUP * TILE + item;
	Place p = advance(l.corner, item, width);
	return p.column + (offsets ? sequence_of(offsets, l.first, l.last, p.row) * width : 0);
}

// The strides are 1, or 0 for a single element.
KERNEL choose(GLOBAL u8 *dst, GLOBAL const u8 *mask, GLOBAL const u8 *yes, i64 yes_stride, GLOBAL const u8 *no, i64 no_stride,
	i64 type, i64 n) {
	u32 size = tile_size(n);
	u64 bits[ITEMS];
	EACH(k) if (ITEM(k) < size) bits[k] = mask[GROUP * TILE + ITEM(k)];
	EACH(k) if (ITEM(k) < size) bits[k] = load(bits[k] ? yes : no, (GROUP * TILE + ITEM(k)) * (bits[k] ? yes_stride : no_stride), type);
	EACH(k) if (ITEM(k) < size) store(dst, GROUP * TILE + ITEM(k), type, bits[k]);
}
