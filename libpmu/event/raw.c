// SPDX-License-Identifier: MIT
/* Events given by the hardware's own number. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "event/source.h"

#define PMUV3_MAX_NUMBER 0xffff

void pmui_raw_encode(struct pmui_event *event, const struct pmui_topology *topology, size_t type,
		     const uint64_t *config)
{
	struct pmui_encoding *encoding = &event->encodings[type];

	encoding->valid = true;
	encoding->is_number = !config[1] && !config[2];
	encoding->perf_type = topology->types[type].perf_type;
	memcpy(encoding->config, config, sizeof(encoding->config));

	if (!topology->types[type].is_pmuv3)
		return;
	if (config[0] == PMUI_PMUV3_CPU_CYCLES || config[0] == PMUI_PMUV3_INST_RETIRED)
		event->traits |= PMUI_TRAIT_HEARTBEAT;
}

/* The kernel would open these, and then count nothing, or another event. */
static bool pmuv3_lacks(const struct pmui_core_type *type, uint64_t number)
{
	if (number == PMUI_PMUV3_SW_INCR)
		return false;
	if (number < PMUI_PMUV3_NR_COMMON)
		return !pmui_sysfs_has_number(type, number);
	return number > PMUV3_MAX_NUMBER;
}

void pmui_raw_encode_checked(struct pmui_event *event, const struct pmui_topology *topology,
			     size_t type, const uint64_t *config)
{
	if (!topology->types[type].is_pmuv3 || !pmuv3_lacks(&topology->types[type], config[0]))
		pmui_raw_encode(event, topology, type, config);
}

static int raw_resolve(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	uint64_t config[PMUI_NR_CONFIGS] = { 0 };
	char *end;
	int err;

	if ((name[0] != 'r' && name[0] != 'R') || !isxdigit((unsigned char)name[1]))
		return PMUI_NOT_MINE;
	errno = 0;
	config[0] = strtoull(name + 1, &end, 16);
	if (*end)
		return PMUI_NOT_MINE;
	if (errno)
		return pmui_fail(-EINVAL, "raw event '%s' is wider than 64 bits", name);

	event->traits = PMUI_TRAIT_HARDWARE;
	event->info.source = "raw";
	err = pmui_topology_load(topology);
	for (size_t type = 0; !err && type < topology->nr_types; type++)
		pmui_raw_encode_checked(event, topology, type, config);
	return err;
}

const struct pmui_source pmui_raw_source = {
	.resolve = raw_resolve,
};
