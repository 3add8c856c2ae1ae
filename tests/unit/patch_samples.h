/* SPDX-License-Identifier: MIT */
/*
 * Functions that are awkward to patch, each a long f(long), in the host's instructions.
 * SAMPLE(name, what should be done to it, the reason given, code).  In the code, 0 labels the
 * start, and 9 the end, if anything follows that is not its own.
 */
#ifndef TESTS_UNIT_PATCH_SAMPLES_H
#define TESTS_UNIT_PATCH_SAMPLES_H

/* clang-format off */
#if defined(__x86_64__)

#define HOST_MACHINE EM_X86_64

#define SAMPLES(SAMPLE)										\
	SAMPLE(plain, JUMPS, "", "push %rbx; lea 3(%rdi), %rbx; mov %rbx, %rax; pop %rbx; ret")	\
	SAMPLE(landing_pad, JUMPS, "", "endbr64; lea 1(%rdi,%rdi), %rax; ret")			\
	SAMPLE(load, JUMPS, "", "mov number(%rip), %rax; add %rdi, %rax; ret")			\
	SAMPLE(address, JUMPS, "", "lea number(%rip), %rax; mov (%rax), %rax; ret")		\
	SAMPLE(immediate_after_distance, JUMPS, "", "imul $1000, number(%rip), %rax; ret")	\
	SAMPLE(prefixed_load, JUMPS, "", "movdqu number(%rip), %xmm0; movq %xmm0, %rax; ret")	\
	SAMPLE(three_byte_opcode, JUMPS, "",							\
	       "pinsrq $0, number(%rip), %xmm0; movq %xmm0, %rax; ret")				\
	SAMPLE(short_branch, JUMPS, "",								\
	       "test %edi, %edi; jz 1f; mov $1, %eax; ret; 1: mov $2, %eax; ret")		\
	SAMPLE(long_branch, JUMPS, "",								\
	       "test %edi, %edi; {disp32} jnz 1f; mov $1, %eax; ret; 1: mov $2, %eax; ret")	\
	SAMPLE(branch_on_rcx, JUMPS, "",							\
	       "mov %edi, %ecx; jrcxz 1f; mov $1, %eax; ret; 1: mov $2, %eax; ret")		\
	SAMPLE(branch_within, JUMPS, "", "jmp 1f; ret; 1: mov %edi, %eax; ret")			\
	SAMPLE(tail_call, JUMPS, "", "{disp32} jmp whence_not")					\
	SAMPLE(computed_jump, JUMPS, "", "jmp *pointer(%rip)")					\
	SAMPLE(direct_call, JUMPS, "",								\
	       "call whence; 1: lea 1b(%rip), %rcx; sub %rcx, %rax; ret")			\
	SAMPLE(call_through_memory, JUMPS, "",							\
	       "call *whence_pointer(%rip); 1: lea 1b(%rip), %rcx; sub %rcx, %rax; ret")	\
	SAMPLE(call_through_stack, JUMPS, "",							\
	       "push %rsi; push %rdi; call *8(%rsp); pop %rcx; pop %rcx; ret")			\
	SAMPLE(early_call, TRAPS, "a call returns", "push %rbx; call *%rsi; pop %rbx; ret")	\
	SAMPLE(short_but_padded, JUMPS, "", "mov %edi, %eax; ret; 9: nopl (%rax)")		\
	SAMPLE(short_and_crowded, TRAPS, "too short", "mov %edi, %eax; ret; 9: xor %eax, %eax")	\
	SAMPLE(runs_on, TRAPS, "too short", "mov %edi, %eax; 9: nopl (%rax); ret")		\
	SAMPLE(loop_at_entry, JUMPS, "", "sub $1, %rdi; jg 0b; mov %rdi, %rax; ret")		\
	SAMPLE(loop_after_landing_pad, JUMPS, "",						\
	       "endbr64; 1: sub $1, %rdi; jg 1b; mov %rdi, %rax; ret")				\
	SAMPLE(loop_in_patch, JUMPS, "",							\
	       "xor %eax, %eax; 1: add %rdi, %rax; dec %rdi; jg 1b; ret")			\
	SAMPLE(loops_that_overlap, JUMPS, "",							\
	       "sub $2, %rdi; 1: dec %rdi; test $1, %dil; jz 0b; cmp $0, %rdi; jg 1b;"		\
	       "mov %rdi, %rax; ret")								\
	SAMPLE(loop_with_call, TRAPS, "loops back",						\
	       "push %rbx; 1: call whence_not; dec %rdi; jg 1b; pop %rbx; ret")			\
	SAMPLE(entry_loop_with_call, REFUSED, "loops back",					\
	       "nopl 0(%rax,%rax); call whence_not; dec %rdi; jg 0b; ret")			\
	SAMPLE(tail_recursion, RECURSES, "",							\
	       "push %rbx; call whence_not; dec %rdi; jl 1f; pop %rbx; jmp 0b; 1: pop %rbx; ret")	\
	SAMPLE(only_looks_like_a_loop, JUMPS, "",						\
	       "push %rbx; call whence_not; mov $0xf8eb, %eax; pop %rbx; ret")			\
	SAMPLE(entered_from_afar, TRAPS, "other code jumps",					\
	       "xor %eax, %eax; 1: add %rdi, %rax; ret; 9: .skip 200, 0x90; jmp 1b")		\
	SAMPLE(entered_by_neighbour, TRAPS, "other code jumps",					\
	       "xor %eax, %eax; 1: add %rdi, %rax; ret; 9: jmp 1b")				\
	SAMPLE(entered_by_table, TRAPS, "other code jumps",					\
	       "xor %eax, %eax; case: add %rdi, %rax; ret; lea table(%rip), %rcx; jmp *%rcx")	\
	SAMPLE(entered_by_label, TRAPS, "other code jumps",					\
	       "xor %eax, %eax; label: add %rdi, %rax; ret")					\
	SAMPLE(unknown_instruction, REFUSED, "does not know", ".byte 0x06; .skip 8, 0x90; ret")

#define SAMPLES_HELPERS					\
	"whence: mov (%rsp), %rax; ret;"		\
	"whence_not: lea 7(%rdi), %rax; ret;"		\
	"enter: jmp *%rdx;"

#define SAMPLES_DATA							\
	"number: .quad 0x123456789a, 0;"				\
	"table: .long case - table, 0;"					\
	".quad label - samples_code + " G_STRINGIFY(LINKED_AT) ";"

#elif defined(__aarch64__)

#define HOST_MACHINE EM_AARCH64

#define SAMPLES(SAMPLE)										\
	SAMPLE(plain, JUMPS, "", "add x0, x0, 3; ret")						\
	SAMPLE(only_returns, JUMPS, "", "ret")							\
	SAMPLE(landing_pad, JUMPS, "", "hint 34; add x0, x0, 3; ret")				\
	SAMPLE(signed_return, JUMPS, "",							\
	       "hint 25; stp x29, x30, [sp, -16]!; bl whence_not; ldp x29, x30, [sp], 16;"	\
	       "hint 29; ret")									\
	SAMPLE(signed_with_b, JUMPS, "", "hint 27; add x0, x0, 3; hint 31; ret")		\
	SAMPLE(signed_after_landing, JUMPS, "", "hint 34; hint 25; add x0, x0, 3; hint 29; ret")	\
	SAMPLE(page, JUMPS, "", "adrp x1, number; ldr x0, [x1, :lo12:number]; ret")		\
	SAMPLE(address, JUMPS, "", "adr x1, number + 1; ldrb w0, [x1]; ret")			\
	SAMPLE(literal_w, JUMPS, "", "ldr w0, number; ret")					\
	SAMPLE(literal_x, JUMPS, "", "ldr x0, number; ret")					\
	SAMPLE(literal_signed, JUMPS, "", "ldrsw x0, number; ret")				\
	SAMPLE(literal_s, JUMPS, "", "ldr s0, number; fmov x0, d0; ret")			\
	SAMPLE(literal_d, JUMPS, "", "ldr d0, number; fmov x0, d0; ret")			\
	SAMPLE(literal_q, JUMPS, "", "ldr q31, number; mov x0, v31.d[1]; ret")			\
	SAMPLE(prefetch, JUMPS, "", "prfm pldl1keep, number; ret")				\
	SAMPLE(on_zero, JUMPS, "", "cbz x0, 1f; mov x0, 1; ret; 1: mov x0, 2; ret")		\
	SAMPLE(on_nonzero, JUMPS, "", "cbnz w0, 1f; mov x0, 1; ret; 1: mov x0, 2; ret")		\
	SAMPLE(on_bit, JUMPS, "", "tbz x0, 1, 1f; mov x0, 1; ret; 1: mov x0, 2; ret")		\
	SAMPLE(on_high_bit, JUMPS, "", "tbnz x0, 33, 1f; mov x0, 1; ret; 1: mov x0, 2; ret")	\
	SAMPLE(always, JUMPS, "", "b.al 1f; mov x0, 1; ret; 1: mov x0, 2; ret")			\
	SAMPLE(tail_call, JUMPS, "", "b whence_not")						\
	SAMPLE(computed_jump, JUMPS, "", "br x1")						\
	SAMPLE(direct_call, JUMPS, "", "bl 2f; 1: brk 1; 2: adr x0, 1b; sub x0, x0, x30; ret x2")	\
	SAMPLE(computed_call, JUMPS, "", "blr x1; ret x2")					\
	SAMPLE(call_of_own_return, REFUSED, "cannot be moved", "blr x30; ret")			\
	SAMPLE(loop_at_entry, JUMPS, "", "subs x0, x0, 1; b.gt 0b; ret")			\
	SAMPLE(loop_after_landing_pad, JUMPS, "",						\
	       "hint 34; 1: cbz x0, 2f; sub x0, x0, 1; b 1b; 2: ret")				\
	SAMPLE(entry_loop_with_call, REFUSED, "loops back",					\
	       "nop; bl whence_not; subs x0, x0, 9; b.gt 0b; ret")				\
	SAMPLE(tail_recursion, RECURSES, "",							\
	       "stp x29, x30, [sp, -16]!; bl whence_not; subs x0, x0, 8; b.lt 1f;"		\
	       "ldp x29, x30, [sp], 16; b 0b; 1: ldp x29, x30, [sp], 16; ret")

/* Samples are entered so that one which loses x30 can return by x2. */
#define SAMPLES_HELPERS					\
	"whence:;"					\
	"whence_not: add x0, x0, 7; ret;"		\
	"enter: mov x16, x2; mov x2, x30; br x16;"

#define SAMPLES_DATA "number: .quad 0x1234f6789abc, 0x55;"

#endif
/* clang-format on */

#endif /* TESTS_UNIT_PATCH_SAMPLES_H */
