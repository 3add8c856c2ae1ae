/* SPDX-License-Identifier: MIT */
/* The functions that have been chosen for tracing, in any process, and the source's state. */
#ifndef PFMON_RECORD_CALLS_FUNCTIONS_H
#define PFMON_RECORD_CALLS_FUNCTIONS_H

#include "debuginfo/signature/signature.h"
#include "record/calls/fetches.h"
#include "record/capture.h"

/* One for each binary that a process has loaded, chosen or not.  It lasts for the run. */
struct traced_module {
	struct binary *binary;
	bool is_program;
	struct signatures *signatures; /* NULL unless they are needed, and it has DWARF */
	size_t room_size;	       /* that its plan needs */
	GBytes *vtables;	       /* a struct vtable_table, or NULL */
	struct module_choice *choice;  /* the planner's own; NULL if nothing is chosen */
};

struct traced_function {
	uint32_t id;	    /* in plans and rings */
	uint32_t record_id; /* 0 until calls_record_id() */
	struct traced_module *module;
	const struct symbol *symbol;
	const struct signature *signature; /* or NULL */
	struct fetch_list at_entry, at_return;
	struct arguments *arguments; /* or NULL */
	bool is_silent;		     /* it is hooked only to learn when objects begin or end */
	const struct instance_probe *probe; /* or NULL */
};

/* The capture's states[SOURCE_CALLS]. */
struct calls {
	struct capture *capture;
	GPtrArray *functions; /* by id, less 1 */
	struct planner *planner;
	struct instances *instances; /* NULL if they are not wanted */
};

/* NULL if the ring has made @id up. */
static inline struct traced_function *calls_function(const struct calls *calls, uint32_t id)
{
	return id - 1 < calls->functions->len ? calls->functions->pdata[id - 1] : NULL;
}

/* Its PMU_RECORD_FUNCTION, which is written when it is first needed. */
static inline uint32_t calls_record_id(const struct calls *calls, struct traced_function *function)
{
	if (!function->record_id)
		function->record_id = code_function(calls->capture->code, function->module->binary,
						    function->symbol);
	return function->record_id;
}

#endif /* PFMON_RECORD_CALLS_FUNCTIONS_H */
