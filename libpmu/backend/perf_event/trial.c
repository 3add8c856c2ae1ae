// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <signal.h>

#include "backend/perf_event/error.h"
#include "backend/perf_event/trial.h"
#include "base/array.h"
#include "base/error.h"

struct trial {
	const struct pmui_core_type *type;
	struct pmui_target target;
	const struct perf_event_attr *events;
	size_t nr;
	enum pmui_trial_result enough;
	int result;
};

static bool is_in_place(const struct trial *trial)
{
	return trial->target.cpu >= 0 || pmui_cpus_has(&trial->type->cpus, sched_getcpu());
}

/*
 * The group is not pinned, so it takes no counter from a session that is running.  But should
 * perf rotate just while it starves, that session loses a turn: so it runs only if it must.
 */
static int run_group(const struct trial *trial, struct pmui_perf_group *group)
{
	int err = 0;

	for (size_t i = 0; !err && i < trial->nr; i++)
		err = pmui_perf_group_add(group, &trial->events[i]);
	if (pmui_perf_is_unsupported(err))
		return PMUI_TRIAL_TOO_LARGE;
	if (!err && trial->enough == PMUI_TRIAL_STARVED)
		return PMUI_TRIAL_STARVED;
	if (!err)
		err = pmui_perf_group_enable(group, true);
	if (!err)
		err = pmui_perf_group_read(group);
	if (err)
		return err;

	/* With no time, or on the wrong core type, nothing was shown against it. */
	if (group->latest->running_ns || !group->latest->enabled_ns || !is_in_place(trial))
		return PMUI_TRIAL_RUNS;
	return PMUI_TRIAL_STARVED;
}

static void *run(void *data)
{
	struct trial *trial = data;
	struct pmui_perf_group group;

	trial->result = pmui_perf_group_init(&group, &trial->target, trial->nr);
	if (!trial->result)
		trial->result = run_group(trial, &group);
	pmui_perf_group_release(&group);
	return NULL;
}

/* A thread of our own goes to the other core type, so that the caller's affinity is left alone. */
static bool run_elsewhere(struct trial *trial)
{
	const struct pmui_cpus *cpus = &trial->type->cpus;
	pthread_attr_t attr;
	pthread_t thread;
	sigset_t signals;
	bool started;

	if (pthread_attr_init(&attr))
		return false;
	sigfillset(&signals);
	started = !pthread_attr_setsigmask_np(&attr, &signals) &&
		  !pthread_attr_setaffinity_np(&attr, sizeof(cpus->set), cpus->set) &&
		  !pthread_create(&thread, &attr, run, trial);
	pthread_attr_destroy(&attr);
	return started && !pthread_join(thread, NULL);
}

int pmui_perf_trial(const struct pmui_core_type *type, int cpu,
		    const struct perf_event_attr *events, size_t nr, enum pmui_trial_result enough)
{
	/* Arm's driver leaves a disabled leader out of its check, unless it starts on exec. */
	struct trial trial = {
		.type = type,
		.target = { .cpu = cpu, .flags = PMU_SESSION_START_ON_EXEC },
		.events = events,
		.nr = nr,
		.enough = enough,
	};

	if (is_in_place(&trial) || !run_elsewhere(&trial))
		run(&trial);
	return trial.result < 0 ? pmui_perf_fail(trial.result, events, &trial.target) :
				  trial.result;
}

/* How many of the first @nr of @events reach @result together, or -errno. */
static int count_fitting(const struct pmui_core_type *type, int cpu,
			 const struct perf_event_attr *events, size_t nr,
			 enum pmui_trial_result result)
{
	size_t fit = 0;

	for (; fit < nr; fit++) {
		int ret = pmui_perf_trial(type, cpu, events, fit + 1, result);

		if (ret < 0)
			return ret;
		if (ret < (int)result)
			break;
	}
	return (int)fit;
}

/* In each table the first event can use general counters only, and event 1 + n fixed counter n. */
static const uint64_t pmuv3_probes[] = { PMUI_PMUV3_SW_INCR, PMUI_PMUV3_CPU_CYCLES };
static const uint64_t generic_probes[] = {
	PERF_COUNT_HW_BRANCH_MISSES,
	PERF_COUNT_HW_INSTRUCTIONS,
	PERF_COUNT_HW_CPU_CYCLES,
	PERF_COUNT_HW_REF_CPU_CYCLES,
};

static struct perf_event_attr probe_event(const struct pmui_topology *topology, size_t type,
					  size_t probe)
{
	struct perf_event_attr attr = { .exclude_kernel = 1, .exclude_hv = 1 };

	if (topology->types[type].is_pmuv3) {
		attr.type = topology->types[type].perf_type;
		attr.config = pmuv3_probes[probe];
	} else {
		attr.type = PERF_TYPE_HARDWARE;
		attr.config = pmui_topology_generic_config(topology, type, generic_probes[probe]);
	}
	return attr;
}

/* Fills the general counters.  An event that still fits has a fixed one. */
static int find_counters(const struct pmui_topology *topology, size_t type, int cpu,
			 enum pmui_trial_result result, uint64_t *mask)
{
	const struct pmui_core_type *core = &topology->types[type];
	size_t nr_probes = core->is_pmuv3 ? ARRAY_SIZE(pmuv3_probes) : ARRAY_SIZE(generic_probes);
	struct perf_event_attr events[PMU_COUNTER_FIXED + 1];
	int nr_general;

	for (size_t i = 0; i < PMU_COUNTER_FIXED; i++)
		events[i] = probe_event(topology, type, 0);
	nr_general = count_fitting(core, cpu, events, PMU_COUNTER_FIXED, result);
	if (nr_general < 0)
		return nr_general;
	*mask = (UINT64_C(1) << nr_general) - 1;

	for (size_t probe = 1; probe < nr_probes; probe++) {
		events[nr_general] = probe_event(topology, type, probe);
		if (pmui_perf_trial(core, cpu, events, nr_general + 1, result) >= (int)result)
			*mask |= PMUI_FIXED_COUNTER(probe - 1);
	}
	/* No generic event can try the rest, so the model is believed. */
	*mask |= core->implemented & -PMUI_FIXED_COUNTER(nr_probes - 1);
	return 0;
}

int pmui_perf_target_counters(const struct pmui_topology *topology, size_t type,
			      const struct pmui_target *target, struct pmui_counters *counters)
{
	int cpu = target->cpu;

	return find_counters(topology, type, cpu, PMUI_TRIAL_STARVED, &counters->implemented) ?:
		       find_counters(topology, type, cpu, PMUI_TRIAL_RUNS, &counters->available);
}

int pmui_perf_type_counters(const struct pmui_topology *topology, size_t type,
			    struct pmui_counters *counters)
{
	return pmui_perf_target_counters(topology, type, &(struct pmui_target){ .cpu = -1 },
					 counters);
}
