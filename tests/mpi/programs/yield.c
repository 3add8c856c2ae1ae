// SPDX-License-Identifier: MIT
/*
 * Linked into each program for MPICH, which has no setting for it: a rank that has nothing
 * to do gives up its CPU, which the rank that it waits for may need.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

static unsigned int (*progress)(void *worker);

__attribute__((constructor)) static void find_progress(void)
{
	progress = dlsym(RTLD_NEXT, "ucp_worker_progress");
}

unsigned int ucp_worker_progress(void *worker)
{
	unsigned int nr_events = progress(worker);

	if (!nr_events)
		sched_yield();
	return nr_events;
}
