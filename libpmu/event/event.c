// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "event/list.h"
#include "event/source.h"

/* The first to know a name wins, so the cheap ones come first. */
static const struct pmui_source *const sources[] = {
	&pmui_generic_source, &pmui_cache_source, &pmui_raw_source,
	&pmui_terms_source,   &pmui_sysfs_source, &pmui_libpfm_source,
};

static int ask_sources(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		int err = sources[i]->resolve(event, name, topology);

		if (err != PMUI_NOT_MINE)
			return err;
	}
	return pmui_fail_unknown_event(name, topology);
}

static void choose_levels(struct pmui_event *event, uint32_t fallback)
{
	/* A blanket choice of user level would make these read 0. */
	if (event->traits & PMUI_TRAIT_KERNEL_ONLY)
		fallback = PMUI_LEVELS_ALL;
	if (!event->levels)
		event->levels = fallback;
	event->levels_are_default = !event->levels;
	if (!event->levels)
		event->levels = pmui_event_is_hardware(event) ? PMU_LEVEL_USER : PMUI_LEVELS_ALL;
	event->info.levels = event->levels;

	/* The count is the same either way, and this way needs no privilege. */
	if (event->traits & PMUI_TRAIT_CLOCK) {
		event->levels = PMU_LEVEL_USER;
		event->info.levels = PMUI_LEVELS_ALL;
	}
}

static int check_countable(const struct pmui_event *event, const struct pmui_topology *topology)
{
	if ((event->traits & PMUI_TRAIT_KERNEL_ONLY) && !(event->levels & PMU_LEVEL_KERNEL))
		return pmui_fail(-EOPNOTSUPP, "it happens only in the kernel; drop the ':u'");
	for (size_t i = 0; i < PMUI_MAX_CORE_TYPES; i++)
		if (event->encodings[i].valid)
			return 0;
	if (topology->pretended)
		return pmui_fail(-EOPNOTSUPP,
				 "model %s lacks it; 'pfmon --pmu=%s -l' lists its events",
				 topology->pretended, topology->pretended);
	if (!topology->nr_types)
		return pmui_topology_require_pmu(topology);
	return pmui_fail(-EOPNOTSUPP,
			 "this machine's PMU (%s%s) lacks it; 'pfmon -l' lists its events",
			 topology->types[0].name, topology->nr_types > 1 ? " and the others" : "");
}

int pmui_event_resolve(struct pmui_event *event, const char *name, uint32_t levels,
		       struct pmui_topology *topology)
{
	char bare[PMUI_MAX_NAME + 1];
	int err;

	*event = (struct pmui_event){ .info = { .name = name, .scale = 1 } };
	snprintf(bare, sizeof(bare), "%s", name);
	event->levels = pmui_name_cut_levels(bare);

	err = ask_sources(event, bare, topology);
	if (!err && pmui_event_is_hardware(event))
		err = pmui_demand_fill(event, topology);
	choose_levels(event, levels);
	return err ? err : check_countable(event, topology);
}

int pmui_event_walk_names(const struct pmui_topology *topology,
			  const struct pmui_name_visitor *visitor)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(sources); i++)
		if (sources[i]->walk)
			ret = sources[i]->walk(topology, visitor);
	return ret;
}
