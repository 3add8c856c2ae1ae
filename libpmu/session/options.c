// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "session/session.h"

#define THREAD_FLAGS (PMU_SESSION_INHERIT | PMU_SESSION_START_ON_EXEC | PMU_SESSION_PROCESS)
#define KNOWN_FLAGS                                                                      \
	(THREAD_FLAGS | PMU_SESSION_SYSTEM_WIDE | PMU_SESSION_BEST_EFFORT |              \
	 PMU_SESSION_PLAN_ONLY | PMU_SESSION_DEFAULT_METRICS | PMU_SESSION_PLAN_ANYWAY | \
	 PMU_SESSION_ALL_LEVELS)

/* The first release's structures ended with these fields. */
#define MIN_SIZE	  (offsetof(struct pmu_options, cgroups) + sizeof(const char *const *))
#define MIN_SAMPLING_SIZE (offsetof(struct pmu_sampling, reserved) + sizeof(uint32_t))
#define MAX_SIZE	  4096

/* Copies a structure that opens with its size, into a zeroed one of @known bytes. */
static int import(void *copy, size_t known, size_t least, const void *given, const char *name)
{
	size_t size = *(const size_t *)given;

	if (size < least || size > MAX_SIZE)
		return pmui_fail(-EINVAL, "%s.size is %zu; set it to sizeof(struct pmu_%s)", name,
				 size, name);
	for (size_t i = known; i < size; i++)
		if (((const char *)given)[i])
			return pmui_fail(-E2BIG,
					 "the options use a field that libpmu %s lacks; "
					 "upgrade it",
					 pmu_version());
	memcpy(copy, given, MIN(size, known));
	return 0;
}

static int check_fields(const struct pmu_options *options)
{
	bool system_wide = options->flags & PMU_SESSION_SYSTEM_WIDE;

	if (options->flags & ~KNOWN_FLAGS)
		return pmui_fail(-EINVAL, "unknown session flags %#x",
				 options->flags & ~KNOWN_FLAGS);
	if (options->levels & ~PMUI_LEVELS_ALL)
		return pmui_fail(-EINVAL, "unknown levels %#x", options->levels & ~PMUI_LEVELS_ALL);
	if (options->pid < 0)
		return pmui_fail(-EINVAL, "%d is not a thread's id", options->pid);
	if (system_wide && (options->pid || (options->flags & THREAD_FLAGS)))
		return pmui_fail(-EINVAL, "a system-wide session has no thread to name, "
					  "to follow or to start at exec");
	if (options->reserved)
		return pmui_fail(-EINVAL, "options.reserved must be 0");
	if (options->model && (system_wide || !(options->flags & PMU_SESSION_PLAN_ONLY)))
		return pmui_fail(-EINVAL,
				 "another CPU model can only be planned for, for one thread");
	if (options->flags & PMU_SESSION_PLAN_ANYWAY && !(options->flags & PMU_SESSION_PLAN_ONLY))
		return pmui_fail(-EINVAL, "a session that counts needs a plan that fits");
	if (options->cgroups && (!system_wide || !*options->cgroups))
		return pmui_fail(-EINVAL,
				 "cgroups need a system-wide session, and at least one name");
	if (!system_wide && options->cpus)
		return pmui_fail(-EINVAL, "a CPU list needs a system-wide session");
	return 0;
}

int pmui_options_import(struct pmu_options *options, const struct pmu_options *given)
{
	int err;

	*options = (struct pmu_options){ .size = sizeof(*options) };
	if (!given)
		return 0;
	err = import(options, sizeof(*options), MIN_SIZE, given, "options");
	return err ?: check_fields(options);
}

int pmui_sampling_import(struct pmu_sampling *sampling, const struct pmu_sampling *given)
{
	*sampling = (struct pmu_sampling){ 0 };
	return import(sampling, sizeof(*sampling), MIN_SAMPLING_SIZE, given, "sampling");
}
