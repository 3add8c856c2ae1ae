// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session/detail.h"

static bool was_missed_on(const struct pmui_evidence *evidence, size_t type, size_t nr_types)
{
	for (size_t i = type; i < evidence->nr; i += nr_types)
		if ((pmui_evidence_at(evidence, i)->flags & PMUI_READING_LACKING) &&
		    pmui_evidence_at(evidence, i)->enabled_ns)
			return true;
	return false;
}

static void name_core_types(const struct pmui_evidence *evidence,
			    const struct pmui_topology *topology, char *text, size_t size)
{
	const char *lead = "the event cannot be counted on";

	for (size_t type = 0; type < topology->nr_types; type++) {
		size_t len = strlen(text);
		char *cpus;

		if (!was_missed_on(evidence, type, topology->nr_types))
			continue;
		cpus = pmui_cpus_format(&topology->types[type].cpus);
		snprintf(text + len, size - len, "%s %s (CPUs %s)", lead,
			 topology->types[type].name, cpus && *cpus ? cpus : "that were offline");
		free(cpus);
		lead = " or";
	}
}

static const char *plain_detail(enum pmu_reason reason)
{
	switch (reason) {
	case PMU_REASON_NEVER_RAN:
		return "it waited for a counter, and its turn never came";
	case PMU_REASON_EVICTED:
		return "another user of the PMU took its counter for a while";
	case PMU_REASON_HOTPLUG:
		return "a CPU went offline or came back while it was counting";
	case PMU_REASON_THROTTLED:
		return "the kernel paused it, as its samples came too often; choose a longer period, "
		       "or raise kernel.perf_event_max_sample_rate";
	case PMU_REASON_LOST_THREADS:
		return "some threads were not followed: they gained privileges, were born while the others were being "
		       "attached, or counters, descriptors or memory ran out";
	default:
		return "the counters open but never move, as under a hypervisor that only "
		       "pretends to have a PMU";
	}
}

const char *pmui_detail(const struct pmui_evidence *evidence, const struct pmui_member *member,
			const struct pmui_topology *topology, char *text, size_t size)
{
	struct pmu_count count;

	pmui_judge(evidence, &count);
	if (count.status == PMU_STATUS_EXACT)
		return NULL;

	text[0] = '\0';
	if (member->sits_out)
		snprintf(text, size, "it belongs to another pass");
	else if (member->refusal)
		snprintf(text, size, "%s", member->explanation);
	else if (count.reason == PMU_REASON_KERNEL_LEVEL)
		snprintf(text, size, "only user level was counted: %s", member->explanation);
	else if (count.reason == PMU_REASON_CORE_TYPE)
		name_core_types(evidence, topology, text, size);
	else if (count.reason == PMU_REASON_MULTIPLEXED)
		snprintf(text, size,
			 "it shared its counter, and is scaled up from %u%% of the time",
			 (unsigned int)((unsigned __int128)count.running_ns * 100 /
					count.enabled_ns));
	else
		snprintf(text, size, "%s", plain_detail(count.reason));
	return text;
}
