/* SPDX-License-Identifier: MIT */
/* A group of metrics, from its text. */
#ifndef PMUI_METRIC_GROUP_H
#define PMUI_METRIC_GROUP_H

#include "metric/metric.h"

#define PMUI_GROUP_EXTENSION ".metrics"
#define PMUI_MAX_GROUP_SIZE  65536
#define PMUI_MAX_LINE	     1024
#define PMUI_MAX_DEFINITIONS 256

struct pmui_group {
	const char *name;
	const char *file;
	const char *text;
};

/* Which of a group's definitions to take. */
struct pmui_selection {
	const char *const *names; /* ends with NULL */
	bool skips_alternatives;
};

/* The last has no name. */
extern const struct pmui_group pmui_builtin_groups[];

/* Adds the metrics that @metrics lacks: all of them, if @selection is NULL. */
int pmui_group_add(struct pmui_metrics *metrics, const struct pmui_group *group,
		   const struct pmui_selection *selection);

/* The same, from a file. */
int pmui_group_add_file(struct pmui_metrics *metrics, const char *path);

/* The length of @file less the extension; all of it, if it has another. */
size_t pmui_group_stem_length(const char *file);

#endif
