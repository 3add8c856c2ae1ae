/* SPDX-License-Identifier: MIT */
/*
 * The accesses that a stopped thread will make next, found by running a copy of its registers
 * through a model of the common instructions.  The thread itself is never changed.
 */
#ifndef PFMON_DECODE_FORESEE_H
#define PFMON_DECODE_FORESEE_H

#include "decode/decode.h"

#define FORESEE_MAX_ACCESSES 256
#define FORESEE_MAX_STEPS    4096

struct outlook {
	/* The caller's.  @read returns how many of the bytes it could get. */
	size_t (*read)(void *data, uint64_t address, void *bytes, size_t size);
	void *data;
	unsigned int check_after; /* so many instructions */

	struct cpu_state check; /* the registers at that point, or zeros if it was not reached */
	unsigned int n_accesses;
	struct operand_access accesses[FORESEE_MAX_ACCESSES];
};

/* Goes on until a limit, or something that the model does not know.  There is one for x86-64. */
void foresee(struct decoder *decoder, const struct cpu_state *cpu, struct outlook *outlook);

#endif
