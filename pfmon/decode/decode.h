/* SPDX-License-Identifier: MIT */
/* From an instruction, and the registers before it runs, to the memory that it will access. */
#ifndef PFMON_DECODE_DECODE_H
#define PFMON_DECODE_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/user.h>

#define DECODE_MAX_LENGTH   15 /* of an instruction, in bytes */
#define DECODE_MAX_ACCESSES 2

struct cpu_state {
	uint64_t pc;
	/* In the order of their encoding: rax, rcx, rdx, rbx, rsp...; or x0 to x30, then sp. */
	uint64_t gpr[32];
	uint64_t fs_base;
	uint64_t gs_base;
	uint64_t flags; /* x86-64's, for foresee() */
};

/* An operand is one access, however wide.  One that is changed in place is read and written. */
struct operand_access {
	uint64_t address;
	uint32_t size; /* 0 where the instruction does not tell, as with xsave and SVE */
	bool is_read;
	bool is_write;
};

/* What somebody who single-steps must know of an instruction. */
enum step_hazard {
	STEP_SAFE,
	STEP_SYSTEM_CALL,
	STEP_TRAP,	/* raises a signal of its own: int3, ud2, brk */
	STEP_TRAP_FLAG, /* pushf would show the trap flag to the program; popf and iret set it */
	STEP_LOAD_EXCLUSIVE, /* a stop between this and its store makes the store fail */
	STEP_STORE_EXCLUSIVE,
	STEP_TRANSACTION, /* a stop aborts it: xbegin; or restarts it: arm64's cpy and set */
};

struct effects {
	unsigned int length;
	enum step_hazard hazard;
	bool is_repeated; /* by a rep prefix: these are the accesses of one round, or one step */
	bool is_partial;  /* it makes accesses that @cpu_state cannot place, as a gather does */
	unsigned int n_accesses;
	struct operand_access accesses[DECODE_MAX_ACCESSES];
};

struct decoder;

/*
 * @machine is EM_X86_64 or EM_AARCH64.  Returns -ENOTSUP for any other, and for x86-64 if pfmon
 * was built without Capstone.  A decoder serves one thread at a time.
 */
int decoder_new(unsigned int machine, struct decoder **decoder);
int decoder_new_native(struct decoder **decoder);
void decoder_free(struct decoder *decoder);

/* @code holds @size bytes from @cpu->pc on.  Returns -EILSEQ if they are unknown or too few. */
int decode_effects(struct decoder *decoder, const uint8_t *code, size_t size,
		   const struct cpu_state *cpu, struct effects *effects);

/* @regs is what PTRACE_GETREGSET gives for NT_PRSTATUS, of a 64-bit thread. */
void cpu_state_from_ptrace(struct cpu_state *cpu, const struct user_regs_struct *regs);

#endif /* PFMON_DECODE_DECODE_H */
