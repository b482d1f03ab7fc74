#include "textflag.h"
#include "macros_amd64.h"

// MAP is the body of a vectorMap. An operand of one element is broadcast, and its mask is left empty so
// that the loads keep it.
#define MAP(SIZE, BROADCAST, OP) \
	MOVQ      dst+0(FP), DI;      \
	MOVQ      a+8(FP), SI;        \
	MOVQ      b+16(FP), BX;       \
	MOVQ      offsets+24(FP), R10; \
	MOVQ      n+32(FP), CX;       \
	MOVQ      CX, R11;            \
	MOVQ      aStep+40(FP), R8;   \
	MOVQ      bStep+48(FP), R9;   \
	BROADCAST (SI), Z0;           \
	FIRST(R8, K2, DX);            \
	FIRST(R9, K3, DX);            \
span:                             \
	BROADCAST (BX), Z1;           \
	TESTQ     R10, R10;           \
	JZ        sized;              \
	MOVQ      8(R10), CX;         \
	SUBQ      (R10), CX;          \
sized:                            \
	IMULQ     $SIZE, CX;          \
	JMP       check;              \
whole:                            \
	VPBLENDMB (SI), Z0, K2, Z2;   \
	VPBLENDMB (BX), Z1, K3, Z3;   \
	OP;                           \
	VMOVDQU64 Z4, (DI);           \
	ADDQ      R8, SI;             \
	ADDQ      R9, BX;             \
	ADDQ      $64, DI;            \
	SUBQ      $64, CX;            \
check:                            \
	CMPQ      CX, $64;            \
	JG        whole;              \
	FIRST(CX, K1, DX);            \
	KANDQ     K1, K2, K5;         \
	KANDQ     K1, K3, K6;         \
	VPBLENDMB (SI), Z0, K5, Z2;   \
	VPBLENDMB (BX), Z1, K6, Z3;   \
	OP;                           \
	VMOVDQU8  Z4, K1, (DI);       \
	TESTQ     R10, R10;           \
	JZ        done;               \
	ADDQ      CX, SI;             \
	ADDQ      CX, DI;             \
	ADDQ      $SIZE, BX;          \
	ADDQ      $8, R10;            \
	DECQ      R11;                \
	JNZ       span;               \
done:                             \
	VZEROUPPER;                   \
	RET

// Each of these sets Z4 from Z2 and Z3.
#define PLAIN(INSTRUCTION) INSTRUCTION Z3, Z2, Z4
#define SECOND VMOVDQA64 Z3, Z4

// VRANGE orders -0 below 0 as Go does, but passes over a NaN, which the sum puts back.
#define EXTREME(RANGE, COMPARE, ADD, which) \
	RANGE   which, Z3, Z2, Z4; \
	COMPARE $3, Z3, Z2, K4;    \
	ADD     Z3, Z2, K4, Z4

TEXT ·addFloat32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, PLAIN(VADDPS))

TEXT ·subFloat32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, PLAIN(VSUBPS))

TEXT ·mulFloat32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, PLAIN(VMULPS))

TEXT ·divFloat32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, PLAIN(VDIVPS))

TEXT ·maxFloat32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, EXTREME(VRANGEPS, VCMPPS, VADDPS, $5))

TEXT ·minFloat32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, EXTREME(VRANGEPS, VCMPPS, VADDPS, $4))

TEXT ·addFloat64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VADDPD))

TEXT ·subFloat64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VSUBPD))

TEXT ·mulFloat64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VMULPD))

TEXT ·divFloat64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VDIVPD))

TEXT ·maxFloat64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, EXTREME(VRANGEPD, VCMPPD, VADDPD, $5))

TEXT ·minFloat64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, EXTREME(VRANGEPD, VCMPPD, VADDPD, $4))

TEXT ·addInt64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VPADDQ))

TEXT ·subInt64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VPSUBQ))

TEXT ·mulInt64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, PLAIN(VPMULLQ))

TEXT ·second32(SB), NOSPLIT, $0-56
	MAP(4, VPBROADCASTD, SECOND)

TEXT ·second64(SB), NOSPLIT, $0-56
	MAP(8, VPBROADCASTQ, SECOND)
