// SPDX-License-Identifier: MIT
/* The cores that no event list describes.  The facts are from Linux's PMU drivers. */
#include "event/rules.h"

#define AMD_CODE_BITS UINT64_C(0xf000000ff)
#define EVEN_COUNTERS 0x55555555

const struct pmui_core_model pmui_other_core = { .architecture = PMUI_ARCH_OTHER };

/* clang-format off */

/* What the architecture promises, and the offcore events that most models share. */
static const struct pmui_rule intel_rules[] = {
	FIXED_TOO(0x00c0, 0), FIXED_TOO(0x003c, 1), FIXED_ONLY(0x0300, 2),
	NEEDS(0x01b7, OFFCORE), NEEDS(0x02b7, OFFCORE), NEEDS(0x01bb, OFFCORE),
	{ 0 }
};

const struct pmui_core_model pmui_intel_core = {
	.architecture = PMUI_ARCH_INTEL,
	.rules = intel_rules,
};

/* Retired FLOPs can grow by more than 15 a cycle, which takes two counters to add up. */
static const struct pmui_rule zen_rules[] = {
	{ AMD_CODE_BITS, 0x003, 0x003, .counters = EVEN_COUNTERS, .pair = true },
	{ 0 }
};

static const pmui_cache_events zen_caches = {
	CACHE(L1D, READ, ACCESS) = 0x0040, CACHE(L1D, READ, MISS) = 0xc860,
	CACHE(L1D, PREFETCH, ACCESS) = 0xff5a,
	CACHE(L1I, READ, ACCESS) = 0x0080, CACHE(L1I, READ, MISS) = 0x0081,
	CACHE(DTLB, READ, ACCESS) = 0xff45, CACHE(DTLB, READ, MISS) = 0xf045,
	CACHE(ITLB, READ, ACCESS) = 0x0084, CACHE(ITLB, READ, MISS) = 0xff85,
	CACHE(BPU, READ, ACCESS) = 0x00c2, CACHE(BPU, READ, MISS) = 0x00c3,
};

#define ZEN(missing) { \
	.architecture = PMUI_ARCH_AMD, .implemented = 0x3f, .rules = zen_rules, \
	.caches = &zen_caches, .lacks = GENERIC(BUS_CYCLES) | (missing) }

const struct pmui_core_model pmui_zen1 = ZEN(GENERIC(REF_CPU_CYCLES));
const struct pmui_core_model pmui_zen2 =
	ZEN(GENERIC(REF_CPU_CYCLES) | GENERIC(STALLED_CYCLES_BACKEND));
const struct pmui_core_model pmui_zen4 = ZEN(GENERIC(STALLED_CYCLES_BACKEND));

/* The kernel pairs counters on every family from Zen's on. */
const struct pmui_core_model pmui_amd_core = {
	.architecture = PMUI_ARCH_AMD,
	.rules = zen_rules,
};

static const struct pmui_rule pmuv3_rules[] = {
	EVENT(PMUI_PMUV3_CPU_CYCLES, ANY | PMUI_FIXED_COUNTER(0)),
	{ 0 }
};

/* Most have six general counters, but a live one is asked. */
const struct pmui_core_model pmui_pmuv3 = {
	.architecture = PMUI_ARCH_PMUV3,
	.implemented = 0x3f | PMUI_FIXED_COUNTER(0),
	.rules = pmuv3_rules,
};
