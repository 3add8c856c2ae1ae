/* SPDX-License-Identifier: MIT */
/* Sorts a session's rows into the parts that the user asked to see: CPUs, cores, tasks... */
#ifndef PFMON_COUNT_PARTS_H
#define PFMON_COUNT_PARTS_H

#include "count/config.h"
#include "count/place.h"
#include "follow/follow.h"

/* Where counts come from. */
struct source {
	const struct count_config *config;
	struct pmu_session *session;
	struct follower *follower; /* NULL unless tasks are told apart */
};

struct part {
	struct place where; /* its names are borrowed */
	bool has_ended;
	const size_t *rows;
	size_t nr_rows;
};

struct parts {
	struct part *all;
	size_t nr;
	size_t *rows;
};

/* Free @parts whatever the result. */
int parts_find(struct parts *parts, const struct source *source,
	       const struct pmu_snapshot *snapshot);
void parts_free(struct parts *parts);

#endif /* PFMON_COUNT_PARTS_H */
