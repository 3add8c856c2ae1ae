// SPDX-License-Identifier: MIT
/* What every trampoline jumps to.  No MPI function takes a floating-point argument. */
#include "runtime/shim/entry.h"

__asm__(".hidden shim_enter");

/* clang-format off */
#if defined(__x86_64__)
#define PUSH(reg) "push %" #reg "; .cfi_adjust_cfa_offset 8\n"
#define POP(reg)  "pop %" #reg "; .cfi_adjust_cfa_offset -8\n"

/* %rax is an argument of MPI_Pcontrol(), which is variadic. */
ASM_FUNCTION("shim_enter",
	PUSH(rax) PUSH(rdi) PUSH(rsi) PUSH(rdx) PUSH(rcx) PUSH(r8) PUSH(r9)
	"mov %r11, %rdi\n"
	"mov 56(%rsp), %rsi\n"
	"call shim_route\n"
	"mov %rax, %r11\n"
	POP(r9) POP(r8) POP(rcx) POP(rdx) POP(rsi) POP(rdi) POP(rax)
	"jmp *%r11");
#elif defined(__aarch64__)
ASM_FUNCTION("shim_enter",
	"stp x29, x30, [sp, -80]!\n"
	".cfi_def_cfa_offset 80; .cfi_offset x29, -80; .cfi_offset x30, -72\n"
	"mov x29, sp\n"
	"stp x0, x1, [sp, 16]\n"
	"stp x2, x3, [sp, 32]\n"
	"stp x4, x5, [sp, 48]\n"
	"stp x6, x7, [sp, 64]\n"
	"mov x0, x16\n"
	"mov x1, x30\n"
	"bl shim_route\n"
	"mov x16, x0\n"
	"ldp x0, x1, [sp, 16]\n"
	"ldp x2, x3, [sp, 32]\n"
	"ldp x4, x5, [sp, 48]\n"
	"ldp x6, x7, [sp, 64]\n"
	"ldp x29, x30, [sp], 80\n"
	".cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30\n"
	"br x16");
#endif
/* clang-format on */
