/* SPDX-License-Identifier: MIT */
/* From an object or an argument to a member, through pointers, bases and other members. */
#ifndef PFMON_RECORD_INSTANCES_PATH_H
#define PFMON_RECORD_INSTANCES_PATH_H

#include "record/calls/value.h"

/*
 * These add to @list what @value needs, or return false if there is no such member.  @names
 * ends with NULL.  @object is the fetch of the address of a @type.
 */
bool path_from_object(struct value *value, const struct type *type, int object,
		      const char *const *names, struct fetch_list *list);
bool path_from_parameter(struct value *value, const struct parameter *parameter,
			 const char *const *names, struct fetch_list *list);

/* The type of a member, which may be in any base; or NULL. */
const struct type *path_member_type(const struct type *type, const char *name);

#endif /* PFMON_RECORD_INSTANCES_PATH_H */
