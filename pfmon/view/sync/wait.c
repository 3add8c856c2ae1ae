// SPDX-License-Identifier: MIT
#include "view/sync/history.h"
#include "view/sync/wait.h"

/* A thread of the file being read, which may have ended waits. */
struct waker {
	const struct thread *thread; /* known at the file's end */
	struct history history;
	GArray *pending; /* the places of the waits that have yet to get its region */
};

struct wakeups {
	const struct recording *recording;
	void (*visit)(void *data, const struct wait *wait);
	void *data;
	GArray *waits;
	GHashTable *wakers; /* by tid */
};

static const struct {
	const char *kind, *name;
} kinds[] = {
	[PMU_WAIT_MUTEX] = { "mutex", "mutex wait" },
	[PMU_WAIT_CONDITION] = { "condition", "condition wait" },
	[PMU_WAIT_BARRIER] = { "barrier", "barrier wait" },
	[PMU_WAIT_JOIN] = { "join", "join wait" },
	[PMU_WAIT_OPENMP_BARRIER] = { "OpenMP barrier", "OpenMP barrier wait" },
	[PMU_WAIT_RWLOCK] = { "rwlock", "rwlock wait" },
	[PMU_WAIT_SEMAPHORE] = { "semaphore", "semaphore wait" },
	[NR_WAIT_KINDS] = { UNKNOWN_NAME, "wait" },
};

static void free_waker(void *data)
{
	struct waker *waker = data;

	history_clear(&waker->history);
	g_array_unref(waker->pending);
	g_free(waker);
}

struct wakeups *wakeups_new(const struct recording *recording,
			    void (*visit)(void *data, const struct wait *wait), void *data)
{
	struct wakeups *wakeups = g_new(struct wakeups, 1);

	*wakeups =
		(struct wakeups){ recording, visit, data,
				  .waits = g_array_new(false, false, sizeof(struct wait)),
				  .wakers = g_hash_table_new_full(NULL, NULL, NULL, free_waker) };
	return wakeups;
}

void wakeups_free(struct wakeups *wakeups)
{
	g_array_unref(wakeups->waits);
	g_hash_table_unref(wakeups->wakers);
	g_free(wakeups);
}

static struct waker *waker_of(struct wakeups *wakeups, pid_t tid)
{
	struct waker *waker = g_hash_table_lookup(wakeups->wakers, GINT_TO_POINTER(tid));

	if (waker)
		return waker;
	waker = g_new(struct waker, 1);
	*waker = (struct waker){ .pending = g_array_new(false, false, sizeof(guint)) };
	history_init(&waker->history);
	g_hash_table_insert(wakeups->wakers, GINT_TO_POINTER(tid), waker);
	return waker;
}

static void add_wait(struct wakeups *wakeups, const struct track *track,
		     const struct pmu_record *record)
{
	const struct part *part = track->thread->part;
	const uint64_t *fields = record->fields;
	size_t kind = MIN(fields[PMU_WAIT_KIND], NR_WAIT_KINDS);
	struct wait wait = { .track = track,
			     .code = kind,
			     .kind = kinds[kind].kind,
			     .name = kinds[kind].name,
			     .object = fields[PMU_WAIT_OBJECT],
			     .location = part_location(part, fields[PMU_WAIT_LOCATION]),
			     .begin_ns = record->time_ns,
			     .end_ns = time_add(record->time_ns, fields[PMU_WAIT_DURATION_NS]),
			     .is_unfinished = fields[PMU_WAIT_IS_UNFINISHED],
			     .waker_tid = (pid_t)fields[PMU_WAIT_WAKER_TID] };

	if (wait.waker_tid) {
		wait.woken_ns = MIN(time_add(wait.begin_ns, fields[PMU_WAIT_WOKEN_NS]),
				    wait.end_ns);
		if (fields[PMU_WAIT_WAKER_LOCATION])
			wait.waker_location = part_location(part, fields[PMU_WAIT_WAKER_LOCATION]);
		g_array_append_val(waker_of(wakeups, wait.waker_tid)->pending, wakeups->waits->len);
	}
	g_array_append_val(wakeups->waits, wait);
}

static void find_region(struct wait *wait, const struct waker *waker)
{
	wait->waker_region = history_region(&waker->history, wait->begin_ns, wait->woken_ns);
}

/* Keeps memory bounded in a recording of many regions. */
static void shorten_history(struct wakeups *wakeups, struct waker *waker, uint64_t horizon_ns)
{
	for (guint i = waker->pending->len; i--;) {
		struct wait *wait = &g_array_index(wakeups->waits, struct wait,
						   g_array_index(waker->pending, guint, i));

		if (wait->woken_ns < horizon_ns) {
			find_region(wait, waker);
			g_array_remove_index_fast(waker->pending, i);
		}
	}
	history_forget(&waker->history);
}

static void follow_region(struct wakeups *wakeups, const struct track *track,
			  const struct pmu_record *record)
{
	const char *region = part_name(track->thread->part, record->fields[PMU_POINT_NAME])->text;
	struct waker *waker = waker_of(wakeups, track->thread->tid);
	uint64_t horizon_ns = history_horizon(&waker->history);

	if (horizon_ns)
		shorten_history(wakeups, waker, horizon_ns);
	if (record->kind == PMU_RECORD_BEGIN)
		history_begin(&waker->history, region, record->time_ns);
	else
		history_end(&waker->history, region, record->time_ns);
}

static void find_threads(struct wakeups *wakeups, const struct part *part)
{
	const GPtrArray *threads = wakeups->recording->threads;

	for (guint i = 0; i < threads->len; i++) {
		const struct thread *thread = threads->pdata[i];

		if (thread->part == part)
			waker_of(wakeups, thread->tid)->thread = thread;
	}
}

static void find_regions(void *tid, void *value, void *waits)
{
	const struct waker *waker = value;

	for (guint i = 0; i < waker->pending->len; i++)
		find_region(&g_array_index((GArray *)waits, struct wait,
					   g_array_index(waker->pending, guint, i)),
			    waker);
}

static void end_part(struct wakeups *wakeups, const struct part *part)
{
	if (wakeups->waits->len)
		find_threads(wakeups, part);
	g_hash_table_foreach(wakeups->wakers, find_regions, wakeups->waits);
	for (guint i = 0; i < wakeups->waits->len; i++) {
		struct wait *wait = &g_array_index(wakeups->waits, struct wait, i);

		if (wait->waker_tid)
			wait->waker = waker_of(wakeups, wait->waker_tid)->thread;
		wakeups->visit(wakeups->data, wait);
	}
	g_array_set_size(wakeups->waits, 0);
	g_hash_table_remove_all(wakeups->wakers);
}

void wakeups_hear(struct wakeups *wakeups, const struct track *track,
		  const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_BEGIN || record->kind == PMU_RECORD_END)
		follow_region(wakeups, track, record);
	else if (record->kind == PMU_RECORD_WAIT)
		add_wait(wakeups, track, record);
	else if (record->kind == PMU_RECORD_TRACK_END && !record->track)
		end_part(wakeups, track->thread->part);
}
