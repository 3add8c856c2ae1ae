/* SPDX-License-Identifier: MIT */
/* What numbering objects needs to know of a class, or of a struct in C. */
#ifndef PFMON_RECORD_INSTANCES_CLASS_H
#define PFMON_RECORD_INSTANCES_CLASS_H

#include <glib.h>

#include "debuginfo/dwarf/type.h"

struct ancestor {
	GQuark name;
	uint64_t offset; /* unknown if it is virtual, or part of one that is */
	bool is_virtual;
};

/* Each module, or even unit, has its own.  Those of one name are the same class. */
struct class
{
	GQuark name;
	const struct type *type; /* NULL if only its vtable is known */
	uint64_t size;
	uint64_t data_size; /* less virtual bases, and padding that other data may use */
	bool has_vtable;
	GArray *ancestors; /* itself first */
};

/* Either of @type and @name may be NULL. */
struct class *class_new(const struct type *type, const char *name);
void class_free(struct class *class);

bool class_has_virtual_base(const struct class *class, GQuark name);

/* Whether an @inner may live @offset bytes into an @outer, as a member or in a buffer. */
bool class_holds(const struct class *outer, uint64_t offset, const struct class *inner);

#endif /* PFMON_RECORD_INSTANCES_CLASS_H */
