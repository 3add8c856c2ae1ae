/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_CONTEXT_H
#define PERFMON_CONTEXT_H

#include <linux/cpumask.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "access.h"
#include "sampling.h"
#include "vpmu.h"

/* What differs between being loaded on threads and on a CPU.  Called under context->mutex. */
struct perfmon_target_ops {
	/* Adds the first member. */
	int (*load)(struct perfmon_context *context, const struct perfmon_load *request);
	/* Retires all members. */
	void (*unload)(struct perfmon_context *context);
	/* Gives back the counters of a context whose members have all retired.  Optional. */
	void (*release_counters)(struct perfmon_context *context);
	/* Fills in what a context could have on request->target. */
	int (*describe)(const struct perfmon_access *access, struct perfmon_pmu *request);
	atomic_t *nr_loaded;
};

/* An open file.  Its virtual PMUs are its members, and none outlives an unload. */
struct perfmon_context {
	struct perfmon_access access;
	struct mutex mutex;
	struct perfmon_program *program; /* NULL until a PMC is written; fixed while loaded */
	const struct perfmon_target_ops *target; /* NULL unless loaded */
	s64 turn_ns;
	u64 thread_slots;   /* those that it has reserved */
	u64 *sum;	    /* a tally: scratch space for reads */
	cpumask_var_t cpus; /* scratch space for IPIs */
	struct work_struct idle_work;
	struct perfmon_reader *reader;	 /* of the mapped page; set once, without the mutex */
	struct perfmon_sampler *sampler; /* set once; mmap() and poll() read it without the mutex */

	raw_spinlock_t lock;
	struct list_head members; /* this and the rest are under @lock */
	bool inherit;
	unsigned int next_set; /* for the next member, so that short lives sample every set */
	u64 *retired;	       /* a tally: former members, and what was written to the PMDs */
	u32 losses;	       /* of former members, and of those that never were */
	u32 lost_threads;
};

struct perfmon_context *perfmon_context_create(void);
void perfmon_context_destroy(struct perfmon_context *context);

/* The ioctls, under context->mutex. */
int perfmon_context_write_pmcs(struct perfmon_context *context, const struct perfmon_pmc *pmcs,
			       unsigned int nr_pmcs);
int perfmon_context_sample(struct perfmon_context *context, const struct perfmon_sampling *request,
			   const struct perfmon_period *periods);
int perfmon_context_load(struct perfmon_context *context, const struct perfmon_target_ops *target,
			 const struct perfmon_load *request);
int perfmon_context_unload(struct perfmon_context *context);
int perfmon_context_set_started(struct perfmon_context *context, bool started);

/* Under context->mutex: brings the tallies of all running members up to date. */
void perfmon_context_sync(struct perfmon_context *context);

/* Under context->mutex, with no members: whether a lone thread's tally would be the whole truth. */
bool perfmon_context_is_plain(const struct perfmon_context *context);

/* The bytes that a member needs behind its virtual PMU. */
size_t perfmon_context_storage(const struct perfmon_context *context);

/* Under context->lock.  @vpmu has just been set up. */
void perfmon_context_add_member(struct perfmon_context *context, struct perfmon_vpmu *vpmu);

/* A thread that should have been followed is not, for a PERFMON_LOSS_* @cause. */
void perfmon_context_lose_thread(struct perfmon_context *context, u32 cause);

/*
 * Keeps the counts of a member that is resident nowhere, and forgets it.
 * Unless the caller holds context->mutex, the context may be gone on return.
 */
void perfmon_context_retire(struct perfmon_vpmu *vpmu);

#endif
