// What each PTX instruction does, for a list of threads at once. One that is not here is an error.
// Approximate instructions are as exact as the host makes them.
#pragma once

#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <type_traits>

#include "group.h"

template <class T> T from_bits(u64 bits) {
	T v;
	memcpy(&v, &bits, sizeof v);
	return v;
}

template <class T> u64 to_bits(T v) {
	u64 bits = 0;
	memcpy(&bits, &v, sizeof v);
	return bits;
}

// each makes a step of a function of up to three operands.
template <class A, class B = A, class C = B, class F> Step each(F) {
	return [](Group &g, const Instruction &i, const Threads &threads) {
		size_t last = i.operands.size() - 1;
		u64 *d = g.reg(i.operands[0]), *a = g.reg(i.operands[1]), *b = g.reg(i.operands[last < 2 ? 1 : 2]), *c = g.reg(i.operands[last]);
		for (int t : threads) d[t] = to_bits(F{}(from_bits<A>(a[t]), from_bits<B>(b[t]), from_bits<C>(c[t])));
	};
}

#define GIVES(R, ...) [](auto a, auto b, auto c) -> R { return __VA_ARGS__; }
#define OP(name, R, ...) \
	if (op == name) return each<T>(GIVES(R, __VA_ARGS__))

template <class T> Step comparison(const std::string &op) {
	OP("eq", bool, a == b);
	OP("ne", bool, a < b || a > b);
	OP("lt", bool, a < b);
	OP("le", bool, a <= b);
	OP("gt", bool, a > b);
	OP("ge", bool, a >= b);
	if constexpr (std::is_floating_point_v<T>) {
		OP("neu", bool, a != b);
		OP("ltu", bool, !(a >= b));
		OP("leu", bool, !(a > b));
		OP("gtu", bool, !(a <= b));
		OP("geu", bool, !(a < b));
		OP("nan", bool, a != a || b != b);
		OP("num", bool, a == a && b == b);
	}
	return nullptr;
}

template <class T> T fma_rounding(int mode, T a, T b, T c) {
	volatile T x = a; // keeps the sum between the changes of mode
	fesetround(mode);
	x = std::fma(T(x), b, c);
	fesetround(FE_TONEAREST);
	return x;
}

template <class T> Step float_step(const Instruction &i) {
	std::string op = i.words[0];
	for (size_t k = 1; k + 1 < i.words.size(); k++) op += "." + i.words[k];
	OP("add.rn", T, a + b);
	OP("sub.rn", T, a - b);
	OP("mul.rn", T, a * b);
	OP("div.rn", T, a / b);
	OP("div.approx", T, a / b);
	OP("fma.rn", T, std::fma(a, b, c));
	OP("fma.rm", T, fma_rounding(FE_DOWNWARD, a, b, c));
	OP("fma.rz", T, fma_rounding(FE_TOWARDZERO, a, b, c));
	OP("abs", T, std::fabs(a));
	OP("neg", T, -a);
	OP("min", T, std::fmin(a, b));
	OP("max", T, std::fmax(a, b));
	OP("sqrt.rn", T, std::sqrt(a));
	OP("rcp.rn", T, 1 / a);
	OP("rcp.approx.ftz", T, from_bits<T>(to_bits(1 / a) & (sizeof(T) == 8 ? ~u64(0) << 32 : ~u64(0))));
	OP("ex2.approx.ftz", T, std::exp2(a));
	return nullptr;
}

template <class T> T divisor(T a, T b) {
	require(b != 0 && !(std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == T(-1)), "integer division has no result");
	return b;
}

inline u64 low_bits(u64 count) { return count >= 64 ? ~u64(0) : (u64(1) << count) - 1; }

// with_carry is add, sub and mad of 32 bits that read or write the carry flag.
inline void with_carry(Group &g, const Instruction &i, const Threads &threads) {
	bool reads = i.words[0].back() == 'c', writes = i.has("cc"), subtracts = i.words[0][0] == 's', multiplies = i.words[0][0] == 'm', high = i.has("hi");
	u64 *carry = g.reg(Function::carry);
	for (int t : threads) {
		auto operand = [&](int k) { return u64(uint32_t(g.reg(i.operands[k])[t])); };
		u64 a = multiplies ? uint32_t(operand(1) * operand(2) >> (high ? 32 : 0)) : operand(1);
		u64 b = operand(multiplies ? 3 : 2) + (reads ? carry[t] : 0), result = subtracts ? a - b : a + b;
		g.reg(i.operands[0])[t] = uint32_t(result);
		if (writes) carry[t] = result >> 32 & 1;
	}
}

template <class T> Step integer_step(const Instruction &i) {
	using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, u64>;
	constexpr uint32_t width = 8 * sizeof(T);
	std::string op = i.words[0] + (i.words.size() > 2 ? "." + i.words[1] : "");
	if (i.has("cc") || i.has("addc") || i.has("subc") || i.has("madc")) return width == 32 ? with_carry : nullptr;
	OP("add", T, u64(a) + u64(b));
	OP("sub", T, u64(a) - u64(b));
	OP("neg", T, 0 - u64(a));
	OP("mul.lo", T, u64(a) * u64(b));
	OP("mad.lo", T, u64(a) * u64(b) + u64(c));
	OP("div", T, a / divisor(a, b));
	OP("rem", T, a % divisor(a, b));
	OP("min", T, std::min(a, b));
	OP("max", T, std::max(a, b));
	OP("and", T, a & b);
	OP("or", T, a | b);
	OP("xor", T, a ^ b);
	OP("not", T, ~a);
	if (op == "shl") return each<T, uint32_t>(GIVES(T, b >= width ? 0 : u64(a) << b));
	if (op == "shr") return each<T, uint32_t>(GIVES(T, b >= width ? (a < 0 ? -1 : 0) : a >> b));
	if constexpr (width <= 32) {
		OP("mul.hi", T, Wide(a) * b >> width);
		OP("mul.wide", Wide, Wide(a) * b);
		if (op == "mad.wide") return each<T, T, u64>(GIVES(u64, Wide(a) * b + c));
	}
	if constexpr (std::is_unsigned_v<T>) {
		OP("clz", uint32_t, std::countl_zero(a));
		if (op == "bfe") return each<T, uint8_t>(GIVES(T, b >= width ? 0 : a >> b & low_bits(c)));
		if (op == "bfi") return [](Group &g, const Instruction &i, const Threads &threads) {
			for (int t : threads) {
				auto operand = [&](int k) { return g.reg(i.operands[k])[t]; };
				u64 field = low_bits(uint8_t(operand(4))) << uint8_t(operand(3));
				g.reg(i.operands[0])[t] = T((operand(2) & ~field) | (operand(1) << uint8_t(operand(3)) & field));
			}
		};
	}
	return nullptr;
}

inline Step predicate_step(const std::string &op) {
	using T = uint8_t;
	OP("and", bool, a & b & 1);
	OP("or", bool, (a | b) & 1);
	OP("xor", bool, (a ^ b) & 1);
	OP("not", bool, ~a & 1);
	return nullptr;
}

// A conversion from a float to an integer saturates.
template <class To, class T> To saturated(T v) {
	using Limits = std::numeric_limits<To>;
	if constexpr (std::is_floating_point_v<To>) return v;
	else return v != v ? 0 : v <= T(Limits::min()) ? Limits::min() : v >= T(Limits::max()) ? Limits::max() : To(v);
}

template <class To, class T> Step conversion(const Instruction &i) {
	std::string op = i.words.size() == 3 ? "rn" : i.words[1];
	OP("rn", To, a);
	if constexpr (std::is_floating_point_v<T>) {
		OP("rni", To, saturated<To>(std::nearbyint(a)));
		OP("rzi", To, saturated<To>(std::trunc(a)));
		OP("rmi", To, saturated<To>(std::floor(a)));
		OP("sat", To, a > 0 ? std::min(a, T(1)) : 0);
	}
	return nullptr;
}

template <class F> Step typed(const std::string &type, F make) {
	if (type == "f32") return make(float());
	if (type == "f64") return make(double());
	if (type == "s16") return make(int16_t());
	if (type == "s32") return make(int32_t());
	if (type == "s64") return make(int64_t());
	if (type == "u16" || type == "b16") return make(uint16_t());
	if (type == "u32" || type == "b32") return make(uint32_t());
	if (type == "u64" || type == "b64") return make(u64());
	return nullptr;
}

// load_or_store moves one element or a vector.
inline void load_or_store(Group &g, const Instruction &i, const Threads &threads) {
	bool storing = i.words[0] == "st", extends = i.words.back()[0] == 's';
	char space = i.has("shared") ? 's' : i.has("local") ? 'l' : 'g'; // a generic address must be global
	u64 size = atoi(i.words.back().c_str() + 1) / 8, count = i.operands.size() - 1, total = size * count;
	u64 *addresses = g.reg(storing ? i.operands[0] : i.operands.back());
	for (int t : threads) {
		u64 address = addresses[t] + i.displacement;
		require(address % total == 0, "misaligned address");
		char buffer[32] = {}, *bytes = space == 's' ? g.in_shared(address, total, t, storing) : space == 'l' ? g.in_local(address, total, t) : buffer;
		if (space == 'g' && !storing) g.global.read(buffer, address, total);
		for (u64 k = 0; k < count; k++) {
			u64 &v = g.reg(i.operands[k + storing])[t];
			if (storing) {
				memcpy(bytes + k * size, &v, size);
				continue;
			}
			v = 0;
			memcpy(&v, bytes + k * size, size);
			if (extends && v >> (8 * size - 1)) v |= ~low_bits(8 * size);
		}
		if (space == 'g' && storing) g.global.write(address, buffer, total);
	}
}

// atomic keeps the greater of two words, or compares and swaps.
inline void atomic(Group &g, const Instruction &i, const Threads &threads) {
	bool swaps = i.has("cas");
	for (int t : threads) {
		u64 address = g.reg(i.operands[1])[t] + i.displacement;
		require(address % 4 == 0, "misaligned address");
		uint32_t old;
		g.global.read(&old, address, 4);
		uint32_t given = g.reg(i.operands[2])[t];
		uint32_t kept = !swaps ? std::max(old, given) : old == given ? uint32_t(g.reg(i.operands[3])[t]) : old;
		g.global.write(address, &kept, 4);
		g.reg(i.operands[0])[t] = old;
	}
}

inline void unpack(Group &g, const Instruction &i, const Threads &threads) {
	for (int t : threads) {
		u64 v = g.reg(i.operands[2])[t];
		g.reg(i.operands[0])[t] = uint32_t(v);
		g.reg(i.operands[1])[t] = v >> 32;
	}
}

inline Step step_for(const Instruction &i) {
	const std::string &op = i.words[0], &type = i.words.back();
	if (op == "mov" && i.operands.size() == 3 && type == "b64") return i.vector_first ? unpack : each<uint32_t>(GIVES(u64, a | u64(b) << 32));
	if (i.operands.size() == 2 && (op == "mov" || op == "cvta" || (i.has("param") && i.displacement == 0))) return each<u64>(GIVES(u64, a));
	if (op == "ld" || op == "st") return i.has("param") ? nullptr : load_or_store;
	if (op == "atom") return i.has("global") && ((i.has("max") && type == "u32") || (i.has("cas") && type == "b32")) ? atomic : nullptr;
	if (op == "selp") return each<u64>(GIVES(u64, c & 1 ? a : b));
	if (type == "pred") return predicate_step(op);
	return typed(type, [&]<class T>(T) -> Step {
		if (op == "setp") return i.operands.size() == 3 ? comparison<T>(i.words[1]) : nullptr;
		if (op == "cvt") return typed(i.words.end()[-2], [&]<class To>(To) { return conversion<To, T>(i); });
		if constexpr (std::is_floating_point_v<T>) return float_step<T>(i);
		else return integer_step<T>(i);
	});
}
