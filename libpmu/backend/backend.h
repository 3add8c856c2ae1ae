/* SPDX-License-Identifier: MIT */
/* A back end counts events for one target, and reports what it saw without judging it. */
#ifndef PMUI_BACKEND_BACKEND_H
#define PMUI_BACKEND_BACKEND_H

#include "backend/tap.h"
#include "base/cgroup.h"
#include "base/encoding.h"
#include "base/placement.h"
#include "base/reading.h"

#define PMUI_NO_CULPRIT SIZE_MAX

/* From open(): this back end cannot count an event after all, though perf_event may. */
#define PMUI_NOT_TAKEN (-EXDEV)

/* The fix for -EBUSY, in every back end's words. */
#define PMUI_BUSY_FIX "count fewer events, or stop other users of the PMU such as the NMI watchdog"

struct pmui_target {
	int cpu;			  /* -1 for a thread, wherever it runs */
	pid_t tid;			  /* 0 for the caller, or for whatever runs on @cpu */
	uint32_t flags;			  /* PMU_SESSION_INHERIT and PMU_SESSION_START_ON_EXEC */
	const struct pmui_cgroup *cgroup; /* what to count on @cpu; NULL for everything */
};

struct pmui_item {
	const struct pmui_event *event;
	uint32_t index;			 /* its place in the session's list */
	struct pmui_placement placement; /* of a hardware event */
	struct pmui_reading *readings;	 /* where read() writes: one for each core type */
};

/* Only what the items point to, the topology and the sampler need outlive open(). */
struct pmui_request {
	const struct pmui_topology *topology;
	struct pmui_target target;
	const struct pmui_item *items;
	size_t nr_items;
	size_t nr_sets;
	uint64_t switch_ns;
	struct pmui_sampler *sampler; /* NULL unless the session samples */
	bool is_proven;		      /* the same sets have been seen to fit, for another thread */
	bool is_own;		      /* the target is the calling thread, which will want taps */
};

struct pmui_counters {
	uint64_t implemented;
	uint64_t available;
};

/* A back end's own state opens with this. */
struct pmui_instance {
	const struct pmui_backend *backend;
};

struct pmui_backend {
	enum pmu_backend id;
	bool counters_are_costly; /* so it is worth trying to open without asking */

	/* Whether the caller may use it at all. */
	int (*probe)(void);
	bool (*takes)(const struct pmui_event *event);

	/* What @target could have now, on one of the core types that it meets. */
	int (*target_counters)(const struct pmui_topology *topology, size_t type,
			       const struct pmui_target *target, struct pmui_counters *counters);
	/* What is free on all of one core type's CPUs. */
	int (*type_counters)(const struct pmui_topology *topology, size_t type,
			     struct pmui_counters *counters);

	/*
	 * Opens it stopped.  If one item is the cause of a failure, sets *@culprit
	 * to its index.  -EBUSY means that a set does not fit after all.
	 */
	int (*open)(struct pmui_instance **instance, const struct pmui_request *request,
		    size_t *culprit);
	void (*close)(struct pmui_instance *instance);
	int (*start)(struct pmui_instance *instance);
	int (*stop)(struct pmui_instance *instance);
	/* Allocates nothing. */
	int (*read)(struct pmui_instance *instance);
	/*
	 * On the thread of an instance that is its own: fills in the zeroed taps that
	 * it needs, which last until close().  False if they cannot give all its events.
	 */
	bool (*tap)(struct pmui_instance *instance, struct pmui_taps *taps);
};

extern const struct pmui_backend pmui_perfmon_backend;
extern const struct pmui_backend pmui_perf_event_backend;

/* Applies $PMU_BACKEND and the automatic choice.  Fails if a named back end is absent. */
int pmui_backend_choose(const struct pmui_backend **backend, enum pmu_backend wanted);

/* Whether neither @wanted nor $PMU_BACKEND names one. */
bool pmui_backend_is_automatic(enum pmu_backend wanted);

/* Registers show one thread's counts, and those of one set. */
static inline bool pmui_request_suits_registers(const struct pmui_request *request)
{
	return request->is_own && request->nr_sets == 1 &&
	       !(request->target.flags & PMU_SESSION_INHERIT);
}

static inline bool pmui_target_meets(const struct pmui_target *target,
				     const struct pmui_core_type *type)
{
	return target->cpu < 0 || pmui_cpus_has(&type->cpus, target->cpu);
}

#endif
