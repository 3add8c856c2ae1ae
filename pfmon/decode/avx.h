/* SPDX-License-Identifier: MIT */
/* The x86-64 instructions that have a VEX or EVEX prefix. */
#ifndef PFMON_DECODE_AVX_H
#define PFMON_DECODE_AVX_H

#include "decode/machine.h"

/* As decode_effects(), but returns -ENOENT for an instruction that has neither. */
int avx_decode(const uint8_t *code, size_t size, const struct cpu_state *cpu,
	       struct effects *effects);

#endif /* PFMON_DECODE_AVX_H */
