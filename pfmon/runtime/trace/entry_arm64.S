/* SPDX-License-Identifier: MIT */
/*
 * A function is hooked before it signs its return address, so it signs and checks the
 * stub's.  Stubs are only reached and left by ret, which needs no landing pad.
 */
#include "runtime/trace/entry.h"

	.section .note.GNU-stack, "", %progbits

#ifdef __aarch64__

#define ARGUMENTS  SAVED_SIZE		/* q0 to q7 */
#define OTHERS	   (ARGUMENTS + 8 * 16) /* x10 to x18 */
#define LINK	   (OTHERS + 10 * 8)	/* x29 and x30 */
#define FRAME_SIZE (LINK + 16)

#define LOW  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

	.arch_extension sve

.macro	symbol name, type
	.globl	\name
	.hidden	\name
	.type	\name, %\type
\name:
.endm

.macro	begin name
	.balign	16
	symbol	\name, function
	.cfi_startproc
	hint	#34			/* bti c */
.endm

.macro	end name
	ret
	.cfi_endproc
	.size	\name, . - \name
.endm

.macro	each_general op
	\op	x0, x1, [sp]
	\op	x2, x3, [sp, #16]
	\op	x4, x5, [sp, #32]
	\op	x6, x7, [sp, #48]
	\op	x8, x9, [sp, #64]
	\op	x10, x11, [sp, #OTHERS]
	\op	x12, x13, [sp, #OTHERS + 16]
	\op	x14, x15, [sp, #OTHERS + 32]
	\op	x16, x17, [sp, #OTHERS + 48]
	\op	x18, xzr, [sp, #OTHERS + 64]
	\op	x29, x30, [sp, #LINK]
.endm

/* Leaves a struct fetch_registers in x0.  The caller's stack pointer is @above ours. */
.macro	save_registers above
	sub	sp, sp, #FRAME_SIZE
	.cfi_adjust_cfa_offset FRAME_SIZE
	each_general stp
	stp	q0, q1, [sp, #ARGUMENTS]
	stp	q2, q3, [sp, #ARGUMENTS + 32]
	stp	q4, q5, [sp, #ARGUMENTS + 64]
	stp	q6, q7, [sp, #ARGUMENTS + 96]
	add	x0, sp, #ARGUMENTS
	mov	x1, #16
	stp	x0, x1, [sp, #SAVED_VECTORS]
	add	x0, sp, #FRAME_SIZE + \above
	str	x0, [sp, #SAVED_STACK]
	mov	x0, sp
	.cfi_rel_offset x29, LINK
.endm

.macro	restore_registers
	each_general ldp
	add	sp, sp, #FRAME_SIZE
	.cfi_adjust_cfa_offset -FRAME_SIZE
	.cfi_restore x29
.endm

.macro	each_vector op
	.irp	n, LOW, HIGH
	\op	q\n, [sp, #16 * \n]
	.endr
.endm

.macro	each_scalable op
	.irp	n, LOW
	\op	p\n, [sp, #\n, mul vl]
	.endr
	.irp	n, LOW, HIGH
	\op	z\n, [sp, #2 + \n, mul vl]
	.endr
.endm

	.text

/* The function's stub has no unwind information, so this passes for the function itself. */
	begin	trace_entry
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -8
	save_registers 16
	mov	x1, x30
	add	x2, sp, #FRAME_SIZE + 8
	bl	hooks_enter
	restore_registers
	end	trace_entry

	begin	trace_return
	save_registers 0
	.cfi_rel_offset x30, LINK + 8
	bl	hooks_return
	restore_registers
	.cfi_restore x30
	end	trace_return

	begin	trace_call_keeping_vectors
	stp	x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov	x29, sp
	.cfi_def_cfa_register x29
	mrs	x2, fpsr
	str	x2, [x29, #16]
	mov	x2, x0
	mov	x0, x1
	adrp	x1, trace_has_wide_vectors
	ldrb	w1, [x1, :lo12:trace_has_wide_vectors]
	cbz	w1, 1f
	addvl	sp, sp, #-32
	addvl	sp, sp, #-2
	each_scalable str
	blr	x2
	each_scalable ldr
	b	2f
1:	sub	sp, sp, #32 * 16
	each_vector str
	blr	x2
	each_vector ldr
2:	ldr	x2, [x29, #16]
	msr	fpsr, x2
	mov	sp, x29
	ldp	x29, x30, [sp], #32
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
	end	trace_call_keeping_vectors

/* See loader.c. */
.macro	stand_in name, index
	.globl	\name
	.type	\name, %function
\name:	.cfi_startproc
	hint	#34			/* bti c */
	stp	x0, x1, [sp, #-32]!
	.cfi_def_cfa_offset 32
	stp	x2, x30, [sp, #16]
	.cfi_rel_offset x30, 24
	mov	w0, #\index
	add	x1, sp, #24
	add	x2, sp, #32
	bl	loader_prepare
	mov	x16, x0
	ldp	x2, x30, [sp, #16]
	ldp	x0, x1, [sp], #32
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	br	x16
	.cfi_endproc
	.size	\name, . - \name
.endm

	stand_in dlopen, LOADER_DLOPEN
	stand_in dlmopen, LOADER_DLMOPEN
	stand_in dlsym, LOADER_DLSYM

	.balign	16
	symbol	trace_dummy_function, object
	.skip	16
	symbol	trace_dummy, function
	stp	x16, x30, [sp, #-16]!
	nop				/* as long as a lead-in */
	bl	trace_entry
	ldp	x16, x30, [sp], #16
	ret

/*
 * returns.c fills this.  To an unwinder, a stub is a frame that takes no stack and has its
 * return address in the pool's second half.  libgcc tells frames apart by their CFA, so that
 * is one more than the stack pointer.  The mask also takes the signature off x30.
 */
	.section .bss.trace_return_pool, "aw", %nobits
	.balign	RETURN_CHUNK_SIZE
	symbol	trace_return_pool, object
	.cfi_startproc simple
	.cfi_def_cfa sp, 1
	.cfi_escape DW_CFA_val_expression, 31, 2, DW_OP_lit1, DW_OP_minus
	.cfi_escape DW_CFA_expression, 30, 17, DW_OP_breg0 + 30, 0
	.cfi_escape DW_OP_const8u, 256 - RETURN_STUB_SIZE, 255, 255, 255, 255, 255, 0, 0, DW_OP_and
	.cfi_escape DW_OP_plus_uconst, ULEB_RETURN_POOL_SIZE
	.skip	RETURN_POOL_SIZE
	.cfi_endproc
	.skip	RETURN_POOL_SIZE
	.size	trace_return_pool, . - trace_return_pool

#endif
