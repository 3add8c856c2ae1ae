/* SPDX-License-Identifier: MIT */
/* The objects that are alive in one process, by address, and their numbers. */
#ifndef PFMON_RECORD_INSTANCES_OBJECTS_H
#define PFMON_RECORD_INSTANCES_OBJECTS_H

#include "record/instances/class.h"

struct object {
	const struct class *class;
	uint64_t address;
	uint64_t number;

	/* The caller's, which start as zeroes. */
	char *name;
	uint64_t serial;
	uint32_t record_id;
	unsigned int nr_constructors; /* that are running on it */
	unsigned int nr_destructors;
	GQuark destroyed_base; /* the latest, if its own destructor went unseen */
	bool is_in_frame;

	/* For objects.c alone. */
	GSList *parts;
};

struct objects *objects_new(void);
void objects_free(struct objects *objects);

/* The object that is a @class at @address, or that has one there as a base; or NULL. */
struct object *objects_find(struct objects *objects, uint64_t address, const struct class *class);

/* Gives it its class's next number.  It replaces any that was taken for it or for its bases. */
struct object *objects_add(struct objects *objects, uint64_t address, const struct class *class);

/*
 * Retires those that cannot be alive beside a @class at @address.  If that @is_newborn,
 * its members cannot either.  This is not for C, where casts give a place many types.
 */
void objects_make_way(struct objects *objects, uint64_t address, const struct class *class,
		      bool is_newborn);

/* Whether an object that encloses it is known to begin at the same address. */
bool objects_is_first_member(const struct objects *objects, const struct object *object);

/* It may have been retired already. */
void objects_retire(struct objects *objects, struct object *object);
void objects_retire_range(struct objects *objects, uint64_t address, uint64_t size);

static inline bool object_is_retired(const struct object *object)
{
	return !object->parts;
}

/* An object lasts until it is retired, unless it is held. */
struct object *object_hold(struct object *object);
void object_release(struct object *object);

#endif /* PFMON_RECORD_INSTANCES_OBJECTS_H */
