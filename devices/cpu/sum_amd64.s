#include "go_asm.h"
#include "textflag.h"
#include "macros_amd64.h"

// The sums work on up to 32 elements at a time, as four vectors of float64 under the masks K1 to K4.
// They are written once, in terms of SIZE, LOAD and STORE, for both sizes of float.

// QUARTERS sets the masks to the first n elements, and AX to their number.
#define QUARTERS(n) \
	MOVL     $32, AX;     \
	AT_MOST(n, AX);       \
	FIRST(AX, K1, DX);    \
	KSHIFTRD $8, K1, K2;  \
	KSHIFTRD $16, K1, K3; \
	KSHIFTRD $24, K1, K4

#define LOAD_FOUR(p, a, b, c, d) \
	LOAD((p), K1, a);          \
	LOAD((8*SIZE)(p), K2, b);  \
	LOAD((16*SIZE)(p), K3, c); \
	LOAD((24*SIZE)(p), K4, d)

#define SUM_SCALARS \
	MOVQ   out+0(FP), DI;        \
	MOVQ   src+8(FP), SI;        \
	MOVQ   offsets+16(FP), R8;   \
	MOVQ   sequences+24(FP), R9; \
sequence:                        \
	MOVQ   8(R8), CX;            \
	SUBQ   (R8), CX;             \
	VXORPD X0, X0, X0;           \
block:                           \
	QUARTERS(CX);                \
	PREFETCHT0 2048(SI);         \
	LOAD_FOUR(SI, Z1, Z2, Z3, Z4); \
	VADDPD Z2, Z1, Z1;           \
	VADDPD Z4, Z3, Z3;           \
	VADDPD Z3, Z1, Z1;           \
	VADDPD Z1, Z0, Z0;           \
	LEAQ   (SI)(AX*SIZE), SI;    \
	SUBQ   AX, CX;               \
	JNZ    block;                \
	ACROSS(VADDPD);              \
	STORE_ONE;                   \
	ADDQ   $SIZE, DI;            \
	ADDQ   $8, R8;               \
	DECQ   R9;                   \
	JNZ    sequence;             \
	VZEROUPPER;                  \
	RET

// R10 and R11 are the sequence's first row and its end, R12 the columns left, R13 the block's first
// column in src, and R14 a row's size. BX is what to prefetch: without an order it runs straight through
// src, since memory is quickest read in sequence and the blocks cross each sequence in strides.
#define SUM_ROWS \
	MOVQ   out+0(FP), DI;        \
	MOVQ   offsets+16(FP), R8;   \
	MOVQ   order+24(FP), R9;     \
	MOVQ   base+32(FP), R15;     \
	MOVQ   width+48(FP), R14;    \
	IMULQ  $SIZE, R14;           \
	XORL   R11, R11;             \
	MOVQ   src+8(FP), BX;        \
	ADDQ   $8192, BX;            \
sequence:                        \
	MOVQ   R11, R10;             \
	ADDQ   8(R8), R11;           \
	SUBQ   (R8), R11;            \
	MOVQ   width+48(FP), R12;    \
	MOVQ   src+8(FP), R13;       \
block:                           \
	QUARTERS(R12);               \
	VXORPD X0, X0, X0;           \
	VXORPD X1, X1, X1;           \
	VXORPD X2, X2, X2;           \
	VXORPD X3, X3, X3;           \
	MOVQ   R10, CX;              \
	TESTQ  R15, R15;             \
	JZ     check;                \
	LOAD_FOUR(R15, Z0, Z1, Z2, Z3); \
	LEAQ   (R15)(AX*SIZE), R15;  \
	JMP    check;                \
row:                             \
	MOVQ   CX, SI;               \
	LEAQ   (BX)(AX*SIZE), BX;    \
	TESTQ  R9, R9;               \
	JZ     located;              \
	MOVQ   (R9)(CX*8), SI;       \
	MOVQ   (const_lookAhead*8)(R9)(CX*8), BX; \
	IMULQ  R14, BX;              \
	ADDQ   R13, BX;              \
located:                         \
	IMULQ  R14, SI;              \
	ADDQ   R13, SI;              \
	PREFETCHT0 (BX);             \
	PREFETCHT0 (16*SIZE)(BX);    \
	LOAD_FOUR(SI, Z4, Z5, Z6, Z7); \
	VADDPD Z4, Z0, Z0;           \
	VADDPD Z5, Z1, Z1;           \
	VADDPD Z6, Z2, Z2;           \
	VADDPD Z7, Z3, Z3;           \
	INCQ   CX;                   \
check:                           \
	CMPQ   CX, R11;              \
	JL     row;                  \
	STORE(Z0, K1, (DI));         \
	STORE(Z1, K2, (8*SIZE)(DI)); \
	STORE(Z2, K3, (16*SIZE)(DI)); \
	STORE(Z3, K4, (24*SIZE)(DI)); \
	LEAQ   (DI)(AX*SIZE), DI;    \
	ADDQ   $(32*SIZE), R13;      \
	SUBQ   AX, R12;              \
	JNZ    block;                \
	ADDQ   $8, R8;               \
	DECQ   sequences+40(FP);     \
	JNZ    sequence;             \
	VZEROUPPER;                  \
	RET

#define SIZE 4
#define LOAD(from, k, z) VCVTPS2PD.Z from, k, z
#define STORE(z, k, to) VCVTPD2PS z, Y8; VMOVUPS Y8, k, to
#define STORE_ONE VCVTSD2SS X0, X0, X0; VMOVSS X0, (DI)

// func sumScalars32(out, src, offsets unsafe.Pointer, sequences int)
TEXT ·sumScalars32(SB), NOSPLIT, $0-32
	SUM_SCALARS

// func sumRows32(out, src, offsets, order, base unsafe.Pointer, sequences, width int)
TEXT ·sumRows32(SB), NOSPLIT, $0-56
	SUM_ROWS

#undef SIZE
#undef LOAD
#undef STORE
#undef STORE_ONE
#define SIZE 8
#define LOAD(from, k, z) VMOVUPD.Z from, k, z
#define STORE(z, k, to) VMOVUPD z, k, to
#define STORE_ONE VMOVSD X0, (DI)

// func sumScalars64(out, src, offsets unsafe.Pointer, sequences int)
TEXT ·sumScalars64(SB), NOSPLIT, $0-32
	SUM_SCALARS

// func sumRows64(out, src, offsets, order, base unsafe.Pointer, sequences, width int)
TEXT ·sumRows64(SB), NOSPLIT, $0-56
	SUM_ROWS
