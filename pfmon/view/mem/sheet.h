/* SPDX-License-Identifier: MIT */
/* The table of a histogram, and what its groupings share. */
#ifndef PFMON_VIEW_MEM_SHEET_H
#define PFMON_VIEW_MEM_SHEET_H

#include "model/sources.h"
#include "view/mem/placement.h"
#include "view/screen.h"
#include "view/table.h"

struct sheet {
	struct table *table;
	const struct histogram *histogram;
	const GPtrArray *regions; /* the busiest first */
	const struct touchers *touchers;
	const struct screen *screen;
	struct sources *sources;
	bool spans_nodes;
	const uint64_t *time_ns; /* NULL unless it is one of a series */
};

/* A title says the source, the unit and the number of samples. */
void sheet_add_title(const struct sheet *sheet, struct table *table, const char *what);

/* Every row begins with the same columns, which sheet_put_sum() fills.  @columns follow. */
void sheet_begin(const struct sheet *sheet, const char *what, const struct column *columns,
		 size_t nr);
void sheet_put_sum(const struct sheet *sheet, const struct access_sum *sum);

/* Whether there is more to tell than regions.  If not, it adds a note. */
bool sheet_has_detail(const struct sheet *sheet);

/* A new table for people, after all the others. */
struct table *sheet_append(const struct sheet *sheet, const struct column *columns, size_t nr);

/* Null for NO_NODE. */
static inline void table_put_node(struct table *table, int node)
{
	table_put_rank(table, node);
}

/* Null for 0. */
static inline void table_put_tid(struct table *table, pid_t tid)
{
	table_put_rank(table, tid ?: -1);
}

void table_put_address(struct table *table, uint64_t address);

void sheet_by_region(const struct sheet *sheet);
void sheet_by_page(const struct sheet *sheet);
void sheet_by_node(const struct sheet *sheet);

void sheet_append_placements(const struct sheet *sheet);
void sheet_append_heat_map(const struct sheet *sheet);

#endif /* PFMON_VIEW_MEM_SHEET_H */
