/* SPDX-License-Identifier: MIT */
/* Sets of CPUs, and lists of them such as "0,2-3". */
#ifndef PMUI_BASE_CPUS_H
#define PMUI_BASE_CPUS_H

#include <sched.h>
#include <stdbool.h>

/* The largest NR_CPUS that Linux can be built with. */
#define PMUI_MAX_CPUS 8192

struct pmui_cpus {
	cpu_set_t set[PMUI_MAX_CPUS / CPU_SETSIZE];
};

/* Commas and white space both separate.  -ENXIO for a number that no CPU can have. */
int pmui_cpus_parse(struct pmui_cpus *cpus, const char *list);

/* The caller frees the result, which is NULL if there is no memory. */
char *pmui_cpus_format(const struct pmui_cpus *cpus);

/* The lowest member that is at least @cpu, or -1. */
int pmui_cpus_next(const struct pmui_cpus *cpus, int cpu);

#define pmui_cpus_for_each(cpu, cpus) \
	for (int cpu = pmui_cpus_next(cpus, 0); (cpu) >= 0; (cpu) = pmui_cpus_next(cpus, (cpu) + 1))

static inline bool pmui_cpus_has(const struct pmui_cpus *cpus, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(cpus->set), cpus->set);
}

static inline int pmui_cpus_count(const struct pmui_cpus *cpus)
{
	return CPU_COUNT_S(sizeof(cpus->set), cpus->set);
}

static inline void pmui_cpus_intersect(struct pmui_cpus *cpus, const struct pmui_cpus *other)
{
	CPU_AND_S(sizeof(cpus->set), cpus->set, cpus->set, other->set);
}

#endif
