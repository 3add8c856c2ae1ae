// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backend/perf_event/denial.h"
#include "backend/perf_event/error.h"
#include "backend/perf_event/group.h"
#include "base/error.h"
#include "base/file.h"

#define PMUS "/sys/bus/event_source/devices"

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

/* A core PMU has a type of the kernel's own, or lists its CPUs in "cpus". */
static bool find_outer_pmu(uint32_t wanted, char *dir, size_t size)
{
	DIR *pmus = wanted >= PERF_TYPE_MAX ? opendir(PMUS) : NULL;
	const struct dirent *entry;
	bool found = false;
	int type;

	if (!pmus)
		return false;
	while (!found && (entry = readdir(pmus))) {
		snprintf(dir, size, PMUS "/%s", entry->d_name);
		found = !pmui_file_read_int(dir, "type", &type) && (uint32_t)type == wanted;
	}
	closedir(pmus);
	return found && !pmui_file_exists(dir, "cpus");
}

static bool opens_at_all_levels(const struct perf_event_attr *event,
				const struct pmui_target *target)
{
	struct perf_event_attr everywhere = *event;

	everywhere.exclude_user = everywhere.exclude_kernel = everywhere.exclude_hv = 0;
	return !pmui_perf_try_alone(&everywhere, target);
}

static int fail_outer_pmu(const char *dir, const struct perf_event_attr *event,
			  const struct pmui_target *target)
{
	if (target->cpu < 0 && pmui_file_exists(dir, "cpumask"))
		return pmui_fail(-EOPNOTSUPP, "its PMU is shared by several CPUs and cannot follow "
					      "a thread; count it system-wide");
	if ((event->exclude_user || event->exclude_kernel) && opens_at_all_levels(event, target))
		return pmui_fail(-EOPNOTSUPP, "its PMU cannot tell user level from kernel level; "
					      "count it at both");
	return pmui_fail(-EOPNOTSUPP,
			 "its PMU refuses these terms or levels; see what it offers in %s", dir);
}

static int fail_unsupported(int err, const struct perf_event_attr *event,
			    const struct pmui_target *target)
{
	char dir[sizeof(PMUS "/") + NAME_MAX];

	if (err == -EINVAL && find_outer_pmu(event->type, dir, sizeof(dir)))
		return fail_outer_pmu(dir, event, target);
	return pmui_fail(-EOPNOTSUPP,
			 "this machine's PMU or kernel lacks it; 'pfmon -l' lists its events");
}

int pmui_perf_fail(int err, const struct perf_event_attr *event, const struct pmui_target *target)
{
	if (is_filtered())
		return pmui_fail(-EACCES,
				 "a seccomp filter blocks perf_event_open; allow it in the "
				 "sandbox's profile (with Docker, --cap-add PERFMON)");
	if (err == -ENOENT && target->cgroup &&
	    pmui_perf_try_alone(&pmui_perf_dummy, target) == err)
		return pmui_fail(
			err,
			"cgroup '%.200s' lacks the perf_event controller; enable any controller "
			"in the root's cgroup.subtree_control, which brings it along",
			target->cgroup->name);
	if (pmui_perf_is_unsupported(err) || (err == -ENODEV && target->cpu < 0))
		return fail_unsupported(err, event, target);
	if (err == -ENOSPC && event->type == PERF_TYPE_BREAKPOINT)
		return pmui_fail(-EBUSY,
				 "all hardware breakpoint slots are taken; "
				 "count fewer breakpoints, or stop the debugger that holds some");
	switch (err) {
	case -EACCES:
	case -EPERM:
		return pmui_perf_fail_denied(event, target);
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
