#include "textflag.h"
#include "macros_amd64.h"

// A tile's sums are Z0 to Z23: six rows of four vectors, under the masks K1 to K4. A row that the tile
// lacks repeats its last one, and is not stored.

#define ZERO(a, b, c, d) VPXORD a, a, a; VPXORD b, b, b; VPXORD c, c, c; VPXORD d, d, d

// ROW sets r to the offset in a of row i, given the last row in DX.
#define ROW(i, r) MOVQ $i, r; AT_MOST(DX, r); IMULQ AX, r

#define STEP(from, a, b, c, d) \
	BROADCAST from, Z28;   \
	FMA       Z24, Z28, a; \
	FMA       Z25, Z28, b; \
	FMA       Z26, Z28, c; \
	FMA       Z27, Z28, d

#define FLUSH_ONE(z, k, at) ADD at, z, k, z; MOVE z, k, at

#define FLUSH(a, b, c, d) \
	FLUSH_ONE(a, K1, (DI));    \
	FLUSH_ONE(b, K2, 64(DI));  \
	FLUSH_ONE(c, K3, 128(DI)); \
	FLUSH_ONE(d, K4, 192(DI)); \
	ADDQ R14, DI;              \
	DECQ DX;                   \
	JL   done

#define ADD_TILE \
	MOVQ width+56(FP), CX;        \
	FIRST(CX, K1, DX);            \
	KSHIFTRQ $LANES, K1, K2;      \
	KSHIFTRQ $LANES, K2, K3;      \
	KSHIFTRQ $LANES, K3, K4;      \
	MOVQ out+0(FP), DI;           \
	MOVQ a+8(FP), SI;             \
	MOVQ b+16(FP), BX;            \
	MOVQ rowStep+24(FP), AX;      \
	MOVQ columnStep+32(FP), R13;  \
	MOVQ stride+40(FP), R14;      \
	MOVQ rows+48(FP), DX;         \
	MOVQ depth+64(FP), CX;        \
	DECQ DX;                      \
	ROW(1, R8); ROW(2, R9); ROW(3, R10); ROW(4, R11); ROW(5, R12); \
	ZERO(Z0, Z1, Z2, Z3);         \
	ZERO(Z4, Z5, Z6, Z7);         \
	ZERO(Z8, Z9, Z10, Z11);       \
	ZERO(Z12, Z13, Z14, Z15);     \
	ZERO(Z16, Z17, Z18, Z19);     \
	ZERO(Z20, Z21, Z22, Z23);     \
step:                             \
	LOAD((BX), K1, Z24);          \
	LOAD(64(BX), K2, Z25);        \
	LOAD(128(BX), K3, Z26);       \
	LOAD(192(BX), K4, Z27);       \
	STEP((SI), Z0, Z1, Z2, Z3);              \
	STEP((SI)(R8*1), Z4, Z5, Z6, Z7);        \
	STEP((SI)(R9*1), Z8, Z9, Z10, Z11);      \
	STEP((SI)(R10*1), Z12, Z13, Z14, Z15);   \
	STEP((SI)(R11*1), Z16, Z17, Z18, Z19);   \
	STEP((SI)(R12*1), Z20, Z21, Z22, Z23);   \
	ADDQ R13, SI;                 \
	ADDQ R14, BX;                 \
	DECQ CX;                      \
	JNZ  step;                    \
	FLUSH(Z0, Z1, Z2, Z3);        \
	FLUSH(Z4, Z5, Z6, Z7);        \
	FLUSH(Z8, Z9, Z10, Z11);      \
	FLUSH(Z12, Z13, Z14, Z15);    \
	FLUSH(Z16, Z17, Z18, Z19);    \
	FLUSH(Z20, Z21, Z22, Z23);    \
done:                             \
	VZEROUPPER;                   \
	RET

#define LANES 16
#define BROADCAST VBROADCASTSS
#define FMA VFMADD231PS
#define ADD VADDPS
#define MOVE VMOVUPS
#define LOAD(from, k, z) VMOVUPS.Z from, k, z

TEXT ·addTile32(SB), NOSPLIT, $0-72
	ADD_TILE

#undef LANES
#undef BROADCAST
#undef FMA
#undef ADD
#undef MOVE
#undef LOAD
#define LANES 8
#define BROADCAST VBROADCASTSD
#define FMA VFMADD231PD
#define ADD VADDPD
#define MOVE VMOVUPD
#define LOAD(from, k, z) VMOVUPD.Z from, k, z

TEXT ·addTile64(SB), NOSPLIT, $0-72
	ADD_TILE
