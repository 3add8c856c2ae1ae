/* SPDX-License-Identifier: MIT */
/* The argument of -f: CLASS:EXPR. */
#ifndef PFMON_SELECT_FILTER_H
#define PFMON_SELECT_FILTER_H

#include "select/expr.h"

struct call_filter {
	char *text;	     /* as typed */
	char *class_pattern; /* "*" also stands for calls with no instance */
	struct expr *expr;
};

/* Reports an error, and points to its column.  After one, there is nothing to clear. */
int call_filter_parse(struct call_filter *filter, const char *text);
void call_filter_clear(struct call_filter *filter);

/* @class_name may have namespaces and template arguments that the pattern lacks.  NULL for none. */
bool call_filter_is_for(const struct call_filter *filter, const char *class_name);

/* Reports @reason, and points to @column of the filter: for a name that nothing has, say. */
void call_filter_complain(const struct call_filter *filter, unsigned int column,
			  const char *reason);

#endif /* PFMON_SELECT_FILTER_H */
