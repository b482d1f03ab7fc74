// FIRST sets the mask k to its first n bits, for n from 0 to 255.
#define FIRST(n, k, scratch) \
	MOVQ  $-1, scratch;         \
	BZHIQ n, scratch, scratch;  \
	KMOVQ scratch, k

// AT_MOST lowers r to limit, which is a register or memory.
#define AT_MOST(limit, r) \
	CMPQ    r, limit; \
	CMOVQGT limit, r

// ACROSS folds the eight lanes of Z0 into the first of X0.
#define ACROSS(OP) \
	VEXTRACTF64X4 $1, Z0, Y1; \
	OP            Y1, Y0, Y0; \
	VEXTRACTF128  $1, Y0, X1; \
	OP            X1, X0, X0; \
	VUNPCKHPD     X0, X0, X1; \
	OP            X1, X0, X0
