// SPDX-License-Identifier: MIT
/* Why threads wait. */
#include <inttypes.h>

#include "view/findings/inquiry.h"

/* As the view spells them. */
static const char *const locks[] = { "mutex", "rwlock", NULL };
static const char *const meetings[] = { "barrier", "OpenMP barrier", "condition", "semaphore",
					NULL };

/* The threads that mostly waited for one other. */
struct queue {
	guint nr;
	uint64_t wait_ns;
	uint64_t work_ns;
};

static uint64_t work_ns(struct cursor thread)
{
	uint64_t total_ns = cursor_whole(thread, "total_ns");

	return total_ns - MIN(total_ns, cursor_whole(thread, "wait_ns"));
}

/* A thread that only joins the others is no worker, and its waiting is no loss. */
static uint64_t workers_ns(struct cursor threads)
{
	uint64_t total_ns = cursor_sum(threads, "total_ns");

	return total_ns - MIN(total_ns, cursor_sum(threads, "join_ns"));
}

/* Its waiting for the work of its main waker.  One wait on a condition is a thread lying idle. */
static uint64_t held_ns(struct cursor thread)
{
	uint64_t ns = cursor_whole(thread, "barrier_ns") +
		      cursor_whole(thread, "openmp_barrier_ns");

	if (cursor_whole(thread, "waits") > 1)
		ns += cursor_whole(thread, "condition_ns") + cursor_whole(thread, "semaphore_ns");
	return MIN(ns, cursor_whole(thread, "waker_ns"));
}

static void enqueue(GHashTable *queues, struct cursor thread)
{
	struct queue *queue = g_hash_table_lookup(queues, thread_key(thread, "waker_tid"));

	if (!queue) {
		queue = g_new0(struct queue, 1);
		g_hash_table_insert(queues, thread_key(thread, "waker_tid"), queue);
	}
	queue->nr++;
	queue->wait_ns += held_ns(thread);
	queue->work_ns += work_ns(thread);
}

static struct cursor busiest_site(const struct inquiry *inquiry, const char *const *kinds)
{
	struct cursor busiest = { 0 };

	for_each_row(site, inquiry_read(inquiry, &view_sync, "site"))
		if (g_strv_contains(kinds, cursor_text(site, "kind")) &&
		    cursor_whole(site, "wait_ns") > cursor_whole(busiest, "wait_ns"))
			busiest = site;
	return busiest;
}

static void add_slow_thread(struct inquiry *inquiry, struct cursor slow, const struct queue *queue,
			    double percent)
{
	g_autofree char *thread = spell_thread(slow);

	inquiry_begin(inquiry, &(struct finding){ .kind = "slow-thread",
						  .is_problem = true,
						  .percent = percent,
						  .subject = "thread",
						  .name = cursor_text(slow, "thread"),
						  .who = slow,
						  .where = busiest_site(inquiry, meetings) });
	inquiry_say(inquiry, "%s keeps %u other%s waiting", thread, queue->nr,
		    queue->nr == 1 ? "" : "s");
	inquiry_say(inquiry,
		    "It works %s, they %s on average; waiting for it takes %.0f%% of the time",
		    spell_time(work_ns(slow)).text, spell_time(queue->work_ns / queue->nr).text,
		    percent);
}

void find_slow_thread(struct inquiry *inquiry)
{
	g_autoptr(GHashTable) queues = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct cursor threads = inquiry_read(inquiry, &view_sync, NULL), slow = { 0 };
	const struct queue *worst = &(struct queue){ 0 };
	double percent;

	for_each_row(thread, threads)
		if (held_ns(thread))
			enqueue(queues, thread);
	for_each_row(thread, threads) {
		const struct queue *queue = g_hash_table_lookup(queues, thread_key(thread, "tid"));

		if (queue && queue->wait_ns > worst->wait_ns &&
		    is_slow(work_ns(thread), queue->work_ns / queue->nr)) {
			worst = queue;
			slow = thread;
		}
	}
	percent = percent_of(worst->wait_ns, workers_ns(threads));
	if (worst->nr && percent >= LEAST_LOSS_PERCENT)
		add_slow_thread(inquiry, slow, worst, percent);
}

void find_contention(struct inquiry *inquiry)
{
	struct cursor threads = inquiry_read(inquiry, &view_sync, NULL);
	struct cursor site = busiest_site(inquiry, locks);
	uint64_t locked_ns = cursor_sum(threads, "mutex_ns") + cursor_sum(threads, "rwlock_ns");
	double percent = percent_of(locked_ns, workers_ns(threads));
	const char *name = cursor_text(site, "caller") ?: UNKNOWN_NAME;

	if (percent < LEAST_LOSS_PERCENT || !cursor_has_row(site))
		return;
	inquiry_begin(inquiry, &(struct finding){ .kind = "contention",
						  .is_problem = true,
						  .percent = percent,
						  .subject = "function",
						  .name = name,
						  .where = site });
	inquiry_say(inquiry, "Waiting for locks takes %.0f%% of the threads' time", percent);
	inquiry_say(inquiry, "The most at one site: %s in %s",
		    spell_time(cursor_whole(site, "wait_ns")).text, name);
}
