/* SPDX-License-Identifier: MIT */
/* The length of an array, and arrays that grow. */
#ifndef PFMON_BASE_ARRAY_H
#define PFMON_BASE_ARRAY_H

#include <stdlib.h>

#include "base/message.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Makes room for item @nr in the array that @pointer points to, which only this
 * has allocated.  It doubles at each power of two, and so needs no capacity.
 */
static inline int array_make_room(void *pointer, size_t nr, size_t item_size)
{
	void **array = pointer, *grown;

	if (nr & (nr - 1))
		return 0;
	grown = reallocarray(*array, nr ? 2 * nr : 1, item_size);
	if (!grown)
		return fail_no_memory();
	*array = grown;
	return 0;
}

#endif /* PFMON_BASE_ARRAY_H */
