/* SPDX-License-Identifier: MIT */
/* An event's counts in a table, in the event's own unit. */
#ifndef PFMON_VIEW_COUNTS_H
#define PFMON_VIEW_COUNTS_H

#include "model/objects.h"
#include "view/table.h"

static inline enum column_type count_column_type(const struct event *event)
{
	return event->scale == 1 ? COLUMN_COUNT : COLUMN_REAL;
}

static inline void table_put_count(struct table *table, const struct event *event, uint64_t value)
{
	if (event->scale == 1)
		table_put_whole(table, value);
	else
		table_put_real(table, (double)value * event->scale);
}

/* The count, its status and its reason.  People see the status unless every row @is_exact. */
void table_add_judged_columns(struct table *table, const struct event *event, bool is_exact);

/* The count that leaves out what is nested, and its status. */
void table_add_self_columns(struct table *table, const struct event *event);

/* The count and its status, with a note on why it is not exact. */
void table_put_judged_count(struct table *table, const struct event *event, struct pmu_count count);

#endif /* PFMON_VIEW_COUNTS_H */
