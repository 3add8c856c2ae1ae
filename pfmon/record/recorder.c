// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/clock.h"
#include "base/message.h"
#include "base/status.h"
#include "base/strings.h"
#include "count/count.h"
#include "count/regions.h"
#include "count/session.h"
#include "record/destination.h"
#include "record/facts.h"
#include "record/recorder.h"
#include "record/source.h"

/* So much is lost, at most, if pfmon is killed. */
#define FLUSH_NS RINGS_DRAIN_NS

#define for_each_source(source, recorder)                                \
	for (int id = 0; id < NR_SOURCES; id++)                          \
		for (const struct record_source *source =                \
			     source_get((recorder)->capture.config, id); \
		     source; source = NULL)

struct recorder {
	struct capture capture;
	struct destination destination;
	struct inheritance inherited;
	struct pmu_machine *machine;
	struct rings *rings; /* NULL unless it is the command that is recorded */
	struct count *count;
	uint64_t flushed_ns;
	bool has_run;
};

/* The counters that the session will hold, which the program's own sessions must do without. */
static int find_counters(uint64_t *counters, const struct count_config *config)
{
	struct pmu_session *session = NULL;
	int err = session_open_plan(&session, config);
	const struct pmu_plan *plan = err ? NULL : pmu_session_plan(session, PMU_TOTAL);
	const struct pmu_seat *seat;

	for (size_t i = 0; plan && (seat = pmu_plan_seat(plan, i)); i++)
		*counters |= UINT64_C(1) << seat->counter;
	pmu_session_close(session);
	return err;
}

/* Without samples, the counters are for the program's calls, which count only on request. */
static void spare_counters(struct count_config *own, struct count_config *program)
{
	own->regions = program->regions;
	own->default_events = "task-clock";
	program->default_events = "";
}

static int open_rings(struct recorder *recorder)
{
	const struct ring_reader reader = stream_reader(&recorder->capture);
	struct count_config config = recorder->capture.count;

	if (!config.command || config.nr_attachments)
		return 0;
	if (config.sampling && pmu_machine_core_type(recorder->machine, 0) &&
	    find_counters(&config.unavailable, &recorder->capture.count))
		return -EINVAL;
	config.regions = recorder->capture.config->count->regions ?: "thread";
	if (!config.sampling)
		spare_counters(&recorder->capture.count, &config);
	return regions_turn_on(&recorder->rings, &reader, &config);
}

static int choose_destination(struct destination *destination, const struct record_config *config)
{
	if (config->fd)
		return destination_adopt(destination, config->fd);
	return destination_choose(destination, config->outfile ?: RECORDER_DEFAULT_FILE,
				  config->is_named_in_full);
}

static int prepare(struct recorder *recorder)
{
	struct capture *capture = &recorder->capture;
	int err = choose_destination(&recorder->destination, capture->config);

	inheritance_save(&recorder->inherited);
	if (!err)
		err = session_check(pmu_machine_open(&recorder->machine, capture->count.backend));
	for_each_source(source, recorder)
		if (!err && source->prepare)
			err = source->prepare(capture);
	if (!err)
		err = open_rings(recorder);
	return err ?: count_open(&recorder->count, &capture->count, 0, &recorder->inherited);
}

int recorder_open(struct recorder **recorderp, const struct record_config *config)
{
	struct recorder *recorder = g_new0(struct recorder, 1);
	int err;

	recorder->capture.config = config;
	recorder->capture.count = *config->count;
	recorder->capture.count.regions = NULL;
	recorder->capture.count.switch_ns = 0;
	recorder->capture.event_ids = g_array_new(false, false, sizeof(uint64_t));
	err = prepare(recorder);
	if (err)
		recorder_close(recorder);
	else
		*recorderp = recorder;
	return err;
}

static void meet_tasks(struct capture *capture)
{
	const struct pmu_sampling *sampling = pmu_session_sampling(capture->session);

	capture->catalog = catalog_new();
	capture->code = code_new(capture->journal);
	capture->tasks = tasks_new(capture->journal, capture->code, capture->catalog,
				   sampling && sampling->flags & PMU_SAMPLING_TASKS);
	for (size_t i = 0; i < capture->count.nr_attachments; i++)
		tasks_attach(capture->tasks, capture->count.attachments[i].id);
}

static int begin(struct recorder *recorder)
{
	struct destination *destination = &recorder->destination;
	struct capture *capture = &recorder->capture;

	capture->pid = count_command_pid(recorder->count);
	capture->session = count_session(recorder->count);
	if (destination_open(destination))
		return -EIO;
	signals_survive_failed_writes();
	if (journal_open(&capture->journal, destination->fd, destination->name) ||
	    facts_record_beginning(capture, recorder->machine))
		return -EIO;
	meet_tasks(capture);
	for_each_source(source, recorder)
		if (source->begin)
			source->begin(capture);
	for_each_source(source, recorder)
		if (source->attach && source->attach(capture))
			return -EIO;
	return journal_flush(capture->journal);
}

/* The kernel's news of threads and mappings comes first, since the rings' records need it. */
static int drain(struct recorder *recorder, bool is_last_time)
{
	int err = 0;

	recorder->has_run = true;
	for_each_source(source, recorder)
		if (!err && source->drain)
			err = source->drain(&recorder->capture, is_last_time);
	if (!err && recorder->rings)
		err = is_last_time ? rings_finish(recorder->rings) : rings_drain(recorder->rings);
	for_each_source(source, recorder)
		if (!err && source->digest)
			source->digest(&recorder->capture, is_last_time);
	for_each_source(source, recorder)
		if (!err && is_last_time && source->conclude)
			source->conclude(&recorder->capture);
	return err;
}

/* A full disk is no reason to end the command, and its rings must still be emptied. */
static int attend(void *data)
{
	struct recorder *recorder = data;
	struct capture *capture = &recorder->capture;
	int err = drain(recorder, false);
	uint64_t now = clock_now_ns();

	if (err || now - recorder->flushed_ns < FLUSH_NS / 2)
		return err;
	recorder->flushed_ns = now;
	tasks_end_round(capture->tasks);
	err = journal_flush(capture->journal);
	return capture->count.command ? 0 : err;
}

static int conclude(void *data, struct result *result)
{
	struct recorder *recorder = data;
	struct journal *journal = recorder->capture.journal;
	int err;

	tasks_end_round(recorder->capture.tasks);
	err = drain(recorder, true);
	if (err)
		return err;
	journal_warn_lines(journal, recorder->rings ? rings_trouble(recorder->rings) : NULL);
	journal_warn_lines(journal, result->note);
	if (facts_record_end(&recorder->capture, result))
		return -EIO;
	free(result->note);
	if (string_copy(&result->note, journal_warnings(journal)) || journal_finish(journal))
		return -EIO;
	return destination_close(&recorder->destination);
}

static struct observer observer_for(struct recorder *recorder)
{
	struct observer observer = { attend, conclude, recorder, .period_ns = FLUSH_NS };

	if (recorder->capture.count.sampling)
		observer.fds[observer.nr_fds++] = pmu_session_poll_fd(recorder->capture.session);
	if (recorder->rings)
		observer.fds[observer.nr_fds++] = rings_fd(recorder->rings);
	for_each_source(source, recorder)
		if (source->poll_fd)
			observer.fds[observer.nr_fds++] = source->poll_fd(&recorder->capture);
	return observer;
}

int recorder_run(struct recorder *recorder, struct result *result)
{
	struct observer observer;
	int status = STATUS_FAILED;

	if (!begin(recorder)) {
		observer = observer_for(recorder);
		status = count_run(recorder->count, NULL, &observer, result);
	}
	if (status && !recorder->has_run)
		destination_undo(&recorder->destination);
	else if (status && recorder->destination.fd)
		journal_flush(recorder->capture.journal);
	return status;
}

const struct capture *recorder_capture(const struct recorder *recorder)
{
	return &recorder->capture;
}

const char *recorder_file(const struct recorder *recorder)
{
	return recorder->destination.name;
}

void recorder_print_notes(const struct result *result)
{
	message_lines(result->note);
}

static void list_amounts(const struct recorder *recorder, GString *line)
{
	for_each_source(source, recorder) {
		uint64_t amount = recorder->capture.amounts[id];
		bool is_only_serving = source->serves &&
				       !(recorder->capture.config->sources & SOURCE_BIT(id));

		if (!amount && (source->is_always_on || is_only_serving))
			continue;
		g_string_append_printf(line, "%s%" PRIu64 " %s", line->len ? ", " : "", amount,
				       amount == 1 ? source->one : source->many);
		if (source->summarize)
			source->summarize(&recorder->capture, line);
	}
}

void recorder_print_summary(const struct recorder *recorder)
{
	const struct destination *destination = &recorder->destination;
	g_autoptr(GString) amounts = g_string_new("");

	list_amounts(recorder, amounts);
	message("wrote %s to %s%s%s", amounts->str, destination->name,
		destination->kept ? "; the earlier one is " : "", destination->kept ?: "");
	if (recorder->capture.nr_dropped)
		message("%" PRIu64 " records were dropped inside the program, as happens in signal "
			"handlers that interrupt the recording",
			recorder->capture.nr_dropped);
}

void recorder_close(struct recorder *recorder)
{
	struct capture *capture = &recorder->capture;

	if (recorder->count)
		count_close(recorder->count);
	rings_close(recorder->rings);
	for_each_source(source, recorder)
		if (source->release)
			source->release(capture);
	tasks_free(capture->tasks);
	code_free(capture->code);
	if (capture->catalog)
		catalog_free(capture->catalog);
	journal_close(capture->journal);
	g_array_unref(capture->event_ids);
	pmu_machine_close(recorder->machine);
	destination_free(&recorder->destination);
	g_free(recorder);
}
