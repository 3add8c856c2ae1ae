/* SPDX-License-Identifier: MIT */
/* A loop of known length: the ground truth for instruction counts. */
#ifndef TESTS_SUPPORT_LOOP_H
#define TESTS_SUPPORT_LOOP_H

#include <stdint.h>

/*
 * The instructions in one turn of the loop.  An emulator translates the no-ops
 * to nothing, so a long body takes it past 2^32 in a moment.
 */
#define LOOP_STEP 250

/*
 * Retires exactly @n user instructions, plus a constant that does not depend
 * on @n.  @n must be a multiple of LOOP_STEP, as any multiple of 1000 is; it
 * may be 0.
 */
static inline void loop_instructions(uint64_t n)
{
	/* One turn more than asked, so that 0 needs no branch of its own. */
	uint64_t turns = n / LOOP_STEP + 1;

	/* clang-format off */
	__asm__ volatile("1:	.rept %c[nops]\n"
			 "	nop\n"
			 "	.endr\n"
#if defined(__aarch64__)
			 "	subs %[turns], %[turns], #1\n"
			 "	b.ne 1b\n"
#elif defined(__x86_64__)
			 "	dec %[turns]\n"
			 "	jnz 1b\n"
#else
#error "no loop of known length for this architecture"
#endif
			 : [turns] "+r"(turns)
			 : [nops] "i"(LOOP_STEP - 2)
			 : "cc", "memory");
	/* clang-format on */
}

#endif /* TESTS_SUPPORT_LOOP_H */
