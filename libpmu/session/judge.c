// SPDX-License-Identifier: MIT
#include "session/judge.h"

/* A thread could be on its way into or out of the kernel for less than this. */
#define STUCK_AFTER_NS 100000

static uint64_t excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* Of two equally bad findings, the first stands. */
static void degrade(struct pmu_count *count, enum pmu_status status, enum pmu_reason reason)
{
	if (status > count->status) {
		count->status = status;
		count->reason = reason;
	}
}

static uint64_t saturate(unsigned __int128 value)
{
	return value > UINT64_MAX ? UINT64_MAX : (uint64_t)value;
}

/* Each reading is scaled by itself: one core type's rate says nothing of another's. */
static uint64_t judge_turns(const struct pmui_reading *reading, struct pmu_count *count)
{
	if (reading->running_ns >= reading->enabled_ns)
		return reading->value;

	if (reading->flags & PMUI_READING_LACKING) {
		degrade(count, PMU_STATUS_PARTIAL, PMU_REASON_CORE_TYPE);
		return reading->value;
	}
	if (!reading->running_ns) {
		degrade(count, PMU_STATUS_PARTIAL, PMU_REASON_NEVER_RAN);
		return reading->value;
	}
	degrade(count, PMU_STATUS_ESTIMATED, PMU_REASON_MULTIPLEXED);
	return saturate((unsigned __int128)reading->value * reading->enabled_ns /
			reading->running_ns);
}

static enum pmu_reason cause_of_loss(uint32_t flags)
{
	if (flags & PMUI_READING_EVICTED)
		return PMU_REASON_EVICTED;
	if (flags & PMUI_READING_HOTPLUG)
		return PMU_REASON_HOTPLUG;
	return flags & PMUI_READING_THROTTLED ? PMU_REASON_THROTTLED : PMU_REASON_EVICTED;
}

static void judge_losses(const struct pmui_reading *reading, struct pmu_count *count)
{
	if (reading->lost_ns)
		degrade(count, PMU_STATUS_PARTIAL, cause_of_loss(reading->flags));
	if (reading->lost_threads)
		degrade(count, PMU_STATUS_PARTIAL, PMU_REASON_LOST_THREADS);
}

static void add_reading(const struct pmui_reading *reading, struct pmu_count *count)
{
	count->value = saturate((unsigned __int128)count->value + judge_turns(reading, count));
	count->raw += reading->value;
	count->enabled_ns += reading->enabled_ns;
	count->running_ns += excess(reading->running_ns, reading->lost_ns);
	judge_losses(reading, count);
}

void pmui_judge(const struct pmui_evidence *evidence, struct pmu_count *count)
{
	*count = (struct pmu_count){ .status = PMU_STATUS_EXACT };
	if (evidence->refusal) {
		degrade(count, PMU_STATUS_UNAVAILABLE, evidence->refusal);
		return;
	}
	for (size_t i = 0; i < evidence->nr; i++)
		add_reading(pmui_evidence_at(evidence, i), count);

	/* A target that never ran has missed nothing. */
	if (!count->enabled_ns)
		return;
	if (!count->raw && !count->running_ns)
		degrade(count, PMU_STATUS_UNAVAILABLE, count->reason);
	if (!count->raw && evidence->false_pmu)
		degrade(count, PMU_STATUS_UNAVAILABLE, PMU_REASON_FALSE_PMU);
	if (evidence->kernel_denied)
		degrade(count, PMU_STATUS_PARTIAL, PMU_REASON_KERNEL_LEVEL);
}

bool pmui_judge_is_stuck(const struct pmui_evidence *evidence)
{
	uint64_t running_ns = 0;

	for (size_t i = 0; i < evidence->nr; i++) {
		const struct pmui_reading *reading = pmui_evidence_at(evidence, i);

		/* Whatever had to move it may have passed while it was not counting. */
		if (reading->value || reading->lost_ns || reading->running_ns < reading->enabled_ns)
			return false;
		running_ns += reading->running_ns;
	}
	return running_ns >= STUCK_AFTER_NS;
}

/* perf_event's sums can dip for a moment while a child exits, so nothing may wrap. */
void pmui_reading_subtract(struct pmui_reading *reading, const struct pmui_reading *baseline)
{
	reading->value = excess(reading->value, baseline->value);
	reading->enabled_ns = excess(reading->enabled_ns, baseline->enabled_ns);
	reading->running_ns = excess(reading->running_ns, baseline->running_ns);
	reading->lost_ns = excess(reading->lost_ns, baseline->lost_ns);
	reading->lost_threads = excess(reading->lost_threads, baseline->lost_threads);
}
