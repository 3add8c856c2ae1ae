/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_SAMPLING_H
#define PERFMON_SAMPLING_H

#include <linux/kref.h>

#include "access.h"
#include "capture.h"
#include "program.h"
#include "ring.h"

/* How one of a program's counters samples. */
struct perfmon_rule {
	u64 period; /* 0 for a companion */
	u32 random_mask;
	u16 reg;
	struct perfmon_capture capture;
};

/* How a context samples.  The context has a reference, and so has each blocked thread. */
struct perfmon_sampler {
	struct kref kref;
	/* A blocked thread uses them under RCU, while @loaded. */
	struct perfmon_rings *rings;
	struct pid_namespace *pid_ns; /* the context's */
	size_t footprint;
	u32 flags;	/* PERFMON_SAMPLING_* */
	u32 max_record; /* in bytes */
	int signal;
	u64 exec_id; /* of the program that asked for @signal */
	/* Unless NULL, only its opener's threads are blocked.  The context's. */
	const struct perfmon_access *block_limit;
	bool loaded;
	unsigned int nr_rules;
	struct perfmon_rule rules[]; /* one for each counter */
};

static inline u32 perfmon_sampling_nr_rings(const struct perfmon_sampling *request)
{
	return request->flags & PERFMON_SAMPLING_PER_CPU ? nr_cpu_ids : 1;
}

/* Charged to @access; or an ERR_PTR(). */
struct perfmon_sampler *perfmon_sampler_create(struct perfmon_access *access,
					       const struct perfmon_program *program,
					       const struct perfmon_sampling *request,
					       const struct perfmon_period *periods);
void perfmon_sampler_release(struct perfmon_sampler *sampler, struct perfmon_access *access);

bool perfmon_sampler_suits(const struct perfmon_sampler *sampler,
			   const struct perfmon_load *request);
/* Whether it may signal or block @task.  Under @task's exec_update_lock. */
int perfmon_sampler_admit(struct perfmon_sampler *sampler, const struct perfmon_access *access,
			  struct task_struct *task);

/* These act on current, from an interrupt that is not an NMI. */
void perfmon_sampler_signal(const struct perfmon_sampler *sampler);
/* On its way to user mode, it will wait for room in the ring of @writer. */
void perfmon_sampler_block(struct perfmon_sampler *sampler, const struct perfmon_writer *writer);

void perfmon_sampling_exit(void);

#endif
