// SPDX-License-Identifier: MIT
/* From an encoding to what it needs of its core's PMU, whichever name it came by. */
#include "base/array.h"
#include "base/error.h"
#include "event/cores.h"
#include "event/model.h"
#include "event/source.h"

#define INTEL_CODE	 0x00ff
#define INTEL_EVENT	 0xffff
#define INTEL_FILTERS	 0xff840000 /* cmask, inv and edge */
#define INTEL_CHECKPOINT (UINT64_C(1) << 33)
#define INTEL_MAX_FIXED	 16
#define INTEL_TOPDOWN	 0x8000
#define INTEL_BUS_CYCLES 0x013c

#define CHECKPOINT_COUNTER (1 << 2)

/* No request that a user can make of an offcore register has this bit. */
#define GENERIC_REQUEST (UINT64_C(1) << 62)

/* The kernel picks the number of a generic event, and these are its choices. */
static const uint16_t intel_generic_events[PERF_COUNT_HW_MAX] = {
	[PERF_COUNT_HW_CPU_CYCLES] = 0x003c,
	[PERF_COUNT_HW_INSTRUCTIONS] = 0x00c0,
	[PERF_COUNT_HW_REF_CPU_CYCLES] = 0x0300,
};

static struct pmui_demand look_up(const struct pmui_core_model *model, uint64_t config,
				  uint64_t extra_value)
{
	struct pmui_demand demand = { 0 };

	for (const struct pmui_rule *rule = model->rules; rule && rule->bits; rule++) {
		if ((config & rule->bits) < rule->first || (config & rule->bits) > rule->last)
			continue;
		if (!demand.counters) {
			demand.counters = rule->counters;
			demand.pair = rule->pair;
		}
		if (!demand.extra_regs)
			demand.extra_regs = rule->extra_regs;
	}
	if (!demand.counters)
		demand.counters = PMUI_GENERAL_COUNTERS;
	if (demand.extra_regs)
		demand.extra_value = extra_value;
	if (extra_value & model->first_offcore_only)
		demand.extra_regs &= ~PMUI_REG_OFFCORE_1;
	return demand;
}

static bool has_fixed_counter(const struct pmui_demand *demand)
{
	return demand->counters & ~PMUI_GENERAL_COUNTERS;
}

/* Code 0 is no event: its unit mask is the number of a fixed counter, from 1. */
static int demand_intel_fixed(struct pmui_encoding *encoding, const struct pmui_core_type *type)
{
	static const uint16_t same_event[] = { 0x00c0, 0x003c };
	uint64_t event = encoding->config[0] & INTEL_EVENT;
	unsigned int fixed = (event >> 8) - 1;

	if (event >= INTEL_TOPDOWN)
		return pmui_fail(-EOPNOTSUPP,
				 "it is a share of the slots counter, and not a count; "
				 "use slots and the TOPDOWN events");
	if (encoding->config[0] & INTEL_FILTERS)
		return pmui_fail(-EOPNOTSUPP,
				 "only a fixed counter has it, and those take no cmask, "
				 "inv or edge; use the event's general form");
	if (fixed >= INTEL_MAX_FIXED ||
	    (type->implemented && !(type->implemented & PMUI_FIXED_COUNTER(fixed)))) {
		encoding->valid = false;
		return 0;
	}

	/* A driver that does not know the number would put it on a general counter, and read 0. */
	if (!has_fixed_counter(&encoding->demand) && fixed < ARRAY_SIZE(same_event))
		encoding->config[0] += same_event[fixed] - event;
	else if (!has_fixed_counter(&encoding->demand) && type->model->implemented)
		encoding->valid = false;
	encoding->demand.counters = PMUI_FIXED_COUNTER(fixed);
	return 0;
}

static int demand_number(struct pmui_encoding *encoding, const struct pmui_core_type *type)
{
	uint64_t config = encoding->config[0];

	encoding->demand = look_up(type->model, config, encoding->config[1]);
	if (type->model->architecture != PMUI_ARCH_INTEL)
		return 0;
	if (!(config & INTEL_CODE) && config & INTEL_EVENT)
		return demand_intel_fixed(encoding, type);
	if (config & INTEL_CHECKPOINT) {
		encoding->demand.counters &= CHECKPOINT_COUNTER;
		encoding->valid = encoding->demand.counters;
	}
	return 0;
}

static bool is_known_generic(uint32_t perf_type, uint32_t id)
{
	if (perf_type == PERF_TYPE_HARDWARE)
		return id < PERF_COUNT_HW_MAX;
	return (id & 0xff) < PERF_COUNT_HW_CACHE_MAX &&
	       (id >> 8 & 0xff) < PERF_COUNT_HW_CACHE_OP_MAX &&
	       id >> 16 < PERF_COUNT_HW_CACHE_RESULT_MAX;
}

/* These two return false if the model's driver in Linux 6.12 has no such event. */
static bool demand_generic(struct pmui_demand *demand, const struct pmui_core_model *model,
			   uint32_t id)
{
	if (model->architecture == PMUI_ARCH_INTEL && intel_generic_events[id]) {
		/* Where this counts reference cycles, the kernel prefers it. */
		struct pmui_demand general_too = look_up(model, INTEL_BUS_CYCLES, 0);

		*demand = id == PERF_COUNT_HW_REF_CPU_CYCLES && has_fixed_counter(&general_too) ?
				  general_too :
				  look_up(model, intel_generic_events[id], 0);
	}
	return !(model->lacks & 1U << id);
}

static bool demand_cache(struct pmui_demand *demand, const struct pmui_core_model *model,
			 uint32_t id)
{
	uint16_t number;

	if (!model->caches)
		return model->architecture != PMUI_ARCH_PMUV3;
	number = (*model->caches)[id & 0xff][id >> 8 & 0xff][id >> 16];
	/* The kernel picks the request, so all we know is that each event has its own. */
	if (number)
		*demand = look_up(model, number, GENERIC_REQUEST | id);
	return number;
}

static int fill_one(struct pmui_encoding *encoding, const struct pmui_core_type *type,
		    bool is_pretended)
{
	uint32_t id = encoding->config[0] & PERF_HW_EVENT_MASK;
	bool exists;

	encoding->demand.counters = PMUI_GENERAL_COUNTERS;
	if (encoding->perf_type != PERF_TYPE_HARDWARE && encoding->perf_type != PERF_TYPE_HW_CACHE)
		return demand_number(encoding, type);

	if (!is_known_generic(encoding->perf_type, id))
		return pmui_fail(-EINVAL, "there is no generic event %#x", id);
	if (encoding->perf_type == PERF_TYPE_HARDWARE)
		exists = demand_generic(&encoding->demand, type->model, id);
	else
		exists = demand_cache(&encoding->demand, type->model, id);

	/* A running kernel has the last word on its own events. */
	encoding->valid = exists || !is_pretended;
	return 0;
}

int pmui_demand_fill(struct pmui_event *event, struct pmui_topology *topology)
{
	int err = 0;

	pmui_model_identify(topology);
	for (size_t type = 0; !err && type < topology->nr_types; type++) {
		struct pmui_encoding *encoding = &event->encodings[type];

		if (encoding->valid)
			err = fill_one(encoding, &topology->types[type], topology->pretended);
		if (!encoding->valid)
			*encoding = (struct pmui_encoding){ 0 };
	}
	return err;
}
