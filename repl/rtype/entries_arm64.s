#include "textflag.h"
#include "entries.h"

// An entry is 8 bytes: ADR 0(PC), R26; a jump. Only R16 and R26 change, and neither carries an argument.
#define ENTRY WORD $0x1000001a; JMP dispatch<>(SB)

TEXT entries<>(SB), NOSPLIT|NOFRAME, $0-0
	ENTRIES

TEXT dispatch<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD $entries<>(SB), R16
	SUB  R16, R26
	MOVD $·entrySlots(SB), R16
	MOVD (R16)(R26), R26
	MOVD (R26), R26
	MOVD (R26), R16
	JMP  (R16)

// func entryPoint(i int) unsafe.Pointer
TEXT ·entryPoint(SB), NOSPLIT, $0-16
	MOVD i+0(FP), R0
	MOVD $entries<>(SB), R1
	ADD  R0<<3, R1, R0
	MOVD R0, ret+8(FP)
	RET
