#include "textflag.h"
#include "macros_amd64.h"

// func extentAVX512(values, minus unsafe.Pointer, n int) (least, greatest int)
TEXT ·extentAVX512(SB), NOSPLIT, $0-40
	MOVQ         values+0(FP), SI
	MOVQ         minus+8(FP), BX
	MOVQ         n+16(FP), CX
	MOVQ         $0x7fffffffffffffff, AX
	VPBROADCASTQ AX, Z0
	NOTQ         AX
	VPBROADCASTQ AX, Z2
	XORL         R8, R8

vector:
	MOVL        $8, AX
	AT_MOST(CX, AX)
	FIRST(AX, K1, DX)
	VMOVDQU64.Z (SI)(R8*1), K1, Z3
	TESTQ       BX, BX
	JZ          compare
	VPSUBQ      (BX)(R8*1), Z3, K1, Z3

compare:
	VPMINSQ   Z3, Z0, K1, Z0
	VPMAXSQ   Z3, Z2, K1, Z2
	ADDQ      $64, R8
	SUBQ      $8, CX
	JG        vector
	ACROSS(VPMINSQ)
	VMOVQ     X0, least+24(FP)
	VMOVDQA64 Z2, Z0
	ACROSS(VPMAXSQ)
	VMOVQ     X0, greatest+32(FP)
	VZEROUPPER
	RET
