// The elementwise kernels, compiled for each class of dtypes. An operand that fn ignores is absent.

// operands reads a thread's items of both operands.
FUNC void OF(operands)(Number *x, GLOBAL const u8 *a, i64 a_count, Number *y, GLOBAL const u8 *b, i64 b_count,
	GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 n, const u32 *items, i64 type) {
	u64 left[ITEMS], right[ITEMS];
	EACH(k) left[k] = right[k] = 0;
	if (a) load_operand(left, a, a_count, 0, 0, width, n, items, type);
	if (b) load_operand(right, b, b_count, offsets, sequences, width, n, items, type);
	EACH(k) x[k] = OF(decode)(left[k], type);
	EACH(k) y[k] = OF(decode)(right[k], type);
}

KERNEL OF(map)(GLOBAL u8 *dst, GLOBAL const u8 *a, i64 a_count, GLOBAL const u8 *b, i64 b_count,
	GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 n, i64 fn, i64 type) {
	type = DTYPE(type);
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	Number x[ITEMS], y[ITEMS];
	u64 bits[ITEMS];
	OF(operands)(x, a, a_count, y, b, b_count, offsets, sequences, width, n, items, type);
	if (fn >= LESS) {
		EACH(k) bits[k] = ((fn != EQUAL) & OF(below)(x[k], y[k], type)) | ((fn != LESS) & (x[k] == y[k]));
		store_items(dst, items, BOOL, bits);
		return;
	}
	switch (fn) {
	case ADD: EACH(k) y[k] = x[k] + y[k]; break;
	case SUB: EACH(k) y[k] = x[k] - y[k]; break;
	case MUL: EACH(k) y[k] = x[k] * y[k]; break;
#if WIDEST != UINT64
	case DIV: EACH(k) y[k] = x[k] / y[k]; break;
#endif
	case MAX:
	case MIN: EACH(k) y[k] = OF(extreme)(fn == MAX, x[k], y[k], type); break;
	case SECOND: break;
	}
	EACH(k) bits[k] = OF(encode)(y[k], type);
	store_items(dst, items, type, bits);
}

// map_costly is apart so that the registers which its functions need do not slow plain arithmetic.
KERNEL OF(map_costly)(GLOBAL u8 *dst, GLOBAL const u8 *a, i64 a_count, GLOBAL const u8 *b, i64 b_count,
	GLOBAL const i64 *offsets, i64 sequences, i64 width, i64 n, i64 fn, i64 type) {
	type = DTYPE(type);
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	Number x[ITEMS], y[ITEMS];
	OF(operands)(x, a, a_count, y, b, b_count, offsets, sequences, width, n, items, type);
	// The operands move up a place each time, so that the functions are compiled once and no array is indexed.
	_Pragma("unroll 1") for (u32 item = THREAD, size = tile_size(n); item < size; item += THREADS) {
		store(dst, GROUP * TILE + item, type, OF(encode)(OF(costly)(fn, x[0], y[0], type), type));
		UNROLLED for (int k = 1; k < ITEMS; k++) x[k - 1] = x[k], y[k - 1] = y[k];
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
	float nearest = AS(float);
	// On the way to 16 bits, the last digit says whether any were dropped, or the value would be rounded twice.
#if WIDEST == UINT64
	u64 magnitude = nearest < 0 ? 0 - v : v;
	float scale = nearest < 0 ? -1.0f : 1.0f;
	for (; magnitude >> 24 != 0; scale *= 256.0f) magnitude = magnitude >> 8 | ((magnitude & 255) != 0 ? 1 : 0);
	if (to != FLOAT32) nearest = (float)(u32)magnitude * scale;
#elif WIDEST == FLOAT64
	if (to != FLOAT32 && nearest != v) nearest = as_float((as_uint(nearest) - ((v < 0 ? nearest < v : nearest > v) ? 1u : 0u)) | 1u);
#endif
	return float_bits(nearest, to);
#undef AS
}

KERNEL OF(cast)(GLOBAL u8 *dst, i64 to, GLOBAL const u8 *src, i64 from, i64 n) {
	from = DTYPE(from);
	u32 items[ITEMS];
	if (!own_items(items, n)) return;
	u64 bits[ITEMS];
	load_items(bits, src, items, 1, from);
	EACH(k) bits[k] = OF(convert)(OF(decode)(bits[k], from), from, to);
	store_items(dst, items, to, bits);
}
