//go:build !purego

#include "textflag.h"

// func prefetch(lines *[lookahead]*uint64, count int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ lines+0(FP), SI
	MOVQ count+8(FP), CX

next:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        next
	RET
