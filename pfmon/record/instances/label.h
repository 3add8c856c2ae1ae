/* SPDX-License-Identifier: MIT */
/* An object's name: its member "name", "path" or "pathname", if that is a string. */
#ifndef PFMON_RECORD_INSTANCES_LABEL_H
#define PFMON_RECORD_INSTANCES_LABEL_H

#include "record/calls/value.h"

struct label;

/* Adds to @list.  @object fetches a @type's address.  For g_free(); NULL if it has no name. */
struct label *label_new(const struct type *type, int object, struct fetch_list *list);

/* The first that is not empty, and looks like text; or "".  It is kept in @scalar. */
const char *label_read(const struct label *label, const struct fetched *fetched,
		       struct scalar *scalar);

#endif /* PFMON_RECORD_INSTANCES_LABEL_H */
