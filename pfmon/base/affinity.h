/* SPDX-License-Identifier: MIT */
/* The CPUs that a thread may run on. */
#ifndef PFMON_BASE_AFFINITY_H
#define PFMON_BASE_AFFINITY_H

#include <sched.h>

/* The most that a kernel can be configured for. */
#define MAX_CPUS 8192

/* The affinity calls take this in place of a cpu_set_t, which is too small for some machines. */
struct affinity {
	cpu_set_t set[MAX_CPUS / CPU_SETSIZE];
};

#endif /* PFMON_BASE_AFFINITY_H */
