#include "textflag.h"
#include "macros_amd64.h"

// COPY_FEW copies n bytes, at most 64, from SI to DI.
#define COPY_FEW(n) \
	FIRST(n, K1, DX);        \
	VMOVDQU8.Z (SI), K1, Z0; \
	VMOVDQU8   Z0, K1, (DI); \
	ADDQ       n, SI;        \
	ADDQ       n, DI

// STREAM copies CX bytes, at least 64, from SI to DI past the cache, but leaves the last part of a line.
// It prefetches as many bytes from BX.
#define STREAM \
	MOVQ       DI, R15;    \
	NEGQ       R15;        \
	ANDQ       $63, R15;   \
	JZ         aligned;    \
	SUBQ       R15, CX;    \
	COPY_FEW(R15);         \
	JMP        aligned;    \
line:                      \
	PREFETCHT0 (BX);       \
	VMOVDQU64  (SI), Z0;   \
	VMOVNTDQ   Z0, (DI);   \
	ADDQ       $64, BX;    \
	ADDQ       $64, SI;    \
	ADDQ       $64, DI;    \
	SUBQ       $64, CX;    \
aligned:                   \
	CMPQ       CX, $64;    \
	JGE        line

// func streamAVX512(dst, src unsafe.Pointer, size int)
TEXT ·streamAVX512(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ size+16(FP), CX
	LEAQ 2048(SI), BX
	STREAM
	COPY_FEW(CX)
	VZEROUPPER
	RET

// func endStream()
TEXT ·endStream(SB), NOSPLIT, $0-0
	SFENCE
	RET

// LOCATE turns the row number in r into its address.
#define LOCATE(r) \
	MOVQ    R11, DX; \
	CMPQ    r, R13;  \
	CMOVQGE R12, DX; \
	IMULQ   R14, r;  \
	ADDQ    DX, r

// func copyRunsAVX512(out, starts, bounds unsafe.Pointer, runs int, low, high uintptr, split, rowBytes, ahead int, stream bool)
TEXT ·copyRunsAVX512(SB), NOSPLIT, $0-73
	MOVQ out+0(FP), DI
	MOVQ starts+8(FP), R8
	MOVQ bounds+16(FP), R9
	MOVQ runs+24(FP), R10
	DECQ R10                 // the last run
	MOVQ low+32(FP), R11
	MOVQ high+40(FP), R12
	MOVQ split+48(FP), R13
	MOVQ rowBytes+56(FP), R14
	XORL AX, AX

run:
	MOVQ       ahead+64(FP), BX
	ADDQ       AX, BX
	AT_MOST(R10, BX)
	MOVQ       (R8)(BX*8), BX
	LOCATE(BX)
	PREFETCHT0 (BX)
	PREFETCHT0 64(BX)
	MOVQ       (R8)(AX*8), SI
	LOCATE(SI)
	MOVQ       R14, CX
	TESTQ      R9, R9
	JZ         sized
	MOVQ       8(R9)(AX*8), CX
	SUBQ       (R9)(AX*8), CX
	IMULQ      R14, CX

sized:
	CMPQ CX, $128
	JG   long

	// Up to two vectors go without a branch on the length, which would be mispredicted.
short:
	MOVL $64, R15
	AT_MOST(CX, R15)
	SUBQ R15, CX
	COPY_FEW(R15)
	TESTQ   CX, CX
	CMOVQEQ R8, SI // a load that is wholly masked off still fetches its cache line
	COPY_FEW(CX)

next:
	INCQ AX
	CMPQ AX, R10
	JLE  run
	CMPB stream+72(FP), $0
	JE   done
	SFENCE

done:
	VZEROUPPER
	RET

long:
	ADDQ $128, BX
	CMPB stream+72(FP), $0
	JE   cached
	STREAM
	TESTQ CX, CX
	JZ   next
	JMP  short

cached:
	PREFETCHT0 (BX)
	PREFETCHT0 64(BX)
	VMOVDQU64  (SI), Z0
	VMOVDQU64  64(SI), Z1
	VMOVDQU64  Z0, (DI)
	VMOVDQU64  Z1, 64(DI)
	ADDQ       $128, BX
	ADDQ       $128, SI
	ADDQ       $128, DI
	SUBQ       $128, CX
	CMPQ       CX, $128
	JG         cached
	JMP        short

// func padAVX512(out, src, offsets unsafe.Pointer, sequences, rowBytes, slotBytes int, fill uint64, stream bool)
TEXT ·padAVX512(SB), NOSPLIT, $0-57
	MOVQ         out+0(FP), DI
	MOVQ         offsets+16(FP), R8
	MOVQ         sequences+24(FP), R9
	MOVQ         rowBytes+32(FP), R10
	VPBROADCASTQ fill+48(FP), Z1
	MOVBLZX      stream+56(FP), R11
	MOVL         $64, R12

sequence:
	MOVQ  (R8), SI
	MOVQ  8(R8), CX
	SUBQ  SI, CX
	IMULQ R10, CX                // bytes left to copy
	IMULQ R10, SI
	ADDQ  src+8(FP), SI
	MOVQ  slotBytes+40(FP), BX   // bytes left in the slot

vector:
	MOVQ       CX, AX
	AT_MOST(R12, AX)
	FIRST(AX, K1, DX)
	PREFETCHT0 2048(SI)
	VPBLENDMB  (SI), Z1, K1, Z0
	ADDQ       AX, SI
	SUBQ       AX, CX
	CMPQ       BX, R12
	JL         partial
	TESTL      R11, R11
	JNZ        streamed
	VMOVDQU64  Z0, (DI)

stored:
	ADDQ R12, DI
	SUBQ R12, BX
	JNZ  vector

next:
	ADDQ  $8, R8
	DECQ  R9
	JNZ   sequence
	TESTL R11, R11
	JZ    done
	SFENCE

done:
	VZEROUPPER
	RET

streamed:
	VMOVNTDQ Z0, (DI)
	JMP      stored

partial:
	FIRST(BX, K1, DX)
	VMOVDQU8 Z0, K1, (DI)
	ADDQ     BX, DI
	JMP      next
