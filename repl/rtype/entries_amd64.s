#include "textflag.h"
#include "entries.h"

// An entry is 16 bytes: LEAQ 0(IP), DX; a jump; padding. Only DX and R12 change, and neither carries an argument.
#define ENTRY LONG $0x00158d48; WORD $0; BYTE $0; JMP dispatch<>(SB); LONG $0xcccccccc

TEXT entries<>(SB), NOSPLIT|NOFRAME, $0-0
	ENTRIES

TEXT dispatch<>(SB), NOSPLIT|NOFRAME, $0-0
	LEAQ entries<>(SB), R12
	SUBQ R12, DX
	SHRQ $4, DX
	LEAQ ·entrySlots(SB), R12
	MOVQ (R12)(DX*8), DX
	MOVQ (DX), DX
	MOVQ (DX), R12
	JMP  R12

// func entryPoint(i int) unsafe.Pointer
TEXT ·entryPoint(SB), NOSPLIT, $0-16
	MOVQ i+0(FP), AX
	SHLQ $4, AX
	LEAQ entries<>(SB), BX
	ADDQ BX, AX
	MOVQ AX, ret+8(FP)
	RET
