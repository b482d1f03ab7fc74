// The elementwise kernels, compiled for each class of dtypes. An operand that fn ignores is absent.

KERNEL OF(map)(GLOBAL u8 *dst, GLOBAL const u8 *a, i64 a_count, GLOBAL const u8 *b, i64 b_count,
	GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 n, i64 fn, i64 type) {
	type = DTYPE(type);
	u32 size = tile_size(n);
	Layout l = layout_of(offsets, sequences, width, n);
	u64 x[ITEMS], y[ITEMS];
	EACH(k) if (ITEM(k) < size) {
		x[k] = a ? load(a, operand_at(l, ITEM(k), a_count, 0, width, n), type) : 0;
		y[k] = load(b, operand_at(l, ITEM(k), b_count, offsets, width, n), type);
	}
	EACH(k) if (ITEM(k) < size) {
		u64 bits = OF(cheap)(fn, OF(decode)(x[k], type), OF(decode)(y[k], type), type);
		store(dst, GROUP * TILE + ITEM(k), fn >= LESS ? BOOL : type, bits);
	}
}

// map_costly is apart so that the registers which its functions need do not slow plain arithmetic.
KERNEL OF(map_costly)(GLOBAL u8 *dst, GLOBAL const u8 *a, i64 a_count, GLOBAL const u8 *b, i64 b_count,
	GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 n, i64 fn, i64 type) {
	type = DTYPE(type);
	Layout l = layout_of(offsets, sequences, width, n);
#pragma unroll 1
	for (u32 item = THREAD, size = tile_size(n); item < size; item += THREADS) {
		u64 x = load(a, operand_at(l, item, a_count, 0, width, n), type);
		u64 y = b ? load(b, operand_at(l, item, b_count, offsets, width, n), type) : 0;
		store(dst, GROUP * TILE + item, type, OF(encode)(OF(costly)(fn, OF(decode)(x, type), OF(decode)(y, type), type), type));
	}
}

FUNC u64 OF(convert)(Number v, i64 from, i64 to) {
	if (to == BOOL) return v != 0;
#if WIDEST == UINT64
#define AS(T) (from == UINT64 ? (T)v : (T)(i64)v)
	if (!is_float(to)) return v;
#else
#define AS(T) ((T)v)
	if (!is_float(to)) return v < 0 ? (u64)(i64)v : (u64)v;
#endif
#if HAS_FLOAT64
	if (to == FLOAT64) return as_ulong(AS(double));
#endif
	return float_bits(AS(float), to);
#undef AS
}

KERNEL OF(cast)(GLOBAL u8 *dst, i64 to, GLOBAL const u8 *src, i64 from, i64 n) {
	from = DTYPE(from);
	u32 size = tile_size(n);
	u64 bits[ITEMS];
	EACH(k) if (ITEM(k) < size) bits[k] = load(src, GROUP * TILE + ITEM(k), from);
	EACH(k) if (ITEM(k) < size) store(dst, GROUP * TILE + ITEM(k), to, OF(convert)(OF(decode)(bits[k], from), from, to));
}
