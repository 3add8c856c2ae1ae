// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/strings.h"
#include "count/place.h"

const struct place place_everywhere = {
	.cpu = -1,
	.socket = -1,
	.die = -1,
	.core = -1,
	.nr_cpus = -1,
	.pid = -1,
	.tid = -1,
	.ppid = -1,
	.exec_number = -1,
};

int place_copy(struct place *copy, const struct place *place)
{
	*copy = *place;
	copy->cgroup = NULL;
	return string_copy(&copy->command, place->command) ?:
		       string_copy(&copy->cgroup, place->cgroup);
}

void place_free(struct place *place)
{
	free(place->command);
	free(place->cgroup);
}
