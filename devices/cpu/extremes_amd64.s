#include "textflag.h"
#include "macros_amd64.h"

// EXTREMES finds the greatest float of each sequence, or the least by flipping signs on the way in and out.
// VRANGE passes over a NaN, so K3 notes whether there was one.
#define EXTREMES(SIZE, LOWEST, RANGE, COMPARE, XOR, LAST_STEP, STORE) \
	MOVQ         out+0(FP), DI;        \
	MOVQ         src+8(FP), SI;        \
	MOVQ         offsets+16(FP), R8;   \
	MOVQ         sequences+24(FP), R9; \
	VPBROADCASTQ flip+32(FP), Z8;      \
	MOVQ         $LOWEST, AX;          \
	VPBROADCASTQ AX, Z9;               \
	MOVQ         $-1, R10;             \
sequence:                              \
	MOVQ         8(R8), R11;           \
	SUBQ         (R8), R11;            \
	MOVQ         R11, CX;              \
	VMOVAPS      Z9, Z0;               \
	KXORW        K3, K3, K3;           \
block:                                 \
	MOVL         $(128/SIZE), AX;      \
	AT_MOST(CX, AX);                   \
	FIRST(AX, K1, DX);                 \
	KSHIFTRD     $(64/SIZE), K1, K2;   \
	PREFETCHT0   2048(SI);             \
	VMOVAPS      Z9, Z1;               \
	VMOVAPS      Z9, Z2;               \
	XOR          (SI), Z8, K1, Z1;     \
	XOR          64(SI), Z8, K2, Z2;   \
	COMPARE      $3, Z2, Z1, K4;       \
	KORW         K4, K3, K3;           \
	RANGE        $5, Z2, Z1, Z1;       \
	RANGE        $5, Z1, Z0, Z0;       \
	LEAQ         (SI)(AX*SIZE), SI;    \
	SUBQ         AX, CX;               \
	JNZ          block;                \
	ACROSS(RANGE $5 COMMA);            \
	LAST_STEP;                         \
	VXORPS       X8, X0, X0;           \
	VMOVQ        X0, AX;               \
	KORTESTW     K3, K3;               \
	CMOVQNE      R10, AX;              \
	TESTQ        R11, R11;             \
	CMOVQEQ      R11, AX;              \
	STORE        AX, (DI);             \
	ADDQ         $SIZE, DI;            \
	ADDQ         $8, R8;               \
	DECQ         R9;                   \
	JNZ          sequence;             \
	VZEROUPPER;                        \
	RET

#define COMMA ,
#define PAIR32 VMOVSHDUP X0, X1; VRANGEPS $5, X1, X0, X0

TEXT ·extremes32(SB), NOSPLIT, $0-40
	EXTREMES(4, 0xff800000ff800000, VRANGEPS, VCMPPS, VXORPS, PAIR32, MOVL)

TEXT ·extremes64(SB), NOSPLIT, $0-40
	EXTREMES(8, 0xfff0000000000000, VRANGEPD, VCMPPD, VXORPD, NOP, MOVQ)
