/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_ACCESS_H
#define PERFMON_ACCESS_H

#include <linux/binfmts.h>
#include <linux/cred.h>
#include <linux/spinlock.h>

#include "core.h"

/* What a context may do.  It is fixed at open(), since a descriptor can be passed on. */
struct perfmon_access {
	bool privileged;
	raw_spinlock_t lock; /* for @nr_bytes */
	const struct cred *opener;
	struct pid_namespace *pid_ns; /* the opener's */
	unsigned long max_pages;      /* the opener's RLIMIT_MEMLOCK */
	size_t nr_bytes;	      /* charged to the opener, in whole pages */
};

/* Whether the administrator lets threads read the PMU's registers.  It never changes. */
bool perfmon_access_user_reads(void);

void perfmon_access_init(struct perfmon_access *access);
void perfmon_access_exit(struct perfmon_access *access);

int perfmon_access_check_pmcs(const struct perfmon_access *access, const struct perfmon_pmc *pmcs,
			      unsigned int nr_pmcs);
int perfmon_access_check_cpu(const struct perfmon_access *access);
int perfmon_access_check_kernel_addresses(void);

/* Under @task's exec_update_lock. */
int perfmon_access_check_task(const struct perfmon_access *access, struct task_struct *task);
/* Likewise: whether a task that may be counted may also be made to wait. */
int perfmon_access_check_block(const struct perfmon_access *access, struct task_struct *task);

/* Whether all of current's ids are still the opener's.  An interrupt may ask. */
bool perfmon_access_owns_current(const struct perfmon_access *access);

/* Whether current, which has just executed @binprm, may still be counted. */
bool perfmon_access_survives_exec(const struct perfmon_access *access,
				  const struct linux_binprm *binprm);

/* These do not sleep. */
int perfmon_access_charge(struct perfmon_access *access, size_t nr_bytes);
void perfmon_access_uncharge(struct perfmon_access *access, size_t nr_bytes);

#endif
