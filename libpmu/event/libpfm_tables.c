// SPDX-License-Identifier: MIT
/* Which of libpfm4's tables are a machine's, and the names in them. */
#include <errno.h>
#include <stdio.h>

#include "event/libpfm_library.h"
#include "event/list.h"
#include "event/model.h"
#include "event/source.h"

static bool find_table(const struct pmui_libpfm *pfm, const struct pmui_topology *topology,
		       size_t type, pfm_pmu_info_t *pmu)
{
	const char *name = pmui_model_libpfm_table(topology, type);

	return pfm && name && pmui_libpfm_find_core(pfm, name, pmu);
}

/*
 * libpfm4 has tables for CPUs that it does not recognise, such as most of Zen 4's.
 * It can also be forced to another CPU's, and looks in only one of a hybrid's.
 */
const struct pmui_libpfm *pmui_libpfm_by_core_type(const struct pmui_topology *topology)
{
	pfm_pmu_info_t pmu;

	if (topology->pretended)
		return pmui_libpfm_with_every_model();
	if (topology->nr_types == 1 &&
	    find_table(pmui_libpfm_for_this_machine(), topology, 0, &pmu) && pmu.is_present)
		return NULL;
	for (size_t type = 0; type < topology->nr_types; type++)
		if (pmui_model_libpfm_table(topology, type) &&
		    find_table(pmui_libpfm_with_every_model(), topology, type, &pmu))
			return pmui_libpfm_with_every_model();
	return NULL;
}

bool pmui_libpfm_has_names(const struct pmui_topology *topology)
{
	pfm_pmu_info_t pmu;

	if (topology->pretended)
		return find_table(pmui_libpfm_with_every_model(), topology, 0, &pmu);
	return pmui_libpfm_for_this_machine();
}

/* An event that has unit masks is visited once with each. */
static int walk_event(const struct pmui_libpfm_event *event,
		      const struct pmui_name_visitor *visitor)
{
	char name[PMUI_MAX_NAME + 1];
	int ret = 0;

	for (size_t i = 0; !ret && i < event->nr_masks; i++) {
		snprintf(name, sizeof(name), "%s:%s", event->info.name, event->masks[i].name);
		ret = visitor->visit(name, visitor->data);
	}
	if (!ret && (!event->nr_masks || visitor->aliases))
		ret = visitor->visit(event->info.name, visitor->data);
	return ret;
}

static bool is_new(const pfm_event_info_t *info, const struct pmui_topology *topology)
{
	for (size_t type = 0; type < topology->nr_types; type++)
		if (pmui_sysfs_has_name(&topology->types[type], info->name))
			return false;
	return !pmui_generic_has(info->name);
}

/* Whether its bare name leads to @event, and not to an earlier table's or another box's. */
static bool is_found_first(const struct pmui_libpfm_event *event)
{
	int index = pmui_libpfm_call(event->pfm->find_event(event->info.name));
	const struct pmui_libpfm_event *found;

	return !pmui_libpfm_get_event(event->pfm, index, &found) &&
	       found->info.pmu == event->info.pmu;
}

struct walk {
	const struct pmui_libpfm *pfm;
	const struct pmui_topology *topology;
	const struct pmui_name_visitor *visitor;
	bool by_bare_name;
};

static int walk_table(const struct walk *walk, const pfm_pmu_info_t *pmu)
{
	int ret = 0;

	for (int i = pmu->first_event; !ret && i != -1;
	     i = pmui_libpfm_call(walk->pfm->get_event_next(i))) {
		const struct pmui_libpfm_event *event;
		int err = pmui_libpfm_get_event(walk->pfm, i, &event);

		if (err == -ENOMEM)
			return err;
		if (err || !is_new(&event->info, walk->topology))
			continue;
		if (!walk->by_bare_name || is_found_first(event))
			ret = walk_event(event, walk->visitor);
		else if (pmu->type == PFM_PMU_TYPE_UNCORE)
			break; /* It is one of dozens of boxes with the same events. */
	}
	return ret;
}

struct later_type {
	struct walk walk;
	size_t type;
};

/* The tables of a hybrid's core types share many names. */
static int visit_if_new(const char *name, void *data)
{
	const struct later_type *later = data;
	const struct walk *walk = &later->walk;
	char full[2 * PMUI_MAX_NAME];

	for (size_t type = 0; type < later->type; type++) {
		const char *table = pmui_model_libpfm_table(walk->topology, type);

		snprintf(full, sizeof(full), "%s::%s", table ?: "", name);
		if (table && pmui_libpfm_call(walk->pfm->find_event(full)) >= 0)
			return 0;
	}
	return walk->visitor->visit(name, walk->visitor->data);
}

static int walk_core_types(const struct pmui_libpfm *pfm, const struct pmui_topology *topology,
			   const struct pmui_name_visitor *visitor)
{
	struct later_type later = { .walk = { pfm, topology, visitor, false } };
	const struct pmui_name_visitor filter = { visit_if_new, &later, visitor->aliases };
	const struct walk filtered = { pfm, topology, &filter, false };
	pfm_pmu_info_t pmu;
	int ret = 0;

	for (; !ret && later.type < topology->nr_types; later.type++)
		if (find_table(pfm, topology, later.type, &pmu))
			ret = walk_table(&filtered, &pmu);
	return ret;
}

static int walk_present(pfm_pmu_type_t kind, const struct pmui_topology *topology,
			const struct pmui_name_visitor *visitor)
{
	const struct walk walk = { pmui_libpfm_for_this_machine(), topology, visitor, true };
	pfm_pmu_info_t pmu;
	int ret = 0;

	for (pfm_pmu_t id = PFM_PMU_NONE; walk.pfm && !ret && id < PMUI_LIBPFM_MAX_PMUS; id++)
		if (pmui_libpfm_get_pmu(walk.pfm, id, &pmu) && pmu.is_present && pmu.type == kind)
			ret = walk_table(&walk, &pmu);
	return ret;
}

int pmui_libpfm_walk(const struct pmui_topology *topology, const struct pmui_name_visitor *visitor)
{
	const struct pmui_libpfm *pfm = pmui_libpfm_by_core_type(topology);
	int ret;

	if (topology->pretended)
		return walk_core_types(pfm, topology, visitor);
	ret = pfm ? walk_core_types(pfm, topology, visitor) :
		    walk_present(PFM_PMU_TYPE_CORE, topology, visitor);
	return ret ? ret : walk_present(PFM_PMU_TYPE_UNCORE, topology, visitor);
}
