// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "region/log.h"
#include "ring/key.h"

static int fail_collector(void)
{
	pmui_regions_turn_off();
	return pmui_fail(-EPIPE, "the collector has ended, so regions are off from now on");
}

static size_t text_size(const char *text)
{
	return strnlen(text, PMU_REGION_NAME_MAX) + 1;
}

/* Returns the place for the next text. */
static char *put_text(char *place, const char *text)
{
	char *end = mempcpy(place, text, text_size(text) - 1);

	*end = '\0';
	return end + 1;
}

static int write_text(struct pmui_log *log, enum pmui_record_kind kind, uint32_t id,
		      const char *text)
{
	struct pmui_text_record *record;

	record = pmui_ring_reserve(&log->ring, kind, id,
				   roundup(sizeof(*record) + text_size(text), 8));
	if (!record)
		return fail_collector();
	put_text(record->text, text);
	pmui_ring_commit(&log->ring, &record->record);
	return 0;
}

int pmui_log_define_name(struct pmui_log *log, const char *text, uint32_t *id)
{
	*id = log->nr_names++;
	return write_text(log, PMUI_RECORD_NAME, *id, text);
}

int pmui_log_problem(struct pmui_log *log, enum pmui_problem_kind kind, const char *text)
{
	return write_text(log, PMUI_RECORD_PROBLEM, kind, text);
}

static int write_event(struct pmui_log *log, uint32_t id, const struct pmu_event *event,
		       const char *detail)
{
	const char *unit = event->unit ?: "";
	struct pmui_event_record *record;
	size_t size = sizeof(*record) + text_size(event->name) + text_size(unit) +
		      text_size(detail);

	record = pmui_ring_reserve(&log->ring, PMUI_RECORD_EVENT, id, roundup(size, 8));
	if (!record)
		return fail_collector();
	record->scale = event->scale;
	record->levels = event->levels;
	record->reserved = 0;
	put_text(put_text(put_text(record->texts, event->name), unit), detail);
	pmui_ring_commit(&log->ring, &record->record);
	return 0;
}

static int write_events(struct pmui_log *log)
{
	struct pmu_snapshot *snapshot;
	int err = pmu_snapshot_take(&snapshot, log->session);

	if (err)
		return err;
	for (size_t i = 0; !err && i < log->nr_counts; i++)
		err = write_event(log, i, pmu_session_event(log->session, i),
				  pmu_snapshot_count_detail(snapshot, PMU_TOTAL, i) ?: "");
	pmu_snapshot_free(snapshot);
	return err;
}

static int start_session(struct pmu_session **session, const struct pmui_setup *setup)
{
	int err = pmu_session_open(session, setup->events, &setup->options);

	if (!err)
		err = pmu_session_start(*session);
	if (err) {
		pmu_session_close(*session);
		*session = NULL;
	}
	return err;
}

/* Threads that raced to open it would each take counters, so the others wait for the first. */
static int share_session(struct pmu_session **session, const struct pmui_setup *setup)
{
	struct pmui_process *process = setup->process;
	int err = 0;

	pthread_mutex_lock(&process->lock);
	if (!process->session)
		err = start_session(&process->session, setup);
	*session = process->session;
	pthread_mutex_unlock(&process->lock);
	return err;
}

static void drop_counts(struct pmui_log *log)
{
	if (!log->setup->counts_process)
		pmu_session_close(log->session);
	free(log->counts);
	log->session = NULL;
	log->counts = NULL;
	log->nr_counts = 0;
}

static int add_counts(struct pmui_log *log)
{
	int err = log->setup->counts_process ? share_session(&log->session, log->setup) :
					       start_session(&log->session, log->setup);

	if (err)
		return err;
	log->nr_counts = pmu_session_nr_events(log->session);
	log->counts = calloc(log->nr_counts, sizeof(*log->counts));
	return log->counts ? write_events(log) : pmui_fail_memory();
}

int pmui_log_open(struct pmui_log *log, const struct pmui_setup *setup, size_t ring_size)
{
	int err;

	*log = (struct pmui_log){ .setup = setup };
	err = pmui_ring_open(&log->ring, &setup->link, ring_size);
	if (err == -EPIPE)
		pmui_regions_turn_off();
	if (err)
		return err;
	log->generation = pmui_setup_generation(setup);
	if (!setup->events || !add_counts(log))
		return 0;
	drop_counts(log);
	return pmui_log_problem(log, PMUI_PROBLEM_NO_COUNTS, pmu_error_message());
}

void pmui_log_close(struct pmui_log *log)
{
	if (!log->generation)
		return;
	/* The ring is not mapped in a child. */
	if (pmui_log_is_ours(log))
		pmui_ring_close(&log->ring);
	drop_counts(log);
	log->generation = 0;
}

/* A program that closes descriptors at will can take the session's from under it. */
static void give_up_counting(struct pmui_log *log)
{
	for (size_t i = 0; i < log->nr_counts; i++) {
		log->counts[i].status = PMU_STATUS_PARTIAL;
		log->counts[i].reason = PMU_REASON_LOST_THREADS;
	}
	/* Closing it would close whatever has those numbers now. */
	log->session = NULL;
}

void pmui_log_read_counts(struct pmui_log *log, struct pmui_ring_count *out)
{
	if (log->session && pmu_session_read(log->session, log->counts, log->nr_counts))
		give_up_counting(log);
	for (const struct pmu_count *count = log->counts; count < log->counts + log->nr_counts;
	     count++)
		*out++ = (struct pmui_ring_count){ count->raw, count->enabled_ns, count->running_ns,
						   count->status, count->reason };
}

int pmui_log_point(struct pmui_log *log, enum pmui_record_kind kind, uint32_t id, int64_t value)
{
	struct pmui_point_record *point;

	point = pmui_ring_reserve(&log->ring, kind, id,
				  sizeof(*point) + log->nr_counts * sizeof(*point->counts));
	if (!point)
		return fail_collector();
	point->value = value;
	/* Reading the counters is the slow part, and is kept out of the region's time. */
	if (kind != PMUI_RECORD_BEGIN)
		point->time_ns = pmui_now_ns();
	pmui_log_read_counts(log, point->counts);
	if (kind == PMUI_RECORD_BEGIN)
		point->time_ns = pmui_now_ns();
	pmui_ring_commit(&log->ring, &point->record);
	return 0;
}

int pmui_log_use(struct pmui_log *log, uint32_t id, bool is_write)
{
	struct pmui_point_record *point;

	point = pmui_ring_reserve(&log->ring, PMUI_RECORD_USE, id, sizeof(*point));
	if (!point)
		return fail_collector();
	point->value = is_write;
	point->time_ns = pmui_now_ns();
	pmui_ring_commit(&log->ring, &point->record);
	return 0;
}

static pmui_area_named *named_hook;

/* A failure is none of the program's, so dlerror() is not to show it. */
static void find_hook(void)
{
	named_hook = dlsym(RTLD_DEFAULT, PMUI_AREA_NAMED_HOOK);
	if (!named_hook)
		dlerror();
}

/* A tracer that sums accesses inside the process has a map of its own. */
static void tell_tracer(uintptr_t start, size_t size, uint64_t key)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_hook);
	if (named_hook)
		named_hook(start, size, key);
}

int pmui_log_area(struct pmui_log *log, const char *name, uintptr_t start, size_t size)
{
	uint64_t key = name ? pmui_text_key(PMUI_KEY_NAMED, name) : 0;
	struct pmui_area_record *record;

	record = pmui_ring_reserve(&log->ring, PMUI_RECORD_AREA,
				   name ? PMUI_AREA_SET : PMUI_AREA_CLEAR,
				   roundup(sizeof(*record) + text_size(name ?: ""), 8));
	if (!record)
		return fail_collector();
	record->start = start;
	record->length = size;
	record->key = name ? key : PMUI_LAYER_NAMES;
	put_text(record->text, name ?: "");
	record->time_ns = pmui_now_ns();
	pmui_ring_commit(&log->ring, &record->record);
	tell_tracer(start, size, key);
	return 0;
}
