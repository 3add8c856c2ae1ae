/* SPDX-License-Identifier: MIT */
/* What to fetch when a function is entered, to know its instance and whether the call shows. */
#ifndef PFMON_RECORD_INSTANCES_PROBE_H
#define PFMON_RECORD_INSTANCES_PROBE_H

#include "protocol/instance.h"
#include "record/instances/filters.h"
#include "record/instances/label.h"

enum probe_role {
	PROBE_FUNCTION, /* in C, or with no instance */
	PROBE_METHOD,
	PROBE_CONSTRUCTOR,
	PROBE_DESTRUCTOR,
};

/* Of a function, or of a dynamic type.  It lasts as long as the probes. */
struct instance_probe {
	enum instance_kind kind;
	enum probe_role role;
	const struct class *class; /* NULL if there is no instance */
	struct label *label;	   /* or NULL */
	struct operands *operands; /* or NULL */
};

/* @filters may be NULL, and must outlive them. */
struct probes *probes_new(const struct filters *filters);
void probes_free(struct probes *probes);

/* @at_entry must be empty so far.  NULL if there is nothing to know, as without a @signature. */
const struct instance_probe *probes_of_function(struct probes *probes,
						const struct signature *signature,
						const char *symbol, struct fetch_list *at_entry);

/* Whether calls of such a function have an instance. */
bool probe_has_instance(const struct signature *signature, const char *symbol);

/* Whether it constructs or destroys objects on which a function that has a probe may run. */
bool probes_need_lifetime(struct probes *probes, const struct signature *signature);

/* From vtables_read()'s @symbols, a struct vtable_table with no bias.  @signatures may be NULL. */
GBytes *probes_of_vtables(struct probes *probes, const GArray *symbols,
			  struct signatures *signatures);

/* Of the dynamic type with this id from such a table; or NULL. */
const struct instance_probe *probes_dynamic(const struct probes *probes, uint64_t id);

#endif /* PFMON_RECORD_INSTANCES_PROBE_H */
