// SPDX-License-Identifier: MIT
#include <elf.h>
#include <errno.h>
#include <glib.h>

#include "decode/machine.h"

struct decoder {
	const struct instruction_set *set;
	size_t handle;
};

int decoder_new(unsigned int machine, struct decoder **decoder)
{
	struct decoder made = { 0 };
	int err;

	if (machine != EM_X86_64 && machine != EM_AARCH64)
		return -ENOTSUP;
	made.set = machine == EM_X86_64 ? &instructions_x86_64 : &instructions_arm64;
	err = made.set->open ? made.set->open(&made.handle) : 0;
	if (!err)
		*decoder = g_memdup2(&made, sizeof(made));
	return err;
}

void decoder_free(struct decoder *decoder)
{
	if (decoder && decoder->set->close)
		decoder->set->close(decoder->handle);
	g_free(decoder);
}

int decode_effects(struct decoder *decoder, const uint8_t *code, size_t size,
		   const struct cpu_state *cpu, struct effects *effects)
{
	*effects = (struct effects){ 0 };
	return decoder->set->decode(decoder->handle, code, MIN(size, DECODE_MAX_LENGTH), cpu,
				    effects);
}

void foresee(struct decoder *decoder, const struct cpu_state *cpu, struct outlook *outlook)
{
	outlook->check = (struct cpu_state){ 0 };
	outlook->n_accesses = 0;
	if (decoder->set->foresee)
		decoder->set->foresee(decoder->handle, cpu, outlook);
}

#if defined(__x86_64__)

int decoder_new_native(struct decoder **decoder)
{
	return decoder_new(EM_X86_64, decoder);
}

void cpu_state_from_ptrace(struct cpu_state *cpu, const struct user_regs_struct *regs)
{
	*cpu = (struct cpu_state){
		.pc = regs->rip,
		.gpr = { regs->rax, regs->rcx, regs->rdx, regs->rbx, regs->rsp, regs->rbp,
			 regs->rsi, regs->rdi, regs->r8, regs->r9, regs->r10, regs->r11, regs->r12,
			 regs->r13, regs->r14, regs->r15 },
		.fs_base = regs->fs_base,
		.gs_base = regs->gs_base,
		.flags = regs->eflags,
	};
}

#elif defined(__aarch64__)

int decoder_new_native(struct decoder **decoder)
{
	return decoder_new(EM_AARCH64, decoder);
}

void cpu_state_from_ptrace(struct cpu_state *cpu, const struct user_regs_struct *regs)
{
	*cpu = (struct cpu_state){ .pc = regs->pc, .gpr[31] = regs->sp };
	memcpy(cpu->gpr, regs->regs, sizeof(regs->regs));
}

#endif
