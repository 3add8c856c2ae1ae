/* SPDX-License-Identifier: MIT */
/* The directories in which users keep their groups. */
#ifndef PMUI_METRIC_SEARCH_H
#define PMUI_METRIC_SEARCH_H

/* @name is the file's, less the extension. */
typedef int pmui_search_fn(const char *name, const char *path, void *data);

/* Calls @visit for each group, in order of precedence, until it returns something other than 0. */
int pmui_search_groups(pmui_search_fn *visit, void *data);

#endif
