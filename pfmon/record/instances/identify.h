/* SPDX-License-Identifier: MIT */
/* Which object a call runs on: one that is known, or a new one at the same address. */
#ifndef PFMON_RECORD_INSTANCES_IDENTIFY_H
#define PFMON_RECORD_INSTANCES_IDENTIFY_H

#include "record/instances/objects.h"
#include "record/instances/probe.h"

/* What a call has fetched, by its function's probe or by that of its object's dynamic type. */
struct sighting {
	const struct instance_probe *probe; /* NULL if the dynamic type is unknown */
	const struct fetched *fetched;
	uint64_t address;
};

/* Also brings the object's name up to date, and clears its record_id if that has changed. */
struct object *identify_call(struct objects *objects, const struct sighting *function,
			     const struct sighting *dynamic);

/* That call has ended, normally unless it @is_unwound. */
void identify_return(struct objects *objects, struct object *object,
		     const struct instance_probe *probe, bool is_unwound);

#endif /* PFMON_RECORD_INSTANCES_IDENTIFY_H */
