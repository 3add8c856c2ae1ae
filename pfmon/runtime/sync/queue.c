// SPDX-License-Identifier: MIT
#include "base/hash.h"
#include "runtime/sync/board.h"
#include "runtime/sync/next.h"
#include "runtime/sync/queue.h"
#include "runtime/sync/site.h"

#define QUEUE_BITS 8

/* Objects share one by hash.  All zeroes is empty. */
struct queue {
	pthread_mutex_t lock;
	TAILQ_HEAD(, waiter) waiters; /* the oldest first */
	unsigned int nr_unwoken;      /* of them, with no waker.  It is also read with no lock */
};

static struct queue queues[1 << QUEUE_BITS];

#define for_each_waiter(waiter, queue, wanted)         \
	TAILQ_FOREACH(waiter, &(queue)->waiters, link) \
	if ((waiter)->object == (wanted))

static struct queue *queue_of(const void *object)
{
	return &queues[hash_index((uintptr_t)object, QUEUE_BITS)];
}

static struct queue *lock_queue(const void *object)
{
	struct queue *queue = queue_of(object);

	NEXT(pthread_mutex_lock)(&queue->lock);
	return queue;
}

static void unlock_queue(struct queue *queue)
{
	NEXT(pthread_mutex_unlock)(&queue->lock);
}

static bool has_waker(const struct waiter *waiter)
{
	return waiter->wait.waker.tid;
}

static void count_unwoken(struct queue *queue, int change)
{
	__atomic_store_n(&queue->nr_unwoken, queue->nr_unwoken + change, __ATOMIC_RELAXED);
}

static void set_waker(struct queue *queue, struct waiter *waiter, struct waker waker)
{
	count_unwoken(queue, has_waker(waiter) - !!waker.tid);
	waiter->wait.waker = waker;
}

void queue_join(struct waiter *waiter, enum pmu_wait_kind kind, const void *object,
		uintptr_t caller)
{
	uintptr_t site = site_in_program(caller);
	struct queue *queue;

	*waiter = (struct waiter){ .object = object };
	wait_begin(&waiter->wait, kind, (uintptr_t)object, site);
	waiter->arrival = waker_here(site);
	queue = lock_queue(object);
	if (TAILQ_EMPTY(&queue->waiters))
		TAILQ_INIT(&queue->waiters);
	TAILQ_INSERT_TAIL(&queue->waiters, waiter, link);
	count_unwoken(queue, 1);
	unlock_queue(queue);
}

static void leave(struct queue *queue, struct waiter *waiter)
{
	TAILQ_REMOVE(&queue->waiters, waiter, link);
	count_unwoken(queue, -!has_waker(waiter));
	unlock_queue(queue);
	wait_end(&waiter->wait);
}

static void wake(struct queue *queue, const void *object, struct waker waker, bool is_for_all)
{
	struct waiter *waiter;

	for_each_waiter(waiter, queue, object) {
		if (has_waker(waiter) || waiter->wait.begin_ns > waker.time_ns)
			continue;
		set_waker(queue, waiter, waker);
		if (!is_for_all)
			return;
	}
}

void queue_signal(const void *condition, bool is_for_all, uintptr_t caller)
{
	struct queue *queue;
	uintptr_t site;

	if (!__atomic_load_n(&queue_of(condition)->nr_unwoken, __ATOMIC_RELAXED))
		return;
	site = site_in_program(caller);
	queue = lock_queue(condition);
	wake(queue, condition, waker_here(site), is_for_all);
	unlock_queue(queue);
}

/* A signal was put down to the oldest waiter, but the C library has chosen this one. */
static void take_signal(struct queue *queue, struct waiter *waiter)
{
	struct waiter *other;

	for_each_waiter(other, queue, waiter->object) {
		if (other->wait.waker.time_ns < waiter->wait.begin_ns)
			continue;
		set_waker(queue, waiter, other->wait.waker);
		set_waker(queue, other, (struct waker){ 0 });
		return;
	}
}

/* One that has timed out, or has been cancelled, uses up no signal. */
static void pass_signal_on(struct queue *queue, struct waiter *waiter)
{
	wake(queue, waiter->object, waiter->wait.waker, false);
	set_waker(queue, waiter, (struct waker){ 0 });
}

void queue_leave_condition(struct waiter *waiter)
{
	struct queue *queue = lock_queue(waiter->object);

	if (waiter->is_woken && !has_waker(waiter))
		take_signal(queue, waiter);
	else if (!waiter->is_woken && has_waker(waiter))
		pass_signal_on(queue, waiter);
	leave(queue, waiter);
}

/* The first to leave settles the round, since none can yet have come for the next. */
static void settle_round(struct queue *queue, const void *barrier)
{
	struct waker last = { 0 };
	struct waiter *waiter;

	for_each_waiter(waiter, queue, barrier) {
		if (waiter->arrival.time_ns >= last.time_ns)
			last = waiter->arrival;
	}
	wake(queue, barrier, last, true);
}

void queue_leave_barrier(struct waiter *waiter)
{
	struct queue *queue = lock_queue(waiter->object);

	if (!has_waker(waiter))
		settle_round(queue, waiter->object);
	leave(queue, waiter);
}

/* The other threads are gone, and their stacks will be used again.  No clean page is copied. */
static void forget_waiters(void)
{
	for (struct queue *queue = queues; queue < queues + (1 << QUEUE_BITS); queue++)
		if (queue->lock.__data.__lock || !TAILQ_EMPTY(&queue->waiters))
			*queue = (struct queue){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_waiters);
}
