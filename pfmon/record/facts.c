// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "base/clock.h"
#include "count/session.h"
#include "record/facts.h"

static void record_host(struct capture *capture)
{
	g_autofree char *writer = g_strconcat("pfmon ", pmu_version(), NULL);
	uint64_t date_ns = g_get_real_time() * 1000;
	struct utsname system;
	char model[256] = "";

	journal_advance(capture->journal, clock_now_ns());
	uname(&system);
	pmu_cpu_name(model, sizeof(model));
	journal_add(
		capture->journal,
		(struct pmu_record){
			.kind = PMU_RECORD_HOST,
			FIELDS([PMU_HOST_DATE_NS] = date_ns,
			       [PMU_HOST_NR_CPUS] = sysconf(_SC_NPROCESSORS_ONLN),
			       [PMU_HOST_PAGE_SIZE] = sysconf(_SC_PAGESIZE),
			       [PMU_HOST_BACKEND] = pmu_session_backend(capture->session),
			       [PMU_HOST_JOB] = capture->config->job),
			TEXTS([PMU_HOST_NAME] = system.nodename, [PMU_HOST_KERNEL] = system.release,
			      [PMU_HOST_ARCHITECTURE] = system.machine,
			      [PMU_HOST_CPU_MODEL] = model, [PMU_HOST_WRITER] = writer) });
}

static void record_command(struct journal *journal, char *const *command)
{
	if (command)
		journal_add(journal,
			    (struct pmu_record){ .kind = PMU_RECORD_COMMAND,
						 .texts = (const char *const *)command,
						 .nr_texts = g_strv_length((char **)command) });
}

static void record_core_types(struct journal *journal, const struct pmu_machine *machine)
{
	const struct pmu_core_type *type;

	for (size_t i = 0; (type = pmu_machine_core_type(machine, i)); i++)
		journal_add(journal, (struct pmu_record){ .kind = PMU_RECORD_CORE_TYPE,
							  TEXTS(type->name, type->cpus) });
}

/* Zeroes for an event that is only counted. */
static struct pmu_period period_of(const struct capture *capture, size_t index)
{
	const struct pmu_sampling *sampling = capture->count.sampling;

	return sampling && index < sampling->nr_periods ? sampling->periods[index] :
							  (struct pmu_period){ 0 };
}

static void record_event(struct capture *capture, const struct pmu_snapshot *snapshot, size_t index)
{
	struct pmu_period period = period_of(capture, index);
	struct journal_event event = {
		pmu_session_event(capture->session, index),
		.detail = pmu_snapshot_count_detail(snapshot, PMU_TOTAL, index),
		.period = period.events,
		.random_mask = period.random_mask,
	};
	uint64_t id = journal_define_event(capture->journal, &event);

	g_array_append_val(capture->event_ids, id);
}

/* The kernel reports what a throttle costs, but not the samples of an event with no counter. */
static void warn_of_absence(struct capture *capture, size_t index, const struct pmu_count *count)
{
	if (count->status == PMU_STATUS_EXACT || count->reason == PMU_REASON_THROTTLED ||
	    count->running_ns >= count->enabled_ns)
		return;
	journal_warn(capture->journal, "%s was sampled for only %d%% of the time (%s)",
		     pmu_session_event(capture->session, index)->name,
		     (int)(100.0 * (double)count->running_ns / (double)count->enabled_ns),
		     pmu_reason_name(count->reason));
}

static void record_total(struct capture *capture, const struct pmu_snapshot *snapshot, size_t index)
{
	uint64_t event = g_array_index(capture->event_ids, uint64_t, index);
	struct pmu_count count;

	if (pmu_snapshot_count(snapshot, PMU_TOTAL, index, PMU_TOTAL, &count))
		return;
	if (period_of(capture, index).events)
		warn_of_absence(capture, index, &count);
	journal_add(capture->journal,
		    (struct pmu_record){
			    .kind = PMU_RECORD_TOTAL,
			    FIELDS([PMU_TOTAL_EVENT] = event, [PMU_TOTAL_VALUE] = count.value,
				   [PMU_TOTAL_RAW] = count.raw,
				   [PMU_TOTAL_ENABLED_NS] = count.enabled_ns,
				   [PMU_TOTAL_RUNNING_NS] = count.running_ns,
				   [PMU_TOTAL_STATUS] = count.status,
				   [PMU_TOTAL_REASON] = count.reason),
			    TEXTS(pmu_snapshot_count_detail(snapshot, PMU_TOTAL, index)) });
}

static int record_each_event(struct capture *capture,
			     void (*record)(struct capture *capture,
					    const struct pmu_snapshot *snapshot, size_t index))
{
	struct pmu_snapshot *snapshot;
	int err = session_check(pmu_snapshot_take(&snapshot, capture->session));

	for (size_t i = 0; !err && i < pmu_session_nr_events(capture->session); i++)
		record(capture, snapshot, i);
	pmu_snapshot_free(snapshot);
	return err;
}

int facts_record_beginning(struct capture *capture, const struct pmu_machine *machine)
{
	record_host(capture);
	record_core_types(capture->journal, machine);
	record_command(capture->journal, capture->count.command);
	journal_warn_lines(capture->journal, pmu_session_notice(capture->session));
	return record_each_event(capture, record_event);
}

int facts_record_end(struct capture *capture, const struct result *result)
{
	int err;

	journal_advance(capture->journal, clock_now_ns());
	err = record_each_event(capture, record_total);
	journal_add(
		capture->journal,
		(struct pmu_record){
			.kind = PMU_RECORD_EXIT,
			FIELDS([PMU_EXIT_STATUS] = result->exit_status, [PMU_EXIT_SIGNAL] =
										result->signal) });
	return err;
}
