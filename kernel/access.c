// SPDX-License-Identifier: GPL-2.0
/* Every rule on who may count what.  Documentation/security.md gives the reasons. */
#include <linux/capability.h>
#include <linux/moduleparam.h>
#include <linux/pid_namespace.h>
#include <linux/ptrace.h>
#include <linux/sched/coredump.h>
#include <linux/sched/signal.h>
#include <linux/sched/user.h>
#include <linux/security.h>

#include "access.h"

/* Access to one counter is access to all, whoever they count for. */
static bool user_reads;
module_param(user_reads, bool, 0444);
MODULE_PARM_DESC(user_reads, "Let a thread read the counters without a system call (arm64)");

bool perfmon_access_user_reads(void)
{
	return user_reads;
}

void perfmon_access_init(struct perfmon_access *access)
{
	access->privileged = perfmon_capable();
	access->opener = get_current_cred();
	access->pid_ns = get_pid_ns(task_active_pid_ns(current));
	access->max_pages = rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT;
	raw_spin_lock_init(&access->lock);
}

void perfmon_access_exit(struct perfmon_access *access)
{
	WARN_ON_ONCE(access->nr_bytes);
	put_pid_ns(access->pid_ns);
	put_cred(access->opener);
}

int perfmon_access_check_pmcs(const struct perfmon_access *access, const struct perfmon_pmc *pmcs,
			      unsigned int nr_pmcs)
{
	while (nr_pmcs--) {
		if (!access->privileged && pmcs[nr_pmcs].levels & PERFMON_LEVEL_KERNEL)
			return -EACCES;
	}
	return 0;
}

int perfmon_access_check_cpu(const struct perfmon_access *access)
{
	return access->privileged ? 0 : -EACCES;
}

/* Counting at kernel level has already taken privilege. */
int perfmon_access_check_kernel_addresses(void)
{
	return security_locked_down(LOCKDOWN_PERF);
}

static bool is_openers(const struct perfmon_access *access, const struct cred *cred)
{
	kuid_t uid = access->opener->uid;
	kgid_t gid = access->opener->gid;

	return uid_eq(cred->uid, uid) && uid_eq(cred->euid, uid) && uid_eq(cred->suid, uid) &&
	       gid_eq(cred->gid, gid) && gid_eq(cred->egid, gid) && gid_eq(cred->sgid, gid);
}

static bool is_dumpable(struct task_struct *task)
{
	bool dumpable;

	task_lock(task);
	dumpable = task->mm && get_dumpable(task->mm) == SUID_DUMP_USER;
	task_unlock(task);

	return dumpable;
}

/* Each exec opens its file anew, and only a fork shares it.  self_exec_id merely counts execs. */
static bool shares_callers_exec(struct task_struct *task)
{
	bool shares;

	task_lock(task);
	shares = task->mm && rcu_access_pointer(task->mm->exe_file) ==
				     rcu_access_pointer(current->mm->exe_file);
	task_unlock(task);

	return shares;
}

/*
 * ptrace_may_access() is not exported, and a copy would bypass the security
 * modules.  So they must already have let the caller trace the task; or it is
 * the caller's child and neither has executed anything since the fork, which an
 * inherited context would have reached anyway.  Under RCU.
 */
static bool is_callers_ward(struct task_struct *task)
{
	struct task_struct *tracer = ptrace_parent(task);

	if (tracer && same_thread_group(tracer, current))
		return true;

	return same_thread_group(rcu_dereference(task->real_parent), current) &&
	       shares_callers_exec(task);
}

static int check_unprivileged(const struct perfmon_access *access, struct task_struct *task)
{
	bool allowed;

	rcu_read_lock();
	/* Once it is released, its pointers to other tasks are stale. */
	allowed = pid_alive(task) && is_openers(access, __task_cred(task)) &&
		  (same_thread_group(task, current) ||
		   (is_callers_ward(task) && is_dumpable(task)));
	rcu_read_unlock();

	if (allowed)
		return 0;
	return task->flags & PF_EXITING ? -ESRCH : -EPERM;
}

int perfmon_access_check_task(const struct perfmon_access *access, struct task_struct *task)
{
	if (task->flags & PF_KTHREAD)
		return -EPERM;

	return access->privileged ? 0 : check_unprivileged(access, task);
}

/* CAP_PERFMON is a right to watch, and not to stop. */
int perfmon_access_check_block(const struct perfmon_access *access, struct task_struct *task)
{
	int err = check_unprivileged(access, task);

	return err && capable(CAP_KILL) ? 0 : err;
}

bool perfmon_access_owns_current(const struct perfmon_access *access)
{
	return is_openers(access, current_cred());
}

bool perfmon_access_survives_exec(const struct perfmon_access *access,
				  const struct linux_binprm *binprm)
{
	return access->privileged ||
	       (!binprm->secureexec && get_dumpable(current->mm) == SUID_DUMP_USER);
}

static long pages_for(size_t nr_bytes)
{
	return DIV_ROUND_UP(nr_bytes, PAGE_SIZE);
}

/* To the user, and not to a process: forking must not multiply the allowance. */
int perfmon_access_charge(struct perfmon_access *access, size_t nr_bytes)
{
	atomic_long_t *locked = &access->opener->user->locked_vm;
	long more;
	int err = 0;

	if (access->privileged)
		return 0;

	raw_spin_lock(&access->lock);
	more = pages_for(access->nr_bytes + nr_bytes) - pages_for(access->nr_bytes);
	if (more && atomic_long_add_return(more, locked) > access->max_pages) {
		atomic_long_sub(more, locked);
		err = -EDQUOT;
	} else {
		access->nr_bytes += nr_bytes;
	}
	raw_spin_unlock(&access->lock);

	return err;
}

void perfmon_access_uncharge(struct perfmon_access *access, size_t nr_bytes)
{
	if (access->privileged)
		return;

	raw_spin_lock(&access->lock);
	atomic_long_sub(pages_for(access->nr_bytes) - pages_for(access->nr_bytes - nr_bytes),
			&access->opener->user->locked_vm);
	access->nr_bytes -= nr_bytes;
	raw_spin_unlock(&access->lock);
}
