/* SPDX-License-Identifier: MIT */
/* From event names to encodings. */
#ifndef PMUI_EVENT_EVENT_H
#define PMUI_EVENT_EVENT_H

#include "base/encoding.h"

/*
 * Resolves @name, which must outlive @event, as must @topology.  @levels is for
 * a name that has none, and may be 0.  @topology is loaded if the name needs it.
 *
 * -EOPNOTSUPP means a known event that this machine lacks, and -EACCES one that
 * the caller may not look up; @event->info is then filled in all the same.
 */
int pmui_event_resolve(struct pmui_event *event, const char *name, uint32_t levels,
		       struct pmui_topology *topology);

/* Where the kernel would choose a generic event's number, and says which, puts in that number. */
void pmui_event_use_numbers(struct pmui_event *event, const struct pmui_topology *topology);

struct pmui_name_visitor {
	/* A result other than 0 ends the walk, and is its result. */
	int (*visit)(const char *name, void *data);
	void *data;
	bool aliases; /* also visit an event's other names */
};

/*
 * Visits every known name but the tracepoints' once, whether or not it can be
 * counted.  @topology must be loaded.
 */
int pmui_event_walk_names(const struct pmui_topology *topology,
			  const struct pmui_name_visitor *visitor);

/* Visits the tracepoints; none if tracefs cannot be read. */
int pmui_event_walk_tracepoints(const struct pmui_topology *topology,
				const struct pmui_name_visitor *visitor);

#endif
