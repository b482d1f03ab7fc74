#include "go_asm.h"
#include "textflag.h"
#include "macros_amd64.h"

// Every function works on eight float64 in Z0, so float32 results are as well rounded as package math's.

#define TERM(i) VFMADD213PD.BCST (exponentials_series+8*i)(R8), Z0, Z2

// The series for (eʳ-1-r)/r². Float32 needs fewer terms.
#define LOW_TERMS TERM(6); TERM(7); TERM(8); TERM(9); TERM(10); TERM(11)
#define SERIES32 VBROADCASTSD (exponentials_series+8*4)(R8), Z2; TERM(5); LOW_TERMS
#define SERIES64 VBROADCASTSD exponentials_series(R8), Z2; TERM(1); TERM(2); TERM(3); TERM(4); TERM(5); LOW_TERMS

// REDUCE writes x as n·ln 2 + r, and leaves n in Z1 and eʳ-1 in Z0.
#define REDUCE(SERIES) \
	VMULPD.BCST       exponentials_log2e(R8), Z0, Z1;   \
	VRNDSCALEPD       $0, Z1, Z1;                       \
	VFNMADD231PD.BCST exponentials_ln2High(R8), Z1, Z0; \
	VFNMADD231PD.BCST exponentials_ln2Low(R8), Z1, Z0;  \
	SERIES;                                             \
	VMULPD            Z0, Z0, Z3;                       \
	VFMADD231PD       Z3, Z2, Z0

// VMINPD and VMAXPD return their first operand here when it is NaN.
#define EXP(SERIES) \
	VMAXPD    Z0, Z10, Z0; \
	VMINPD    Z0, Z11, Z0; \
	REDUCE(SERIES);        \
	VADDPD    Z8, Z0, Z0;  \
	VSCALEFPD Z1, Z0, Z0

#define SIGMOID(SERIES) \
	VXORPD Z13, Z0, Z0; \
	EXP(SERIES);        \
	VADDPD Z8, Z0, Z0;  \
	VDIVPD Z0, Z8, Z0

// With m = e²ˣ-1, tanh x = m/(m+2), which loses no digits near 0.
#define TANH(SERIES) \
	VANDPD      Z13, Z0, Z5; \
	VXORPD      Z5, Z0, Z0;  \
	VMINPD      Z0, Z12, Z0; \
	VADDPD      Z0, Z0, Z0;  \
	REDUCE(SERIES);          \
	VSCALEFPD   Z1, Z8, Z1;  \
	VSUBPD      Z8, Z1, Z2;  \
	VFMADD213PD Z2, Z1, Z0;  \
	VADDPD      Z9, Z0, Z1;  \
	VDIVPD      Z1, Z0, Z0;  \
	VORPD       Z5, Z0, Z0

#define SQRT VSQRTPD Z0, Z0

#define EACH(SIZE, LOAD, FUNCTION, STORE) \
	MOVQ         dst+0(FP), DI;                   \
	MOVQ         src+8(FP), SI;                   \
	MOVQ         n+16(FP), CX;                    \
	MOVQ         constants+24(FP), R8;            \
	VBROADCASTSD exponentials_one(R8), Z8;        \
	VBROADCASTSD exponentials_two(R8), Z9;        \
	VBROADCASTSD exponentials_least(R8), Z10;     \
	VBROADCASTSD exponentials_greatest(R8), Z11;  \
	VBROADCASTSD exponentials_saturated(R8), Z12; \
	MOVQ         $0x8000000000000000, AX;         \
	VPBROADCASTQ AX, Z13;                         \
vector:                                           \
	MOVL         $8, AX;                          \
	AT_MOST(CX, AX);                              \
	FIRST(AX, K1, DX);                            \
	LOAD;                                         \
	FUNCTION;                                     \
	STORE;                                        \
	ADDQ         $(8*SIZE), SI;                   \
	ADDQ         $(8*SIZE), DI;                   \
	SUBQ         $8, CX;                          \
	JG           vector;                          \
	VZEROUPPER;                                   \
	RET

#define LOAD32 VCVTPS2PD.Z (SI), K1, Z0
#define STORE32 VCVTPD2PS Z0, Y0; VMOVUPS Y0, K1, (DI)
#define LOAD64 VMOVUPD.Z (SI), K1, Z0
#define STORE64 VMOVUPD Z0, K1, (DI)

TEXT ·exp32(SB), NOSPLIT, $0-32
	EACH(4, LOAD32, EXP(SERIES32), STORE32)

TEXT ·sqrt32(SB), NOSPLIT, $0-32
	EACH(4, LOAD32, SQRT, STORE32)

TEXT ·tanh32(SB), NOSPLIT, $0-32
	EACH(4, LOAD32, TANH(SERIES32), STORE32)

TEXT ·sigmoid32(SB), NOSPLIT, $0-32
	EACH(4, LOAD32, SIGMOID(SERIES32), STORE32)

TEXT ·exp64(SB), NOSPLIT, $0-32
	EACH(8, LOAD64, EXP(SERIES64), STORE64)

TEXT ·sqrt64(SB), NOSPLIT, $0-32
	EACH(8, LOAD64, SQRT, STORE64)

TEXT ·tanh64(SB), NOSPLIT, $0-32
	EACH(8, LOAD64, TANH(SERIES64), STORE64)

TEXT ·sigmoid64(SB), NOSPLIT, $0-32
	EACH(8, LOAD64, SIGMOID(SERIES64), STORE64)
