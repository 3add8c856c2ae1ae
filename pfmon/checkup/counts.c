// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/affinity.h"
#include "checkup/counts.h"

/* Disturbances only ever add to a count, so the least of a few is the true one. */
#define NR_TRIES 5

struct trial {
	const struct known_work *work;
	struct pmu_session *session;
	char obstacle[512]; /* why there is no exact count */
};

static bool give_up(struct trial *trial, const char *obstacle)
{
	snprintf(trial->obstacle, sizeof(trial->obstacle), "%s", obstacle);
	return false;
}

static bool read_exact(struct trial *trial, uint64_t *value)
{
	struct pmu_snapshot *snapshot;
	struct pmu_count count = { 0 };
	bool exact = true;

	if (pmu_snapshot_take(&snapshot, trial->session))
		return give_up(trial, pmu_error_message());
	if (pmu_snapshot_count(snapshot, PMU_TOTAL, 0, PMU_TOTAL, &count))
		exact = give_up(trial, pmu_error_message());
	else if (count.status != PMU_STATUS_EXACT)
		exact = give_up(trial, pmu_snapshot_count_detail(snapshot, PMU_TOTAL, 0));
	*value = count.value;
	pmu_snapshot_free(snapshot);
	return exact;
}

static bool count_once(struct trial *trial, uint64_t amount, uint64_t *value)
{
	int err;

	if (pmu_session_reset(trial->session) || pmu_session_start(trial->session))
		return give_up(trial, pmu_error_message());
	err = trial->work->perform(amount);
	if (pmu_session_stop(trial->session))
		return give_up(trial, pmu_error_message());
	return err ? give_up(trial, strerror(-err)) : read_exact(trial, value);
}

static bool count_least(struct trial *trial, uint64_t amount, uint64_t *least)
{
	uint64_t value;

	*least = UINT64_MAX;
	for (int i = 0; i < NR_TRIES; i++) {
		if (!count_once(trial, amount, &value))
			return false;
		if (value < *least)
			*least = value;
	}
	return true;
}

/* What twice the work counts more than once, which cancels the cost of starting and stopping. */
static bool count_extra(struct trial *trial, const struct pmu_options *options, int64_t *extra)
{
	uint64_t amount = trial->work->amount, once = 0, twice = 0;
	bool counted;

	if (pmu_session_open(&trial->session, trial->work->event, options))
		return give_up(trial, pmu_error_message());
	counted = count_least(trial, amount, &once) && count_least(trial, 2 * amount, &twice);
	pmu_session_close(trial->session);
	*extra = (int64_t)(twice - once);
	return counted;
}

void checkup_count(struct findings *findings, const struct pmu_options *options,
		   const struct known_work *work, const char *label)
{
	const char *backend = pmu_backend_name(options->backend);
	struct trial trial = { .work = work };
	int64_t extra;
	bool right;

	if (!count_extra(&trial, options, &extra)) {
		findings_add(findings, VERDICT_NOTE, backend, "%s: not checked: %s", label,
			     trial.obstacle);
		return;
	}
	right = imaxabs(extra - (int64_t)work->amount) <= (intmax_t)work->tolerance;
	findings->nr_counts++;
	findings_add(findings, right ? VERDICT_OK : VERDICT_WRONG, backend,
		     "%s: counted %" PRId64 " of %" PRIu64 "%s", label, extra, work->amount,
		     right ? "" : "; do not trust this event here");
}

/* @cpus is libpmu's, such as "0-3,8". */
static int move_to(const char *cpus)
{
	struct affinity wanted = { 0 };
	char *end;

	for (; *cpus; cpus = end + (*end != '\0')) {
		unsigned long first = strtoul(cpus, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

		for (unsigned long cpu = first; cpu <= last; cpu++)
			CPU_SET_S(cpu, sizeof(wanted), wanted.set);
	}
	return sched_setaffinity(0, sizeof(wanted), wanted.set);
}

static void check_core_type(struct findings *findings, const struct pmu_options *options,
			    const struct pmu_core_type *type)
{
	struct affinity before;
	char label[128];

	snprintf(label, sizeof(label), "instructions on %s", type->name);
	if (sched_getaffinity(0, sizeof(before), before.set) || move_to(type->cpus)) {
		findings_add(findings, VERDICT_NOTE, pmu_backend_name(options->backend),
			     "%s: not checked: its CPUs are offline, or outside pfmon's cpuset",
			     label);
		return;
	}
	checkup_count(findings, options, &known_loop, label);
	sched_setaffinity(0, sizeof(before), before.set);
}

void checkup_counts(struct findings *findings, const struct pmu_options *options)
{
	const struct pmu_core_type *type;
	struct pmu_machine *machine;

	/* Why a back end is absent has been said already. */
	if (pmu_machine_open(&machine, options->backend))
		return;
	for (size_t i = 0; (type = pmu_machine_core_type(machine, i)); i++)
		check_core_type(findings, options, type);
	pmu_machine_close(machine);
	checkup_count(findings, options, &known_faults, "page faults");
}
