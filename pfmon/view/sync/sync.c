// SPDX-License-Identifier: MIT
/* How long threads waited for each other, where, and for whom. */
#include <inttypes.h>

#include "base/compare.h"
#include "view/mpi/sites.h"
#include "view/sync/groups.h"
#include "view/sync/presence.h"
#include "view/view.h"

#define USUAL_TOP 40

enum grouping {
	BY_THREAD,
	BY_OBJECT,
	BY_SITE,
	BY_WAKER,
	BY_WAIT,
};

static const char *const groupings[] = { "thread", "object", "site", "waker", "wait", NULL };

struct sync {
	const struct recording *recording;
	enum grouping by;
	struct table *table;
	struct sites *sites;
	struct wakeups *wakeups;
	struct presences presences;
	struct groups groups;
	bool has_waits;
	uint64_t wait_ns; /* these two are of those that pass the filter */
	uint64_t nr_unfinished;
};

static const struct column thread_columns[] = {
	{ "rank", "Rank", COLUMN_ID },
	{ "pid", NULL, COLUMN_ID },
	{ "tid", "TID", COLUMN_ID },
	{ "thread", "Thread", COLUMN_TEXT },
};

static const struct column object_columns[] = {
	{ "kind", "Kind", COLUMN_TEXT },
	{ "object", "Object", COLUMN_TEXT },
};

static const struct column sum_columns[] = {
	{ "waits", "Waits", COLUMN_COUNT },	{ "wait_ns", "Waited", COLUMN_NS },
	{ "percent", "Share", COLUMN_PERCENT }, { "max_ns", NULL, COLUMN_NS },
	{ "unfinished", NULL, COLUMN_COUNT },
};

/* The last are by enum pmu_wait_kind. */
static const struct column life_columns[] = {
	{ "total_ns", NULL, COLUMN_NS },
	{ "off_cpu_ns", "Off CPU", COLUMN_NS },
	{ "preempted_ns", "Preempted", COLUMN_NS },
	{ "mutex_ns", NULL, COLUMN_NS },
	{ "condition_ns", NULL, COLUMN_NS },
	{ "barrier_ns", NULL, COLUMN_NS },
	{ "join_ns", NULL, COLUMN_NS },
	{ "openmp_barrier_ns", NULL, COLUMN_NS },
	{ "rwlock_ns", NULL, COLUMN_NS },
	{ "semaphore_ns", NULL, COLUMN_NS },
};

G_STATIC_ASSERT(G_N_ELEMENTS(life_columns) == 3 + NR_WAIT_KINDS);

static const struct column waker_columns[] = {
	{ "waker_tid", "Waker", COLUMN_ID },
	{ "waker", NULL, COLUMN_TEXT },
	{ "waker_function", "In function", COLUMN_TEXT },
	{ "waker_region", "In region", COLUMN_TEXT },
	{ "waker_ns", NULL, COLUMN_NS },
};

static struct group_key key_of(struct sync *sync, const struct wait *wait)
{
	const struct thread *thread = wait->track->thread;

	switch (sync->by) {
	case BY_THREAD:
		return (struct group_key){ .thread = thread };
	case BY_OBJECT:
		return (struct group_key){ .part = thread->part,
					   .pid = thread->pid,
					   .kind = wait->kind,
					   .number = wait->object };
	case BY_SITE:
		return (struct group_key){ .kind = wait->kind,
					   .site = sites_find(sync->sites, wait->location) };
	case BY_WAKER:
		return group_key_of_waker(wait);
	default:
		return (struct group_key){ .number = sync->groups.all->len };
	}
}

static void add_wait(void *state, const struct wait *wait)
{
	struct sync *sync = state;
	const struct filter *filter = &sync->recording->filter;
	uint64_t ns = filter_shown_ns(filter, wait->begin_ns, wait->end_ns);
	struct group_key key;

	sync->has_waits = true;
	if (wait->waker)
		presence_of(&sync->presences, wait->waker)->is_known = true;
	if (!filter_passes_thread(filter, wait->track->thread) ||
	    !(ns || filter_passes_time(filter, wait->begin_ns)))
		return;
	key = key_of(sync, wait);
	groups_add(&sync->groups, &key, wait, ns);
	sync->wait_ns = time_add(sync->wait_ns, ns);
	sync->nr_unfinished += wait->is_unfinished;
}

static void *open_sync(const struct recording *recording, const struct view_options *options)
{
	struct sync *sync = g_new(struct sync, 1);

	*sync = (struct sync){ recording, MAX(view_grouping(&view_sync, options), 0), table_new(),
			       .wakeups = wakeups_new(recording, add_wait, sync) };
	sync->sites = sites_new(&sync->table->notes);
	presences_init(&sync->presences, &recording->filter);
	groups_init(&sync->groups);
	return sync;
}

static void hear(void *state, const struct track *track, const struct pmu_record *record)
{
	struct sync *sync = state;

	presences_hear(&sync->presences, track, record);
	wakeups_hear(sync->wakeups, track, record);
}

static void put_thread(struct table *table, const struct thread *thread)
{
	table_put_rank(table, thread->part->rank);
	table_put_id(table, thread->pid);
	table_put_id(table, thread->tid);
	table_put_text(table, thread->name);
}

static void put_object(struct table *table, const struct wait *wait)
{
	char address[sizeof("0x") + 16];

	snprintf(address, sizeof(address), "%#" PRIx64, wait->object);
	table_put_text(table, wait->kind);
	table_put_text(table, wait->object ? address : NULL);
}

static void put_sums(struct table *table, const struct group *group, uint64_t whole_ns)
{
	table_put_whole(table, group->nr_waits);
	table_put_whole(table, group->wait_ns);
	table_put_percent(table, group->wait_ns, whole_ns);
	table_put_whole(table, group->max_ns);
	table_put_whole(table, group->nr_unfinished);
}

static void put_waker(struct table *table, const struct cause *cause)
{
	if (!cause) {
		for (size_t i = 0; i < G_N_ELEMENTS(waker_columns); i++)
			table_put_null(table);
		return;
	}
	table_put_id(table, cause->key.waker_tid);
	table_put_text(table, cause->waker ? cause->waker->name : NULL);
	table_put_text(table, cause->key.waker_function ? cause->key.waker_function->name : NULL);
	table_put_text(table, cause->key.waker_region);
	table_put_whole(table, cause->wait_ns);
}

static void begin_threads(struct table *table)
{
	table_add_columns(table, thread_columns, G_N_ELEMENTS(thread_columns));
	table_add_columns(table, sum_columns, G_N_ELEMENTS(sum_columns));
	table_add_columns(table, life_columns, G_N_ELEMENTS(life_columns));
	table_add_section(
		table, "Each thread's share of its time spent waiting, and who ended most of it");
}

static void put_thread_row(struct sync *sync, const struct group *group)
{
	uint64_t total_ns = presence_total_ns(&sync->presences, group->key.thread);
	const struct presence *presence = presence_of(&sync->presences, group->key.thread);
	struct table *table = sync->table;

	put_thread(table, group->key.thread);
	put_sums(table, group, total_ns);
	table_put_whole(table, total_ns);
	if (presence->switches) {
		table_put_whole(table, presence->off_cpu_ns);
		table_put_whole(table, presence->preempted_ns);
	} else {
		table_put_null(table);
		table_put_null(table);
	}
	for (size_t i = 0; i < NR_WAIT_KINDS; i++)
		table_put_whole(table, group->kind_ns[i]);
}

static void begin_objects(struct table *table)
{
	table_add_column(table, "rank", "Rank", COLUMN_ID);
	table_add_column(table, "pid", "PID", COLUMN_ID);
	table_add_columns(table, object_columns, G_N_ELEMENTS(object_columns));
	table_add_columns(table, sum_columns, G_N_ELEMENTS(sum_columns));
	table_add_site_columns(table);
	table_add_section(
		table, "Waits by object, with the site of the longest, and who ended most of them");
}

static void put_object_row(struct sync *sync, const struct group *group)
{
	table_put_rank(sync->table, group->key.part->rank);
	table_put_id(sync->table, group->key.pid);
	put_object(sync->table, &group->longest);
	put_sums(sync->table, group, sync->wait_ns);
	table_put_site(sync->table, sites_find(sync->sites, group->longest.location));
}

static void begin_sites(struct table *table)
{
	table_add_site_columns(table);
	table_add_column(table, "kind", "Kind", COLUMN_TEXT);
	table_add_columns(table, sum_columns, G_N_ELEMENTS(sum_columns));
	table_add_section(table, "Waits by site, and who ended most of them");
}

static void put_site_row(struct sync *sync, const struct group *group)
{
	table_put_site(sync->table, group->key.site);
	table_put_text(sync->table, group->key.kind);
	put_sums(sync->table, group, sync->wait_ns);
}

static void begin_wakers(struct table *table)
{
	table_add_column(table, "rank", "Rank", COLUMN_ID);
	table_add_columns(table, sum_columns, G_N_ELEMENTS(sum_columns));
	table_add_section(table, "Waits by the thread that ended them, and what it was running");
}

static void put_waker_row(struct sync *sync, const struct group *group)
{
	table_put_rank(sync->table, group->key.part->rank);
	put_sums(sync->table, group, sync->wait_ns);
}

static void begin_waits(struct table *table)
{
	table_add_column(table, "begin_ns", "Began", COLUMN_NS);
	table_add_column(table, "wait_ns", "Waited", COLUMN_NS);
	table_add_column(table, "unfinished", NULL, COLUMN_COUNT);
	table_add_columns(table, thread_columns, G_N_ELEMENTS(thread_columns));
	table_add_columns(table, object_columns, G_N_ELEMENTS(object_columns));
	table_add_site_columns(table);
	table_add_section(table, "Waits, the longest first");
}

static void put_wait_row(struct sync *sync, const struct group *group)
{
	const struct wait *wait = &group->longest;

	table_put_whole(sync->table, wait->begin_ns);
	table_put_whole(sync->table, group->wait_ns);
	table_put_whole(sync->table, group->nr_unfinished);
	put_thread(sync->table, wait->track->thread);
	put_object(sync->table, wait);
	table_put_site(sync->table, sites_find(sync->sites, wait->location));
}

/* Every row ends with its waker. */
static const struct {
	void (*begin)(struct table *table);
	void (*put_row)(struct sync *sync, const struct group *group);
} shapes[] = {
	[BY_THREAD] = { begin_threads, put_thread_row },
	[BY_OBJECT] = { begin_objects, put_object_row },
	[BY_SITE] = { begin_sites, put_site_row },
	[BY_WAKER] = { begin_wakers, put_waker_row },
	[BY_WAIT] = { begin_waits, put_wait_row },
};

/* One that never waited may be the one that all the others waited for. */
static void add_other_threads(struct sync *sync)
{
	const GPtrArray *threads = sync->recording->threads;

	for (guint i = 0; i < threads->len; i++) {
		const struct thread *thread = threads->pdata[i];

		if (presence_of(&sync->presences, thread)->is_known &&
		    filter_passes_thread(&sync->recording->filter, thread) &&
		    presence_total_ns(&sync->presences, thread))
			groups_get(&sync->groups, &(struct group_key){ .thread = thread });
	}
}

static int by_time_waited(const void *one, const void *other)
{
	const struct group *a = *(void *const *)one, *b = *(void *const *)other;

	return COMPARE(b->wait_ns, a->wait_ns);
}

static void add_notes(struct sync *sync)
{
	struct notes *notes = &sync->table->notes;

	if (sync->nr_unfinished)
		notes_add(notes,
			  "waits that never ended, and count until their thread did: %" PRIu64,
			  sync->nr_unfinished);
	if (sync->by == BY_THREAD && sync->has_waits && !sync->presences.has_switches)
		notes_add(notes, "the recording has no context switches, so shares are of the "
				 "whole run, and not of each thread's life");
	if (!sync->has_waits && sync->presences.has_switches) {
		notes_add(notes, "no thread was seen to wait for another");
		sync->table->explains_emptiness = true;
	}
}

static struct table *finish(void *state)
{
	struct sync *sync = state;
	struct table *table = sync->table;
	GPtrArray *groups = sync->groups.all;

	if (sync->by == BY_THREAD && (sync->has_waits || sync->presences.has_switches))
		add_other_threads(sync);
	g_ptr_array_sort(groups, by_time_waited);
	shapes[sync->by].begin(table);
	table_add_columns(table, waker_columns, G_N_ELEMENTS(waker_columns));
	for (guint i = 0; i < groups->len; i++) {
		const struct group *group = groups->pdata[i];

		shapes[sync->by].put_row(sync, group);
		put_waker(table, group->cause);
	}
	table->usual_top = sync->by == BY_THREAD ? 0 : USUAL_TOP;
	add_notes(sync);
	groups_clear(&sync->groups);
	presences_clear(&sync->presences);
	wakeups_free(sync->wakeups);
	sites_free(sync->sites);
	g_free(sync);
	return table;
}

const struct view view_sync = {
	.name = "sync",
	.help = "how long threads waited for each other, and for whom",
	.advice = NO_WAITS,
	.groupings = groupings,
	.may_be_default = true,
	.hears_all = true,
	.open = open_sync,
	.hear = hear,
	.finish = finish,
};
