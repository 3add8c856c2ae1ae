// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "base/error.h"

static int read_environment(enum pmu_backend *wanted)
{
	const char *name = secure_getenv("PMU_BACKEND");

	if (!name || !*name)
		return 0;
	for (*wanted = PMU_BACKEND_AUTO; pmu_backend_name(*wanted); ++*wanted)
		if (!strcasecmp(name, pmu_backend_name(*wanted)))
			return 0;
	return pmui_fail(-EINVAL, "PMU_BACKEND is '%.100s'; set it to auto, perfmon or perf_event",
			 name);
}

int pmui_backend_choose(const struct pmui_backend **backend, enum pmu_backend wanted)
{
	int err;

	if (!pmu_backend_name(wanted))
		return pmui_fail(-EINVAL, "there is no back end number %u", wanted);
	err = wanted == PMU_BACKEND_AUTO ? read_environment(&wanted) : 0;
	if (err)
		return err;

	*backend = &pmui_perf_event_backend;
	if (wanted == PMU_BACKEND_PERF_EVENT)
		return 0;
	err = pmui_perfmon_backend.probe();
	if (!err || wanted == PMU_BACKEND_PERFMON)
		*backend = &pmui_perfmon_backend;
	return wanted == PMU_BACKEND_PERFMON ? err : 0;
}

bool pmui_backend_is_automatic(enum pmu_backend wanted)
{
	return wanted == PMU_BACKEND_AUTO && !read_environment(&wanted) &&
	       wanted == PMU_BACKEND_AUTO;
}
