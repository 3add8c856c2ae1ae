/* SPDX-License-Identifier: MIT */
/* Reaching the module, and saying why it cannot be reached.  Private to backend/. */
#ifndef PMUI_BACKEND_PERFMON_DEVICE_H
#define PMUI_BACKEND_PERFMON_DEVICE_H

#include <uapi/perfmon.h>

#include "backend/backend.h"

/* A new context's descriptor, or -errno. */
int pmui_perfmon_open_device(void);

/* Whether a module that describes itself as @info can be used. */
int pmui_perfmon_check_info(const struct perfmon_info *info);

/* Puts an ioctl's -errno into words, and returns what the caller should. */
int pmui_perfmon_fail(int err, const struct pmui_target *target);

int pmui_perfmon_get_pmu(int fd, const struct pmui_target *target, struct perfmon_pmu *pmu);
int pmui_perfmon_load(int fd, const struct pmui_target *target, uint64_t switch_ns);

int pmui_perfmon_probe(void);
int pmui_perfmon_target_counters(const struct pmui_topology *topology, size_t type,
				 const struct pmui_target *target, struct pmui_counters *counters);
int pmui_perfmon_type_counters(const struct pmui_topology *topology, size_t type,
			       struct pmui_counters *counters);

#endif
