// SPDX-License-Identifier: MIT
/* perf's -G.  A session counts every event in every cgroup, so we show some of its rows. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
#include "base/strings.h"
#include "cmd/event_list.h"
#include "cmd/stat/stat.h"

/* To be limited to no cgroup is to be in this one. */
#define ROOT "/"

static int add_name(struct stat_cgroups *cgroups, const char *name)
{
	if (array_make_room(&cgroups->names, cgroups->nr, sizeof(*cgroups->names)))
		return -ENOMEM;
	return string_copy(&cgroups->names[cgroups->nr++], name);
}

int stat_cgroups_add(struct stat_cgroups *cgroups, const char *list, const char *events)
{
	size_t nr_events;

	if (!events)
		return fail(-EINVAL, "-G applies to the events before it; put -e first");
	for (char *rest = strdupa(list); rest;)
		if (add_name(cgroups, strsep(&rest, ",")))
			return -ENOMEM;

	nr_events = event_list_count(events);
	if (cgroups->nr > nr_events)
		return fail(-EINVAL, "-G has more cgroups than there are events before it; to "
				     "count every event in each, use --for-each-cgroup");
	if (cgroups->nr == 1)
		cgroups->nr_sharing = nr_events;
	return 0;
}

static const char *name_at(const struct stat_cgroups *cgroups, size_t position)
{
	if (position < cgroups->nr)
		return cgroups->names[position];
	return position < cgroups->nr_sharing ? cgroups->names[0] : "";
}

int stat_cgroups_apply(const struct stat_cgroups *cgroups, struct count_config *config)
{
	size_t nr_events = cgroups->nr ? event_list_count(config->events) : 0;
	int err = 0;

	for (size_t i = 0; !err && i < nr_events; i++) {
		const char *name = name_at(cgroups, i);

		err = count_config_add_cgroup(config, *name ? name : ROOT);
	}
	return err;
}

const char *stat_cgroups_select(const struct stat_cgroups *cgroups, size_t position,
				const struct place *where)
{
	const char *name = name_at(cgroups, position);

	/* Some events, such as energy, belong to no cgroup. */
	if (!where->cgroup)
		return "";
	return strcmp(where->cgroup, *name ? name : ROOT) ? NULL : name;
}

void stat_cgroups_free(struct stat_cgroups *cgroups)
{
	for (size_t i = 0; i < cgroups->nr; i++)
		free(cgroups->names[i]);
	free(cgroups->names);
}
