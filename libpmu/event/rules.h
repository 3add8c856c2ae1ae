/* SPDX-License-Identifier: MIT */
/* The notation of cores.c and intel_cores.c.  An event is its unit mask, then its code. */
#ifndef PMUI_EVENT_RULES_H
#define PMUI_EVENT_RULES_H

#include "event/cores.h"

/* However many there are: that can depend on SMT, or on a hypervisor. */
#define ANY PMUI_GENERAL_COUNTERS

/* A fixed counter has no cmask, inv or edge: only levels, enable bits and any-thread. */
#define FIXED_BITS (~UINT64_C(0x7b0000))

/* clang-format off */
#define CODES(first, last, mask) { 0xff, first, last, .counters = (mask) }
#define EVENT(event, mask)	 { 0xffff, event, event, .counters = (mask) }
#define NEEDS(event, reg)	 { 0xffff, event, event, .extra_regs = PMUI_REG_##reg }
#define FIXED_ONLY(event, n)	 { FIXED_BITS, event, event, .counters = PMUI_FIXED_COUNTER(n) }
#define FIXED_TOO(event, n) \
	{ FIXED_BITS, event, event, .counters = PMUI_FIXED_COUNTER(n) | ANY }

#define CACHE(cache, op, result) \
	[PERF_COUNT_HW_CACHE_##cache][PERF_COUNT_HW_CACHE_OP_##op] \
	[PERF_COUNT_HW_CACHE_RESULT_##result]

#define GENERIC(id) (1U << PERF_COUNT_HW_##id)

#define INTEL_CORE(core, cache) \
	.architecture = PMUI_ARCH_INTEL, .rules = core##_rules, .caches = &cache##_caches, \
	.lacks = GENERIC(STALLED_CYCLES_FRONTEND) | GENERIC(STALLED_CYCLES_BACKEND)
/* clang-format on */

#endif
