// SPDX-License-Identifier: MIT
/* The stable codes that scripts see. */
#include <pmu/pmu.h>

#include "base/array.h"

#define NAME_OF(names, value) ((size_t)(value) < ARRAY_SIZE(names) ? (names)[value] : NULL)

const char *pmu_version(void)
{
	return "0.1.0";
}

const char *pmu_status_name(enum pmu_status status)
{
	static const char *const names[] = {
		[PMU_STATUS_EXACT] = "exact",
		[PMU_STATUS_ESTIMATED] = "estimated",
		[PMU_STATUS_PARTIAL] = "partial",
		[PMU_STATUS_UNAVAILABLE] = "unavailable",
	};

	return NAME_OF(names, status);
}

const char *pmu_reason_name(enum pmu_reason reason)
{
	static const char *const names[] = {
		[PMU_REASON_MULTIPLEXED] = "multiplexed",
		[PMU_REASON_NEVER_RAN] = "never-ran",
		[PMU_REASON_CORE_TYPE] = "core-type",
		[PMU_REASON_EVICTED] = "evicted",
		[PMU_REASON_HOTPLUG] = "hotplug",
		[PMU_REASON_LOST_THREADS] = "lost-threads",
		[PMU_REASON_KERNEL_LEVEL] = "kernel-level",
		[PMU_REASON_NOT_PERMITTED] = "not-permitted",
		[PMU_REASON_NO_PMU] = "no-pmu",
		[PMU_REASON_FALSE_PMU] = "false-pmu",
		[PMU_REASON_UNSUPPORTED] = "unsupported",
		[PMU_REASON_NO_COUNTER] = "no-counter",
		[PMU_REASON_UNDEFINED] = "undefined",
		[PMU_REASON_THROTTLED] = "throttled",
	};

	return NAME_OF(names, reason);
}

const char *pmu_backend_name(enum pmu_backend backend)
{
	static const char *const names[] = {
		[PMU_BACKEND_AUTO] = "auto",
		[PMU_BACKEND_PERFMON] = "perfmon",
		[PMU_BACKEND_PERF_EVENT] = "perf_event",
	};

	return NAME_OF(names, backend);
}
