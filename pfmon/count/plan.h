/* SPDX-License-Identifier: MIT */
/* Who sits where, worked out for the formats, with each event once. */
#ifndef PFMON_COUNT_PLAN_H
#define PFMON_COUNT_PLAN_H

#include <stdbool.h>

#include "base/counter.h"
#include "count/config.h"

struct plan_seat {
	char *core_type;
	struct counter_name counter;
};

struct plan_event {
	char *name;
	struct plan_seat *seats; /* one for each core type that has the event */
	size_t nr_seats;
	size_t set;
	bool in_conflict;
	const void *identity; /* tells events of the same name apart, while the plan is read */
};

struct plan {
	char *cpus; /* those that follow it; NULL if it is for the whole session */
	struct plan_event *events;
	size_t nr_events;
	size_t nr_sets; /* 0 beside a conflict: not even turns would help */
	bool is_fewest;
	bool is_mixed;	/* it spans core types */
	char *conflict; /* a sentence; NULL if the events fit at once */
	struct plan *next;
};

/* The plan for all of the session's CPUs.  Free it with plans_free(), whatever the result. */
int plan_read(struct plan **plan, const struct pmu_session *session);

/* Likewise, a list of each distinct plan that the counting will follow. */
int plans_read(struct plan **plans, struct pmu_session *session, const struct count_config *config);

void plans_free(struct plan *plans);

#endif /* PFMON_COUNT_PLAN_H */
