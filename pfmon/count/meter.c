// SPDX-License-Identifier: MIT
#include <sched.h>

#include "base/affinity.h"
#include "base/clock.h"
#include "base/message.h"
#include "count/meter.h"
#include "count/rows.h"
#include "count/session.h"

static int pin_command(struct pmu_session *session, pid_t pid)
{
	struct affinity cpus = { 0 };
	struct pmu_snapshot *snapshot;
	const struct pmu_row *row;
	int err = session_check(pmu_snapshot_take(&snapshot, session));

	for (size_t i = 0; !err && (row = pmu_snapshot_row(snapshot, i)); i++)
		CPU_SET_S(row->cpu, sizeof(cpus), cpus.set);
	pmu_snapshot_free(snapshot);
	if (!err && sched_setaffinity(pid, sizeof(cpus), cpus.set))
		err = fail_errno("cannot pin the command to the counted CPUs");
	return err;
}

int meter_open(struct meter *meter, const struct count_config *config, struct launch *launch,
	       unsigned int pass)
{
	bool launched = count_config_counts_command(config);
	struct source *source = &meter->source;
	int err;

	source->config = config;
	err = session_open(&source->session, config, launch->pid, pass);
	if (err)
		return err;
	if (config->system_wide)
		return config->pin_command && launch->pid ?
			       pin_command(source->session, launch->pid) :
			       0;
	if (!config->follow.kinds && !follow_traces(&config->follow, launched))
		return 0;
	return follower_open(&source->follower, &config->follow, source->session,
			     launched ? launch : NULL, session_starts_at_exec(config));
}

void meter_close(struct meter *meter)
{
	pmu_snapshot_free(meter->previous);
	follower_close(meter->source.follower);
	pmu_session_close(meter->source.session);
}

static void keep_time(struct meter *meter, bool on)
{
	uint64_t now = clock_now_ns();

	meter->elapsed_ns += meter->is_on ? now - meter->since_ns : 0;
	meter->since_ns = now;
	meter->is_on = on;
	meter->was_ever_on |= on;
}

int meter_switch(struct meter *meter, bool on)
{
	struct pmu_session *session = meter->source.session;

	if (on == meter->is_on)
		return 0;
	keep_time(meter, on);
	if (meter->source.follower)
		return follower_set_counting(meter->source.follower, on);
	return session_check(on ? pmu_session_start(session) : pmu_session_stop(session));
}

int meter_begin(struct meter *meter)
{
	const struct count_config *config = meter->source.config;

	meter->begin_ns = clock_now_ns();
	if (session_starts_at_exec(config))
		keep_time(meter, true);
	return meter_switch(meter, !config->delay_ns && !config->dont_start);
}

int meter_refresh(struct meter *meter)
{
	struct pmu_snapshot *snapshot;
	int err = session_check(pmu_snapshot_take(&snapshot, meter->source.session));

	pmu_snapshot_free(snapshot);
	return err;
}

/* Takes over @now. */
static int read_interval(struct meter *meter, struct pmu_snapshot *now, struct result *result)
{
	struct pmu_snapshot *previous = meter->previous, *interval = NULL;
	int err = previous ? session_check(pmu_snapshot_difference(&interval, now, previous)) : 0;

	if (!err)
		err = rows_read(result, &meter->source, interval ?: now);
	meter->previous = now;
	pmu_snapshot_free(interval);
	pmu_snapshot_free(previous);
	return err;
}

int meter_read(struct meter *meter, struct result *result)
{
	const struct source *source = &meter->source;
	struct pmu_snapshot *now;
	int err;

	keep_time(meter, meter->is_on);
	*result = (struct result){
		.backend = pmu_session_backend(source->session),
		.elapsed_ns = meter->elapsed_ns,
		.is_interval = source->config->interval_ns,
		.interval_number = meter->nr_intervals++,
		.time_ns = meter->since_ns - meter->begin_ns,
		.nr_passes = 1,
	};
	meter->elapsed_ns = 0;
	err = session_check(pmu_snapshot_take(&now, source->session));
	return err ?: read_interval(meter, now, result);
}
