// Arithmetic in Number, compiled for each class of dtypes: the integers, the 16-bit floats, float32 and float64.
// DTYPE(type) is the dtype of the elements, a constant if the class has only one. WIDEST is that of Number.

#if WIDEST == UINT64

FUNC Number OF(decode)(u64 bits, i64 type) { return integer_of(bits, type); }
FUNC u64 OF(encode)(Number v, i64 type) { return v; }
FUNC bool OF(below)(Number a, Number b, i64 type) { return integer_rank(a, type) < integer_rank(b, type); }
FUNC Number OF(extreme)(bool most, Number a, Number b, i64 type) { return OF(below)(a, b, type) == most ? b : a; }
FUNC Number OF(limit)(bool most, i64 type) { return (type == UINT64 ? 0 : SIGN) - (most ? 1 : 0); }

FUNC Number OF(costly)(i64 fn, Number a, Number b, i64 type) {
	// Dividing magnitudes avoids the overflow of the least integer by -1, on which a CPU would trap.
	bool a_negative = OF(below)(a, 0, type), b_negative = OF(below)(b, 0, type);
	u64 divisor = b_negative ? 0 - b : b, quotient = (a_negative ? 0 - a : a) / (divisor ? divisor : 1);
	if (a_negative != b_negative) quotient = 0 - quotient;
	return fn == DIV ? quotient : a - quotient * b;
}

#else

#if WIDEST == FLOAT64
FUNC Number OF(decode)(u64 bits, i64 type) { return as_double(bits); }
FUNC u64 OF(encode)(Number v, i64 type) { return as_ulong(v); }
#else
FUNC Number OF(decode)(u64 bits, i64 type) { return float_of((u32)bits, type); }
FUNC u64 OF(encode)(Number v, i64 type) { return float_bits(v, type); }
#endif

FUNC bool OF(below)(Number a, Number b, i64 type) { return a < b; }
FUNC Number OF(limit)(bool most, i64 type) { return as_float(most ? 0x7f800000u : 0xff800000u); }

// As Go's max and min, it propagates NaN and puts -0 below 0.
FUNC Number OF(extreme)(bool most, Number a, Number b, i64 type) {
	bool a_less = a == b ? (OF(encode)(a, WIDEST) & sign_bit(WIDEST)) != 0 : a < b;
	return a != a ? a : b != b || a_less == most ? b : a;
}

FUNC Number OF(costly)(i64 fn, Number a, Number b, i64 type) {
	switch (fn) {
	case REM: return fmod(a, b);
	case POW: return pow(a, b);
	case ATAN2: return atan2(a, b);
	case TANH_SLOPE: return a * ((1 - b) * (1 + b));
	case SIGMOID_SLOPE: return a * (b * (1 - b));
	case EXP: return exp(a);
	case LOG: return log(a);
	case SQRT: return sqrt(a);
	case SIN: return sin(a);
	case COS: return cos(a);
	case SINH: return sinh(a);
	case COSH: return cosh(a);
	case TANH: return tanh(a);
	case FLOOR: return floor(a);
	}
	Number small = exp(-fabs(a)); // the sigmoid, in a form that cannot overflow
	return (a < 0 ? small : 1) / (1 + small);
}

#endif
