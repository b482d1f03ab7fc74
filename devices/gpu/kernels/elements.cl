// Elements whose dtype is known only at run time. Branching on it costs little, since all threads agree,
// and keeps the kernels few enough to compile while the user waits.

FUNC int size_of(i64 type) { return (int)(SIZES >> (4 * (int)type)) & 15; }
FUNC bool is_float(i64 type) { return type >= FLOAT16; }
FUNC bool is_signed(i64 type) { return type >= INT8 && type <= INT64; }

FUNC u64 load(GLOBAL const u8 *p, i64 i, i64 type) {
	int size = size_of(type);
	if (size == 8) return ((GLOBAL const u64 *)p)[i];
	if (size == 4) return ((GLOBAL const u32 *)p)[i];
	if (size == 2) return ((GLOBAL const u16 *)p)[i];
	return p[i];
}

FUNC void store(GLOBAL u8 *p, i64 i, i64 type, u64 bits) {
	int size = size_of(type);
	if (size == 8) ((GLOBAL u64 *)p)[i] = bits;
	else if (size == 4) ((GLOBAL u32 *)p)[i] = (u32)bits;
	else if (size == 2) ((GLOBAL u16 *)p)[i] = (u16)bits;
	else p[i] = (u8)bits;
}

#define EACH_BY_SIZE(type, STEP) \
	switch (size_of(type)) { \
	case 8: EACH(k) STEP(u64); break; \
	case 4: EACH(k) STEP(u32); break; \
	case 2: EACH(k) STEP(u16); break; \
	default: EACH(k) STEP(u8); \
	}
#define LOAD_ONE(T) bits[k] = ((GLOBAL const T *)p)[at[k]]
#define STORE_ONE(T) ((GLOBAL T *)p + GROUP * TILE)[items[k]] = (T)bits[k]

FUNC void load_each(u64 *bits, GLOBAL const u8 *p, const i64 *at, i64 type) { EACH_BY_SIZE(type, LOAD_ONE) }
FUNC void store_items(GLOBAL u8 *p, const u32 *items, i64 type, const u64 *bits) { EACH_BY_SIZE(type, STORE_ONE) }

// load_items reads a thread's items with a stride of 1, or with 0 a single element for them all.
FUNC void load_items(u64 *bits, GLOBAL const u8 *p, const u32 *items, u32 stride, i64 type) {
	i64 at[ITEMS];
	EACH(k) at[k] = items[k] * stride;
	load_each(bits, p + GROUP * (TILE * stride * size_of(type)), at, type);
}

FUNC u64 sign_bit(i64 type) { return (u64)1 << (8 * size_of(type) - 1); }

FUNC u64 integer_of(u64 bits, i64 type) {
	u64 sign = is_signed(type) ? sign_bit(type) : 0;
	return (bits ^ sign) - sign;
}

// integer_rank returns an i64 that sorts as the integer does.
FUNC i64 integer_rank(u64 v, i64 type) { return (i64)(type == UINT64 ? v ^ SIGN : v); }

FUNC float float_of(u32 bits, i64 type) {
	if (type == FLOAT32) return as_float(bits);
	if (type == BFLOAT16) return as_float(bits << 16);
	u32 magnitude = bits & 0x7fff, wide = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000);
	if (magnitude < 0x400) wide = as_uint((float)magnitude * as_float(0x33800000u)); // subnormal: units of 2^-24
	return as_float(wide | (bits & 0x8000) << 16);
}

// drop_bits shifts right, rounding to nearest and ties to even.
FUNC u32 drop_bits(u32 v, u32 n) { return (v + (1u << (n - 1)) - 1 + (v >> n & 1)) >> n; }

FUNC u32 float_bits(float v, i64 type) {
	u32 bits = as_uint(v), magnitude = bits & 0x7fffffff, sign = bits >> 16 & 0x8000;
	if (type == FLOAT32) return bits;
	if (magnitude > 0x7f800000) return 0x7fff;
	if (type == BFLOAT16) return sign | drop_bits(magnitude, 16);
	if (magnitude >= 0x47800000) return sign | 0x7c00; // from 2^16
	if (magnitude >= 0x38800000) return sign | drop_bits(magnitude - 0x38000000, 13); // from 2^-14
	if (magnitude < 0x33000000) return sign; // below 2^-25
	return sign | drop_bits((magnitude & 0x7fffff) | 0x800000, 126 - (magnitude >> 23));
}

// A sum of floats is kept in 64 bits: a double or, where there are none, a float and its rounding error.
#if HAS_FLOAT64

typedef double Precise;
FUNC u64 sum_of(double v) { return as_ulong(v); }
FUNC double sum_value(u64 sum) { return as_double(sum); }
FUNC u64 add_sums(u64 a, u64 b) { return as_ulong(as_double(a) + as_double(b)); }

#else

typedef float Precise;
FUNC u64 sum_of(float v) { return as_uint(v); }
FUNC float sum_value(u64 sum) { return as_float((u32)sum); }

FUNC u64 add_sums(u64 a, u64 b) {
	float x = sum_value(a), y = sum_value(b), sum = x + y, part = sum - x;
	if (!isfinite(sum)) return sum_of(sum);
	float error = (x - (sum - part)) + (y - part) + (sum_value(a >> 32) + sum_value(b >> 32));
	float rounded = sum + error;
	return sum_of(rounded) | sum_of(error - (rounded - sum)) << 32;
}

#endif
