// SPDX-License-Identifier: MIT
#include <stdbool.h>

#include "tally/tally.h"

/* perf_event's sums can dip for a moment while a child exits. */
static uint64_t excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

void tally_degrade(struct tally *tally, enum pmu_status status, enum pmu_reason reason)
{
	if (status > tally->status) {
		tally->status = status;
		tally->reason = reason;
	}
}

/* These show as time that was missed, and so say nothing of a stretch that missed none. */
static bool is_about_time(enum pmu_reason reason)
{
	return reason == PMU_REASON_MULTIPLEXED || reason == PMU_REASON_NEVER_RAN ||
	       reason == PMU_REASON_CORE_TYPE || reason == PMU_REASON_EVICTED ||
	       reason == PMU_REASON_HOTPLUG;
}

void tally_add_stretch(struct tally *tally, const struct tally *before, const struct tally *after)
{
	uint64_t enabled_ns = excess(after->enabled_ns, before->enabled_ns);
	uint64_t running_ns = excess(after->running_ns, before->running_ns);

	tally->raw += excess(after->raw, before->raw);
	tally->enabled_ns += enabled_ns;
	tally->running_ns += running_ns;
	if (!is_about_time(after->reason))
		tally_degrade(tally, after->status, after->reason);
	else if (running_ns >= enabled_ns)
		return;
	else if (after->reason == PMU_REASON_MULTIPLEXED || after->reason == PMU_REASON_NEVER_RAN)
		tally_degrade(tally, PMU_STATUS_ESTIMATED, PMU_REASON_MULTIPLEXED);
	else
		tally_degrade(tally, PMU_STATUS_PARTIAL, after->reason);
}

void tally_add(struct tally *sum, const struct tally *tally)
{
	sum->raw += tally->raw;
	sum->enabled_ns += tally->enabled_ns;
	sum->running_ns += tally->running_ns;
	tally_degrade(sum, tally->status, tally->reason);
}

static uint64_t scaled(const struct tally *tally)
{
	unsigned __int128 value = (unsigned __int128)tally->raw * tally->enabled_ns /
				  tally->running_ns;

	return value > UINT64_MAX ? UINT64_MAX : (uint64_t)value;
}

struct pmu_count tally_count(const struct tally *tally)
{
	struct pmu_count count = { .value = tally->raw,
				   .raw = tally->raw,
				   .enabled_ns = tally->enabled_ns,
				   .running_ns = tally->running_ns,
				   .status = tally->status,
				   .reason = tally->reason };

	if (count.status == PMU_STATUS_EXACT)
		return count;
	if (count.status >= PMU_STATUS_UNAVAILABLE || !count.running_ns) {
		count.value = 0;
		count.status = PMU_STATUS_UNAVAILABLE;
		if (count.reason == PMU_REASON_MULTIPLEXED)
			count.reason = PMU_REASON_NEVER_RAN;
	} else if (count.status == PMU_STATUS_ESTIMATED) {
		count.value = scaled(tally);
	}
	return count;
}

const char *tally_detail(enum pmu_reason reason)
{
	switch (reason) {
	case PMU_REASON_MULTIPLEXED:
		return "it shared its counter, and is scaled up";
	case PMU_REASON_NEVER_RAN:
		return "it shared its counter, and had no turn here";
	case PMU_REASON_CORE_TYPE:
		return "the thread ran on a core type that lacks the event";
	case PMU_REASON_EVICTED:
		return "another user of the PMU took its counter for a while";
	case PMU_REASON_HOTPLUG:
		return "a CPU went offline or came back";
	case PMU_REASON_LOST_THREADS:
		return "some threads could not be counted";
	case PMU_REASON_KERNEL_LEVEL:
		return "only user level may be counted";
	case PMU_REASON_FALSE_PMU:
		return "the counters open but never move";
	default:
		return NULL;
	}
}
