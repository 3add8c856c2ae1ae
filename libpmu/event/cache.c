// SPDX-License-Identifier: MIT
/* perf's names for cache events: a cache, then an operation, a result or both. */
#include <stdio.h>
#include <string.h>

#include <linux/perf_event.h>

#include "base/error.h"
#include "event/source.h"

#define MAX_SPELLINGS 5
#define NONE	      (-1)

#define C(name)	 PERF_COUNT_HW_CACHE_##name
#define OP(name) (1U << C(OP_##name))
#define ALL_OPS	 (OP(READ) | OP(WRITE) | OP(PREFETCH))

/* The first is the usual one, except that an operation's plural is second. */
typedef const char *const spellings[MAX_SPELLINGS];

struct pmuv3_event {
	const char *name;
	uint64_t number;
};

/* clang-format off */
static spellings cache_names[C(MAX)] = {
	[C(L1D)] = { "L1-dcache", "l1-d", "l1d", "L1-data" },
	[C(L1I)] = { "L1-icache", "l1-i", "l1i", "L1-instruction" },
	[C(LL)] = { "LLC", "L2" },
	[C(DTLB)] = { "dTLB", "d-tlb", "Data-TLB" },
	[C(ITLB)] = { "iTLB", "i-tlb", "Instruction-TLB" },
	[C(BPU)] = { "branch", "branches", "bpu", "btb", "bpc" },
	[C(NODE)] = { "node" },
};

static spellings op_names[C(OP_MAX)] = {
	[C(OP_READ)] = { "load", "loads", "read" },
	[C(OP_WRITE)] = { "store", "stores", "write" },
	[C(OP_PREFETCH)] = { "prefetch", "prefetches", "speculative-read", "speculative-load" },
};

static spellings result_names[C(RESULT_MAX)] = {
	[C(RESULT_ACCESS)] = { "refs", "reference", "ops", "access" },
	[C(RESULT_MISS)] = { "misses", "miss" },
};

static const struct {
	unsigned int ops;
	const char *descriptions[C(RESULT_MAX)];
	struct pmuv3_event pmuv3_reads[C(RESULT_MAX)];
} caches[C(MAX)] = {
	[C(L1D)] = { ALL_OPS, { "Level 1 data cache accesses", "Level 1 data cache misses" },
		     { { "l1d_cache", 0x04 }, { "l1d_cache_refill", 0x03 } } },
	[C(L1I)] = { OP(READ) | OP(PREFETCH),
		     { "Level 1 instruction cache accesses", "Level 1 instruction cache misses" },
		     { { "l1i_cache", 0x14 }, { "l1i_cache_refill", 0x01 } } },
	[C(LL)] = { ALL_OPS, { "Last-level cache accesses", "Last-level cache misses" },
		    { { "ll_cache_rd", 0x36 }, { "ll_cache_miss_rd", 0x37 } } },
	[C(DTLB)] = { ALL_OPS, { "Data TLB accesses", "Data TLB misses" },
		      { { "l1d_tlb", 0x25 }, { "l1d_tlb_refill", 0x05 } } },
	[C(ITLB)] = { OP(READ), { "Instruction TLB accesses", "Instruction TLB misses" },
		      { { "l1i_tlb", 0x26 }, { "l1i_tlb_refill", 0x02 } } },
	[C(BPU)] = { OP(READ), { "Branch predictions", "Wrong branch predictions" },
		     { { "br_pred", 0x12 }, { "br_mis_pred", 0x10 } } },
	[C(NODE)] = { ALL_OPS, { "Accesses to this node's memory", "Accesses to other nodes" },
		      { { NULL, 0 } } },
};
/* clang-format on */

/* Takes the word at *@text, if it is one of @names, and returns which; or NONE. */
static int take_word(const char **text, spellings *names, int nr)
{
	for (int i = 0; i < nr; i++) {
		for (size_t j = 0; j < MAX_SPELLINGS && names[i][j]; j++) {
			size_t len = strlen(names[i][j]);

			if (!strncasecmp(*text, names[i][j], len) && strchr("-:", (*text)[len])) {
				*text += len;
				return i;
			}
		}
	}
	return NONE;
}

/* A cache alone is not taken, because "L1D" and "L2" are also names of libpfm4's. */
static bool parse(const char **text, uint64_t *config)
{
	int cache = take_word(text, cache_names, C(MAX)), op = NONE, result = NONE;

	if (cache == NONE || **text != '-')
		return false;
	while (**text == '-') {
		const char *word = ++*text;

		if (op == NONE)
			op = take_word(text, op_names, C(OP_MAX));
		if (*text == word && result == NONE)
			result = take_word(text, result_names, C(RESULT_MAX));
		if (*text == word)
			return false;
	}
	op = op == NONE ? C(OP_READ) : op;
	result = result == NONE ? C(RESULT_ACCESS) : result;
	*config = cache | op << 8 | result << 16;
	return caches[cache].ops & 1U << op;
}

int pmui_cache_encode(struct pmui_event *event, uint64_t config, struct pmui_topology *topology)
{
	size_t cache = config & 0xff, op = config >> 8 & 0xff, result = config >> 16;
	const struct pmuv3_event *pmuv3;
	int err;

	if (cache >= C(MAX) || op >= C(OP_MAX) || result >= C(RESULT_MAX))
		return PMUI_NOT_MINE;
	pmuv3 = &caches[cache].pmuv3_reads[result];
	event->traits = PMUI_TRAIT_HARDWARE;
	event->info.source = "generic";
	event->info.description = caches[cache].descriptions[result];

	err = pmui_topology_load(topology);
	for (size_t type = 0; !err && type < topology->nr_types; type++) {
		const uint64_t number[PMUI_NR_CONFIGS] = { pmuv3->number };

		/* For the others, the driver may know a number of that CPU's own. */
		if (!topology->types[type].is_pmuv3 || op != C(OP_READ) || !pmuv3->name)
			pmui_generic_encode(event, topology, type, PERF_TYPE_HW_CACHE, config);
		else if (pmui_sysfs_has_name(&topology->types[type], pmuv3->name))
			pmui_raw_encode(event, topology, type, number);
	}
	return err;
}

static int cache_resolve(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	uint64_t config;

	if (!parse(&name, &config))
		return PMUI_NOT_MINE;
	if (*name)
		return pmui_fail(-EINVAL, "unknown modifier '%s' in '%s'; use :u, :k or :uk", name,
				 event->info.name);
	return pmui_cache_encode(event, config, topology);
}

static int walk_op(int cache, int op, const struct pmui_name_visitor *visitor)
{
	char accesses[32], misses[32];

	snprintf(accesses, sizeof(accesses), "%s-%s", cache_names[cache][0], op_names[op][1]);
	snprintf(misses, sizeof(misses), "%s-%s-misses", cache_names[cache][0], op_names[op][0]);
	return visitor->visit(accesses, visitor->data) ?: visitor->visit(misses, visitor->data);
}

static int cache_walk(const struct pmui_topology *topology, const struct pmui_name_visitor *visitor)
{
	int ret = 0;

	for (int cache = 0; cache < C(MAX); cache++)
		for (int op = 0; !ret && op < C(OP_MAX); op++)
			if (caches[cache].ops & 1U << op)
				ret = walk_op(cache, op, visitor);
	return ret;
}

const struct pmui_source pmui_cache_source = {
	.resolve = cache_resolve,
	.walk = cache_walk,
};
