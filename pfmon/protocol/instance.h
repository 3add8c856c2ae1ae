/* SPDX-License-Identifier: MIT */
/*
 * What the tracer finds out about the object that a call runs on.  It follows the results of
 * the function's fetches, in the same form: a struct instance_facts, and then, if the object's
 * vtable is in a plan's table, the results of that dynamic type's own fetches.
 */
#ifndef PFMON_PROTOCOL_INSTANCE_H
#define PFMON_PROTOCOL_INSTANCE_H

#include "protocol/fetch.h"

#define INSTANCE_MAX_ROOM (sizeof(uint16_t) + sizeof(struct instance_facts) + FETCH_MAX_ROOM)

/* Of a function.  Its first fetch is then the object's address, and its second the vptr. */
enum instance_kind {
	INSTANCE_NONE,
	INSTANCE_PLAIN,
	INSTANCE_DYNAMIC,
};

enum {
	INSTANCE_FETCH_OBJECT, /* for a dynamic type, general register 0: the whole object */
	INSTANCE_FETCH_VPTR,
};

struct instance_facts {
	uint64_t image;	 /* changes when the process executes another program */
	uint32_t frame;	 /* it is on the stack of the call so many levels up; or 0 */
	uint32_t vtable; /* an id, or 0 */
};

struct vtable {
	uint64_t address; /* as nm prints it */
	uint32_t size;
	uint32_t id;	  /* from 1; the same in all processes */
	uint32_t fetches; /* from the start of the table */
	uint32_t nr_fetches;
};

struct vtable_table {
	uint64_t bias;
	uint64_t nr;
	struct vtable vtables[]; /* in order of address */
};

#endif /* PFMON_PROTOCOL_INSTANCE_H */
