// SPDX-License-Identifier: MIT
#include <sys/param.h>
#include <unistd.h>

#include "api/samples.h"

static void complete(struct pmu_sampling *sampling, const struct pmu_period *period)
{
	sampling->size = sizeof(*sampling);
	if (!sampling->periods) {
		sampling->periods = period;
		sampling->nr_periods = 1;
	}
}

struct pmu_session *open_sampling(const char *events, uint64_t period, struct pmu_sampling sampling,
				  struct pmu_options options)
{
	const struct pmu_period first = { .events = period };

	complete(&sampling, &first);
	options.sampling = &sampling;
	return open_with(events, options);
}

int try_sampling(const char *events, uint64_t period, struct pmu_sampling sampling,
		 struct pmu_options options)
{
	const struct pmu_period first = { .events = period };

	complete(&sampling, &first);
	options.sampling = &sampling;
	return try_with(events, options);
}

static void reap_sample(struct harvest *harvest, const struct pmu_entry *entry)
{
	const struct pmu_sample *sample = &entry->sample;

	harvest->samples[sample->event]++;
	harvest->nr_in_kernel += sample->level == PMU_LEVEL_KERNEL;
	harvest->nr_of_others += entry->tid != gettid();
	harvest->cpus |= UINT64_C(1) << entry->cpu % 64;
	harvest->shortest_period = MIN(harvest->shortest_period - 1, sample->period - 1) + 1;
	harvest->longest_period = MAX(harvest->longest_period, sample->period);
	harvest->nr_with_counts += !!sample->counts;
	for (size_t i = 0; sample->counts && i < harvest->nr_events; i++)
		harvest->counts[i] += sample->counts[i];
}

int reap(const struct pmu_entry *entry, void *data)
{
	struct harvest *harvest = data;

	harvest->kinds[entry->kind]++;
	harvest->nr_out_of_order += entry->time_ns < harvest->latest_ns;
	harvest->latest_ns = entry->time_ns;
	if (entry->kind == PMU_ENTRY_SAMPLE)
		reap_sample(harvest, entry);
	if (entry->kind == PMU_ENTRY_LOSS) {
		harvest->loss.samples += entry->loss.samples;
		harvest->loss.throttles += entry->loss.throttles;
		harvest->loss.missed += entry->loss.missed;
		harvest->loss.tasks += entry->loss.tasks;
	}
	return 0;
}

struct harvest stop_and_reap(struct pmu_session *session)
{
	struct harvest harvest = { .nr_events = pmu_session_nr_events(session) };

	assert_ok(pmu_session_stop(session));
	assert_ok(pmu_session_drain(session, reap, &harvest, PMU_DRAIN_ALL));
	assert_int_equal(harvest.nr_out_of_order, 0);
	return harvest;
}
