// SPDX-License-Identifier: MIT
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/affinity.h"
#include "base/message.h"
#include "count/session.h"

#define DEFAULT_EVENTS \
	"cycles,instructions,branches,branch-misses,task-clock,page-faults,context-switches"

int session_check(int err)
{
	return err ? fail(err, "%s", pmu_error_message()) : 0;
}

/* Lists the CPUs of pfmon's affinity mask.  The caller frees @list. */
static int list_own_cpus(char **list)
{
	struct affinity mask;
	size_t size;
	FILE *out;

	if (sched_getaffinity(0, sizeof(mask), mask.set))
		return fail_errno("cannot read the affinity mask");
	out = open_memstream(list, &size);
	if (!out)
		return fail_no_memory();
	for (int cpu = 0; cpu < MAX_CPUS; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(mask), mask.set))
			fprintf(out, "%s%d", ftell(out) ? "," : "", cpu);
	return fclose(out) ? fail_no_memory() : 0;
}

const char *session_events(const struct count_config *config)
{
	if (count_config_has_default_events(config))
		return config->default_events ?: DEFAULT_EVENTS;
	return config->switch_ns ? config->event_sets : config->events;
}

static bool fits_twice(const char *events, struct pmu_options options)
{
	struct pmu_session *trial = NULL;
	char *twice;
	bool fits;

	if (asprintf(&twice, "%s,%s", events, events) < 0)
		return false;
	options.flags |= PMU_SESSION_PLAN_ONLY;
	fits = !pmu_session_open(&trial, twice, &options) &&
	       pmu_plan_nr_sets(pmu_session_plan(trial, PMU_TOTAL)) <= 1;
	pmu_session_close(trial);
	free(twice);
	return fits;
}

/*
 * The command's threads count their regions with sessions of their own.  Sooner
 * than make those take turns with @session, open it again with no counters.
 */
static int make_way_for_regions(struct pmu_session **session, const char *events,
				struct pmu_options options)
{
	if (!events || !pmu_plan_nr_sets(pmu_session_plan(*session, PMU_TOTAL)))
		return 0;
	pmu_session_close(*session);
	if (!fits_twice(events, options)) {
		options.flags |= PMU_SESSION_BEST_EFFORT;
		options.unavailable = UINT64_MAX;
	}
	return pmu_session_open(session, events, &options);
}

static int open_events(struct pmu_session **session, const struct count_config *config,
		       struct pmu_options options)
{
	int err;

	options.size = sizeof(options);
	options.flags |= PMU_SESSION_DEFAULT_METRICS;
	options.flags |= config->all_levels ? PMU_SESSION_ALL_LEVELS : 0;
	options.backend = config->backend;
	options.levels = config->levels;
	options.metrics = config->metrics;
	options.model = config->model;
	options.unavailable = config->unavailable;
	options.switch_ns = config->switch_ns;
	options.sampling = options.flags & PMU_SESSION_PLAN_ONLY ? NULL : config->sampling;
	if (count_config_has_default_events(config))
		options.flags |= PMU_SESSION_BEST_EFFORT;
	err = pmu_session_open(session, session_events(config), &options);
	if (!err && config->regions && !(options.flags & PMU_SESSION_PLAN_ONLY))
		err = make_way_for_regions(session, session_events(config), options);
	return session_check(err);
}

static int open_on_cpus(struct pmu_session **session, const struct count_config *config,
			struct pmu_options options)
{
	char *own_cpus = NULL;
	int err;

	err = config->cpus ? 0 : list_own_cpus(&own_cpus);
	options.flags |= PMU_SESSION_SYSTEM_WIDE;
	options.cpus = config->cpus ?: own_cpus;
	options.cgroups = (const char *const *)config->cgroups;
	if (!err)
		err = open_events(session, config, options);
	free(own_cpus);
	return err;
}

static uint32_t flags_for(struct attachment attachment)
{
	return attachment.is_process ? PMU_SESSION_PROCESS : 0;
}

static int open_attached(struct pmu_session **session, const struct count_config *config,
			 struct pmu_options options)
{
	const struct attachment *all = config->attachments;
	int err;

	options.pid = all[0].id;
	options.flags |= flags_for(all[0]);
	err = open_events(session, config, options);
	for (size_t i = 1; !err && i < config->nr_attachments; i++)
		err = session_check(pmu_session_add_thread(*session, all[i].id, flags_for(all[i])));
	return err;
}

bool session_starts_at_exec(const struct count_config *config)
{
	return count_config_counts_command(config) && !config->delay_ns && !config->dont_start &&
	       !config->follow.start_trigger;
}

int session_open(struct pmu_session **session, const struct count_config *config, pid_t pid,
		 unsigned int pass)
{
	struct pmu_options options = { .pass = pass };

	if (config->system_wide)
		return open_on_cpus(session, config, options);
	if (!config->no_follow && !follow_traces(&config->follow, !config->nr_attachments))
		options.flags |= PMU_SESSION_INHERIT;
	if (config->nr_attachments)
		return open_attached(session, config, options);

	options.flags |= session_starts_at_exec(config) ? PMU_SESSION_START_ON_EXEC : 0;
	options.pid = pid;
	return open_events(session, config, options);
}

int session_open_plan(struct pmu_session **session, const struct count_config *config)
{
	struct pmu_options options = { .flags = PMU_SESSION_PLAN_ONLY | PMU_SESSION_PLAN_ANYWAY };

	if (config->system_wide)
		return open_on_cpus(session, config, options);
	return open_events(session, config, options);
}
