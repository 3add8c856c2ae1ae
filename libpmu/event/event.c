// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "event/list.h"
#include "event/modifier.h"
#include "event/source.h"
#include "event/suggest.h"

/* The first to know a name wins, so the cheap ones come first, and libpfm4 last. */
static const struct pmui_source *const sources[] = {
	&pmui_generic_source,	 &pmui_cache_source,  &pmui_raw_source,
	&pmui_breakpoint_source, &pmui_terms_source,  &pmui_tracepoint_source,
	&pmui_sysfs_source,	 &pmui_device_source, &pmui_libpfm_source,
};

static int ask_sources(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	int err = PMUI_NOT_MINE;

	for (size_t i = 0; err == PMUI_NOT_MINE && sources[i] != &pmui_libpfm_source; i++)
		err = sources[i]->resolve(event, name, topology);
	return err;
}

/* To libpfm4, the same letters can be unit masks, or modifiers of its own.  It has first pick. */
static int ask_libpfm(struct pmui_event *event, const char *name, size_t stem_len, char *letters,
		      struct pmui_topology *topology)
{
	char part[PMUI_MAX_NAME + 1];
	int err;

	snprintf(part, sizeof(part), "%s", name);
	while ((err = pmui_libpfm_source.resolve(event, part, topology)) == PMUI_NOT_MINE &&
	       strlen(part) > stem_len)
		*strrchr(part, ':') = '\0';
	stpcpy(letters, name + strlen(part));
	return err;
}

static int resolve_name(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	char stem[PMUI_MAX_NAME + 1], letters[PMUI_MAX_NAME + 1];
	int err;

	snprintf(stem, sizeof(stem), "%s", name);
	pmui_modifiers_cut(stem, letters);
	err = pmui_modifiers_take_terms(event, stem, topology);
	if (!err)
		err = ask_sources(event, stem, topology);
	if (err == PMUI_NOT_MINE)
		err = strchr(name, '/') ? pmui_libpfm_source.resolve(event, stem, topology) :
					  ask_libpfm(event, name, strlen(stem), letters, topology);
	if (err == PMUI_NOT_MINE)
		return pmui_fail_unknown_event(stem, topology);
	return err ? err : pmui_modifiers_apply(event, letters);
}

/* The kernel would need privilege to tell of its own accesses to a watched address. */
static uint32_t default_levels(const struct pmui_event *event)
{
	if (pmui_event_is_hardware(event) || event->encodings[0].bp_type)
		return PMU_LEVEL_USER;
	return PMUI_LEVELS_ALL;
}

static void choose_levels(struct pmui_event *event, uint32_t fallback)
{
	/* A blanket choice of user level would make these read 0, or fail to open. */
	if (event->traits & (PMUI_TRAIT_KERNEL_ONLY | PMUI_TRAIT_NO_LEVELS))
		fallback = PMUI_LEVELS_ALL;
	if (!event->levels)
		event->levels = fallback;
	event->levels_are_default = !event->levels;
	if (!event->levels)
		event->levels = default_levels(event);
	event->info.levels = event->wanted_levels = event->levels;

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
	if ((event->traits & PMUI_TRAIT_NO_LEVELS) && event->levels != PMUI_LEVELS_ALL)
		return pmui_fail(-EOPNOTSUPP, "PMU %s cannot tell levels apart; drop the ':%c'",
				 event->info.source, event->levels == PMU_LEVEL_USER ? 'u' : 'k');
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

	err = resolve_name(event, bare, topology);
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
