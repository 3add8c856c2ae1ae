// SPDX-License-Identifier: MIT
/* The events that the kernel lists for each core PMU, which need no table of ours. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "event/source.h"

/* The kernel's names are in lower case, whatever the locale makes of an 'I'. */
static bool event_file(char *file, const char *name)
{
	snprintf(file, PATH_MAX, "events/%s", name);
	for (; *file; file++)
		if (*file >= 'A' && *file <= 'Z')
			*file += 'a' - 'A';
	return *name && !strpbrk(name, "./");
}

bool pmui_sysfs_has_name(const struct pmui_core_type *type, const char *name)
{
	char file[PATH_MAX];

	return event_file(file, name) && pmui_files_has(type, file);
}

int pmui_sysfs_lookup(const struct pmui_core_type *type, const char *name, uint64_t *config)
{
	char file[PATH_MAX], terms[256], *rest = terms;
	int err;

	if (!event_file(file, name))
		return PMUI_NOT_MINE;
	err = pmui_files_read(type, file, terms, sizeof(terms));
	if (err == -ENOENT)
		return PMUI_NOT_MINE;
	if (err)
		return pmui_fail_system(err, "read an event from sysfs");
	while (!err && rest)
		err = pmui_format_apply(type, strsep(&rest, ","), config);
	return err;
}

struct number_search {
	const struct pmui_core_type *type;
	uint64_t number;
};

static int match_number(const char *name, void *data)
{
	const struct number_search *search = data;
	uint64_t config[PMUI_NR_CONFIGS] = { 0 };

	return !pmui_sysfs_lookup(search->type, name, config) && config[0] == search->number;
}

bool pmui_sysfs_has_number(const struct pmui_core_type *type, uint64_t number)
{
	struct number_search search = { type, number };

	return pmui_files_walk_events(type, match_number, &search) > 0;
}

static int sysfs_resolve(struct pmui_event *event, const char *name, struct pmui_topology *topology)
{
	int err = pmui_topology_load(topology);

	if (err)
		return err;
	for (size_t type = 0; type < topology->nr_types; type++) {
		uint64_t config[PMUI_NR_CONFIGS] = { 0 };

		err = pmui_sysfs_lookup(&topology->types[type], name, config);
		if (err == PMUI_NOT_MINE)
			continue;
		if (err)
			return err;
		event->traits |= PMUI_TRAIT_HARDWARE;
		if (!event->info.source)
			event->info.source = topology->types[type].name;
		pmui_raw_encode(event, topology, type, config);
	}
	return event->info.source ? 0 : PMUI_NOT_MINE;
}

struct walk {
	const struct pmui_topology *topology;
	const struct pmui_name_visitor *visitor;
	size_t type;
};

static int visit_if_new(const char *name, void *data)
{
	const struct walk *walk = data;

	if (pmui_generic_has(name))
		return 0;
	for (size_t type = 0; type < walk->type; type++)
		if (pmui_sysfs_has_name(&walk->topology->types[type], name))
			return 0;
	return walk->visitor->visit(name, walk->visitor->data);
}

static int sysfs_walk(const struct pmui_topology *topology, const struct pmui_name_visitor *visitor)
{
	struct walk walk = { topology, visitor, 0 };
	int ret = 0;

	for (; !ret && walk.type < topology->nr_types; walk.type++)
		ret = pmui_files_walk_events(&topology->types[walk.type], visit_if_new, &walk);
	return ret;
}

const struct pmui_source pmui_sysfs_source = {
	.resolve = sysfs_resolve,
	.walk = sysfs_walk,
};
