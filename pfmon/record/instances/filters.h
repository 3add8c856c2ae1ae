/* SPDX-License-Identifier: MIT */
/* Gives the names in -f's expressions their values, and so decides which calls show. */
#ifndef PFMON_RECORD_INSTANCES_FILTERS_H
#define PFMON_RECORD_INSTANCES_FILTERS_H

#include "debuginfo/signature/signature.h"
#include "record/calls/fetches.h"
#include "record/instances/class.h"

struct filters;

/* @texts ends with NULL.  Reports an error. */
int filters_new(struct filters **filters, const char *const *texts);
void filters_free(struct filters *filters);

/* What the names mean in one function, or in one dynamic type. */
struct operands;

/* These add to @list, and return memory for g_free().  @object fetches a @class's address. */
struct operands *filters_bind_function(const struct filters *filters,
				       const struct signature *signature, const struct class *class,
				       int object, struct fetch_list *list);
struct operands *filters_bind_class(const struct filters *filters, const struct class *class,
				    int object, struct fetch_list *list);

/* What a call has fetched, for its function or for its object's dynamic type. */
struct filter_scope {
	const struct class *class;
	const struct operands *operands; /* or NULL */
	const struct fetched *fetched;
};

struct filter_call {
	const struct class *class; /* of its instance, or NULL */
	bool has_members;	   /* not when a constructor begins */
	struct filter_scope function, dynamic;
};

bool filters_match(struct filters *filters, const struct filter_call *call);

/* Reports the classes and the names that no call has had. */
void filters_report_misses(const struct filters *filters);

#endif /* PFMON_RECORD_INSTANCES_FILTERS_H */
