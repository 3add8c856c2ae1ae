// SPDX-License-Identifier: MIT
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backend/perf_error.h"
#include "base/error.h"
#include "base/file.h"

/* The highest perf_event_paranoid at which anyone may count each thing. */
#define PARANOID_CPU	0
#define PARANOID_KERNEL 1
#define PARANOID_USER	2

bool pmui_perf_is_unsupported(int err)
{
	return err == -ENOENT || err == -EOPNOTSUPP || err == -EINVAL;
}

/* The system call checks its flags before anything else, so any other answer is not its own. */
static bool is_filtered(void)
{
	return prctl(PR_GET_SECCOMP) > 0 &&
	       syscall(SYS_perf_event_open, NULL, 0, -1, -1, ~0UL) < 0 && errno != EINVAL;
}

static int fail_paranoid(const struct perf_event_attr *event, const struct pmui_target *target)
{
	int needed = event->exclude_kernel ? PARANOID_USER : PARANOID_KERNEL, level;
	const char *what = event->exclude_kernel ? "all counting" : "counting in the kernel";

	if (target->cpu >= 0) {
		needed = PARANOID_CPU;
		what = "system-wide counting";
	}
	if (pmui_file_read_int("/proc/sys/kernel", "perf_event_paranoid", &level) ||
	    level <= needed)
		return pmui_fail(-EACCES, "a security policy such as SELinux forbids perf_event; "
					  "see the audit log");
	return pmui_fail(-EACCES,
			 "kernel.perf_event_paranoid is %d, which forbids %s without privilege; "
			 "run 'sysctl kernel.perf_event_paranoid=%d' as root",
			 level, what, needed);
}

static int fail_denied(const struct perf_event_attr *event, const struct pmui_target *target)
{
	const struct pmui_target self = { .cpu = -1 };

	if (target->cpu < 0 && target->tid && !pmui_perf_try_alone(event, &self))
		return pmui_fail(-EACCES,
				 "thread %d is not yours to trace; run as its owner, or as root",
				 target->tid);
	return fail_paranoid(event, target);
}

int pmui_perf_fail(int err, const struct perf_event_attr *event, const struct pmui_target *target)
{
	if (is_filtered())
		return pmui_fail(-EACCES,
				 "a seccomp filter blocks perf_event_open; allow it in the "
				 "sandbox's profile (with Docker, --cap-add PERFMON)");
	if (pmui_perf_is_unsupported(err) || (err == -ENODEV && target->cpu < 0))
		return pmui_fail(
			-EOPNOTSUPP,
			"this machine's PMU or kernel lacks it; 'pfmon -l' lists its events");
	switch (err) {
	case -EACCES:
	case -EPERM:
		return fail_denied(event, target);
	case -ENOSYS:
		return pmui_fail(-EOPNOTSUPP,
				 "this kernel has no perf_event; use one with CONFIG_PERF_EVENTS");
	case -ESRCH:
		return pmui_fail(err, "thread %d does not exist", target->tid);
	case -ENODEV:
		return pmui_fail(-ENXIO, "CPU %d is offline", target->cpu);
	case -EBUSY:
		return pmui_fail(err, "another user has the whole PMU to itself; stop it first");
	default:
		return pmui_fail_system(err, "open an event");
	}
}
