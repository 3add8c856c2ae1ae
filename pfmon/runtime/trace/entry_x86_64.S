/* SPDX-License-Identifier: MIT */
/* This claims no support for CET: a shadow stack would forbid replacing return addresses. */
#include "runtime/trace/entry.h"

	.section .note.GNU-stack, "", %progbits

#ifdef __x86_64__

/* x87, SSE, AVX and AVX-512, in XSAVE's standard format.  No library touches AMX unasked. */
#define XSAVE_MASK   0xe7
#define XSAVE_HEADER 512
#define XSAVE_SIZE   2752

.macro	symbol name, type
	.globl	\name
	.hidden	\name
	.type	\name, @\type
\name:
.endm

/* @above is how far the caller's stack pointer lies above ours. */
.macro	begin name, above
	.balign	16
	symbol	\name, function
	.cfi_startproc
	.cfi_def_cfa_offset \above
	endbr64
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
.endm

.macro	end name, above
	leave
	.cfi_def_cfa %rsp, \above
	.cfi_restore %rbp
	ret
	.cfi_endproc
	.size	\name, . - \name
.endm

/* In DWARF's order, with %r10 and %r11 in the places of two that every callee saves. */
.macro	each_general op
	\op	%rax, 0
	\op	%rdx, 1
	\op	%rcx, 2
	\op	%r10, 3
	\op	%rsi, 4
	\op	%rdi, 5
	\op	%r11, 6
	\op	%r8, 8
	\op	%r9, 9
.endm

.macro	save register, index
	mov	\register, 8 * \index(%rsp)
.endm

.macro	restore register, index
	mov	8 * \index(%rsp), \register
.endm

/* Leaves a struct fetch_registers in %rdi.  A local function's stack may be unaligned. */
.macro	save_registers above, vectors:vararg
	sub	$SAVED_SIZE + 8 * 16, %rsp
	and	$-16, %rsp
	each_general save
	.irp	n, \vectors
	movaps	%xmm\n, SAVED_SIZE + 16 * \n(%rsp)
	.endr
	lea	SAVED_SIZE(%rsp), %rax
	mov	%rax, SAVED_VECTORS(%rsp)
	movq	$16, SAVED_VECTOR_STRIDE(%rsp)
	lea	8 + \above(%rbp), %rax
	mov	%rax, SAVED_STACK(%rsp)
	mov	%rsp, %rdi
.endm

	.text

/* The function's stub has no unwind information, so this passes for the function itself. */
	begin	trace_entry, 16
	save_registers 16, 0, 1, 2, 3, 4, 5, 6, 7
	mov	8(%rbp), %rsi
	lea	16(%rbp), %rdx
	call	hooks_enter
	each_general restore
	end	trace_entry, 16

	begin	trace_return, 8
	save_registers 8, 0, 1
	call	hooks_return
	each_general restore
	end	trace_return, 8

	begin	trace_call_keeping_vectors, 8
	sub	$XSAVE_SIZE, %rsp
	and	$-64, %rsp
	mov	%rdi, %rcx
	mov	%rsi, %rdi
	cmpb	$0, trace_has_wide_vectors(%rip)
	je	1f
	xor	%edx, %edx
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	mov	%rdx, XSAVE_HEADER + 8 * \n(%rsp)
	.endr
	mov	$XSAVE_MASK, %eax
	xsave64	(%rsp)
	call	*%rcx
	mov	%eax, %ecx
	xor	%edx, %edx
	mov	$XSAVE_MASK, %eax
	xrstor64 (%rsp)
	mov	%ecx, %eax
	jmp	2f
1:	fxsave64 (%rsp)
	call	*%rcx
	fxrstor64 (%rsp)
2:	end	trace_call_keeping_vectors, 8

/* See loader.c. */
.macro	stand_in name, index
	.globl	\name
	.type	\name, @function
\name:	.cfi_startproc
	endbr64
	.irp	register, rdi, rsi, rdx
	push	%\register
	.cfi_adjust_cfa_offset 8
	.endr
	mov	$\index, %edi
	lea	24(%rsp), %rsi
	lea	32(%rsp), %rdx
	call	loader_prepare
	.irp	register, rdx, rsi, rdi
	pop	%\register
	.cfi_adjust_cfa_offset -8
	.endr
	jmp	*%rax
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
	nop				/* as long as a lead-in */
	call	trace_entry
	ret

/*
 * returns.c fills this.  To an unwinder, a stub is a frame that takes no stack and has its
 * return address in the pool's second half.  libgcc tells frames apart by their CFA, so that
 * is one more than the stack pointer.
 */
	.section .bss.trace_return_pool, "aw", @nobits
	.balign	4096
	symbol	trace_return_pool, object
	.cfi_startproc simple
	.cfi_def_cfa %rsp, 1
	.cfi_escape DW_CFA_val_expression, 7, 2, DW_OP_lit1, DW_OP_minus
	.cfi_escape DW_CFA_expression, 16, 10, DW_OP_breg0 + 16, 0
	.cfi_escape DW_OP_const1s, 256 - RETURN_STUB_SIZE, DW_OP_and
	.cfi_escape DW_OP_plus_uconst, ULEB_RETURN_POOL_SIZE
	.skip	RETURN_POOL_SIZE
	.cfi_endproc
	.skip	RETURN_POOL_SIZE
	.size	trace_return_pool, . - trace_return_pool

#endif
