// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <string.h>
#include <sys/capability.h>
#include <unistd.h>

#include "backend/perf_event/denial.h"
#include "base/error.h"
#include "base/file.h"

/* The highest perf_event_paranoid at which anyone may count each thing. */
#define PARANOID_CPU	0
#define PARANOID_KERNEL 1
#define PARANOID_USER	2

struct capability {
	cap_value_t value;
	const char *name;
	const char *setcap_name;
};

static const struct capability perfmon = { CAP_PERFMON, "CAP_PERFMON", "cap_perfmon" };
static const struct capability sys_admin = { CAP_SYS_ADMIN, "CAP_SYS_ADMIN", "cap_sys_admin" };

static const struct pmui_target self = { .cpu = -1 };

#define LOOK_UP(library, name) ((typeof(&name))dlsym(library, #name))

static bool ask_libcap(void *library, cap_value_t capability)
{
	typeof(&cap_get_proc) get_proc = LOOK_UP(library, cap_get_proc);
	typeof(&cap_get_flag) get_flag = LOOK_UP(library, cap_get_flag);
	typeof(&cap_free) release = LOOK_UP(library, cap_free);
	cap_flag_value_t flag = CAP_CLEAR;
	cap_t held = get_proc && get_flag && release ? get_proc() : NULL;

	if (!held)
		return false;
	get_flag(held, capability, CAP_EFFECTIVE, &flag);
	release(held);
	return flag == CAP_SET;
}

/* Linking libcap would slow every start, and only a refusal needs it. */
static bool holds(const struct capability *capability)
{
	void *library = dlopen("libcap.so.2", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
	bool held;

	if (!library)
		return false;
	held = ask_libcap(library, capability->value);
	dlclose(library);
	return held;
}

/* Only the first namespace maps every user id. */
static bool is_in_user_namespace(void)
{
	char map[PMUI_FILE_SIZE];

	return !pmui_file_read("/proc/self", "uid_map", map, sizeof(map)) &&
	       !strstr(map, " 4294967295");
}

/* Above the usual levels Debian's kernels refuse everything, and others refuse nothing more. */
static const struct capability *capability_for(int level)
{
	if (level > PARANOID_USER && pmui_perf_try_alone(&pmui_perf_dummy, &self))
		return &sys_admin;
	return &perfmon;
}

static int fail_policy(void)
{
	return pmui_fail(-EACCES, "a security policy such as SELinux forbids perf_event; "
				  "see the audit log");
}

static int fail_paranoid(int level, int needed, const char *what)
{
	const struct capability *missing = capability_for(level);

	pmui_error_set("kernel.perf_event_paranoid is %d, which forbids %s without %s; "
		       "run 'sysctl kernel.perf_event_paranoid=%d' as root",
		       level, what, missing->name, needed);
	if (is_in_user_namespace())
		return pmui_fail(-EACCES,
				 "%s on the host: a user namespace's capabilities do not count",
				 pmu_error_message());
	if (holds(missing) || holds(&sys_admin))
		return fail_policy();
	if (!geteuid())
		return pmui_fail(-EACCES, "%s, or give the container or service that capability",
				 pmu_error_message());
	return pmui_fail(-EACCES, "%s, or 'setcap %s=ep' on this program", pmu_error_message(),
			 missing->setcap_name);
}

static int fail_not_owner(pid_t tid)
{
	return pmui_fail(-EACCES,
			 "thread %d is not yours to trace without CAP_SYS_PTRACE; "
			 "run as its owner, or with CAP_PERFMON, which is enough to count it",
			 tid);
}

int pmui_perf_fail_denied(const struct perf_event_attr *event, const struct pmui_target *target)
{
	int needed = event->exclude_kernel ? PARANOID_USER : PARANOID_KERNEL, level;
	const char *what = event->exclude_kernel ? "all counting" : "counting in the kernel";

	if (target->cpu >= 0) {
		needed = PARANOID_CPU;
		what = "system-wide counting";
	} else if (target->tid && !pmui_perf_try_alone(event, &self)) {
		return fail_not_owner(target->tid);
	}
	if (pmui_file_read_int("/proc/sys/kernel", "perf_event_paranoid", &level) ||
	    level <= needed)
		return fail_policy();
	return fail_paranoid(level, needed, what);
}
