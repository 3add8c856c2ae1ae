/* SPDX-License-Identifier: MIT */
/* What decoding needs to know of an instruction set. */
#ifndef PFMON_DECODE_MACHINE_H
#define PFMON_DECODE_MACHINE_H

#include "decode/foresee.h"

enum direction {
	LOADS = 1,
	STORES = 2,
	MODIFIES = LOADS | STORES,
};

struct instruction_set {
	/* These two are optional. */
	int (*open)(size_t *handle);
	void (*close)(size_t handle);
	/* @effects starts as zeros. */
	int (*decode)(size_t handle, const uint8_t *code, size_t size, const struct cpu_state *cpu,
		      struct effects *effects);
	/* Optional. */
	void (*foresee)(size_t handle, const struct cpu_state *cpu, struct outlook *outlook);
};

extern const struct instruction_set instructions_x86_64, instructions_arm64;

struct cs_insn;

/* As decode(), for an instruction that Capstone has been through already. */
int x86_effects_of(const struct cs_insn *insn, const struct cpu_state *cpu,
		   struct effects *effects);
void foresee_x86_64(size_t handle, const struct cpu_state *cpu, struct outlook *outlook);

static inline void effects_add(struct effects *effects, uint64_t address, uint32_t size,
			       enum direction direction)
{
	if (effects->n_accesses == DECODE_MAX_ACCESSES) {
		effects->is_partial = true;
		return;
	}
	effects->accesses[effects->n_accesses++] =
		(struct operand_access){ address, size, direction & LOADS, direction & STORES };
}

static inline uint32_t bit_field(uint32_t word, unsigned int high, unsigned int low)
{
	return word << (31 - high) >> (31 - high + low);
}

static inline int64_t sign_extend(uint64_t value, unsigned int width)
{
	return (int64_t)(value << (64 - width)) >> (64 - width);
}

#endif /* PFMON_DECODE_MACHINE_H */
