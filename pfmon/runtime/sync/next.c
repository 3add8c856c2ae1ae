// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <stdbool.h>

#include "runtime/sync/next.h"

#define NEXT_NAME(function) #function,
static const char *const names[] = { FOR_EACH_NEXT(NEXT_NAME) };

void *next_functions[NR_NEXT];

/* Before glibc 2.36, dlsym() gives the oldest version.  dlvsym() would pass over a sanitizer. */
static void *avoid_old_conditions(void *function, enum next_index index)
{
#ifdef __x86_64__
	bool is_versioned = index == NEXT_pthread_cond_wait ||
			    index == NEXT_pthread_cond_timedwait ||
			    index == NEXT_pthread_cond_signal ||
			    index == NEXT_pthread_cond_broadcast;

	if (is_versioned && function == dlvsym(RTLD_NEXT, names[index], "GLIBC_2.2.5"))
		return dlvsym(RTLD_NEXT, names[index], "GLIBC_2.3.2");
#endif
	return function;
}

void *next_find(enum next_index index)
{
	void *function = avoid_old_conditions(dlsym(RTLD_NEXT, names[index]), index);

	__atomic_store_n(&next_functions[index], function, __ATOMIC_RELAXED);
	return function;
}

/* The first call may be a signal handler's, or come while another thread holds the loader. */
static __attribute__((constructor)) void find_all(void)
{
	for (int index = 0; index < NR_NEXT; index++)
		next_function(index);
}
