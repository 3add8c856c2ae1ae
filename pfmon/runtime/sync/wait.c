// SPDX-License-Identifier: MIT
#include "runtime/sync/wait.h"

/* Some 1600 waits.  A pool may have thousands of threads, and each that waits has a ring. */
#define RING_SIZE (128 << 10)

static bool is_ready;

/* The generation of the last process that the collector has been told of. */
static uint64_t introduced;

/* The kernel numbers a thread's clock after it: see MAKE_THREAD_CPUCLOCK(). */
pid_t thread_id(pthread_t thread)
{
	clockid_t clock;

	return pthread_getcpuclockid(thread, &clock) ? 0 : ~(clock >> 3);
}

struct waker waker_here(uintptr_t site)
{
	return (struct waker){ runtime_now(), site, thread_id(pthread_self()) };
}

static void log_code(struct runtime_thread *thread)
{
	struct pmui_record *record = runtime_reserve(thread, PMUI_RECORD_WAIT_CODE, 0,
						     sizeof(*record));

	if (record)
		runtime_commit(thread, record);
}

static void introduce_process(struct runtime_thread *thread)
{
	if (__atomic_load_n(&introduced, __ATOMIC_RELAXED) == thread->log.generation)
		return;
	__atomic_store_n(&introduced, thread->log.generation, __ATOMIC_RELAXED);
	log_code(thread);
}

void wait_begin(struct wait *wait, enum pmu_wait_kind kind, uintptr_t object, uintptr_t site)
{
	struct pmui_wait_record *record;
	struct runtime_thread *thread;

	wait->begin_ns = wait->begin_ns ?: runtime_now();
	thread = is_ready ? runtime_enter() : NULL;
	if (!thread)
		return;
	introduce_process(thread);
	record = runtime_reserve(thread, PMUI_RECORD_WAIT, kind, sizeof(*record));
	if (record) {
		record->time_ns = wait->begin_ns;
		record->object = object;
		record->site = site;
		runtime_commit(thread, &record->record);
		wait->is_logged = true;
	}
	runtime_leave(thread);
}

static void log_end(struct wait *wait, enum pmui_wait_end how, uintptr_t team)
{
	struct runtime_thread *thread = wait->is_logged ? runtime_enter() : NULL;
	struct pmui_wait_end_record *record;
	uint64_t now;

	wait->is_logged = false;
	if (!thread)
		return;
	now = runtime_now();
	record = runtime_reserve(thread, PMUI_RECORD_WAIT_END, how, sizeof(*record));
	if (record) {
		record->time_ns = now;
		record->team = team;
		record->waker_ns = wait->waker.time_ns;
		record->waker_site = wait->waker.site;
		record->waker_tid = wait->waker.tid;
		record->pid = thread->log.ring.header->pid;
		runtime_commit(thread, &record->record);
	}
	runtime_leave(thread);
}

void wait_end(struct wait *wait)
{
	log_end(wait, wait->is_refused ? PMUI_WAIT_REFUSED : PMUI_WAIT_ENDED, 0);
}

void wait_end_team(struct wait *wait, uintptr_t team)
{
	log_end(wait, PMUI_WAIT_TEAM_ENDED, team);
}

/* An allocator may wait for a lock of its own, so whatever allocates is done beforehand. */
static __attribute__((constructor)) void get_ready(void)
{
	is_ready = runtime_forgo_counts(RING_SIZE);
}

/* Sites can be told only while the process is there.  A whole ring is free when all is read. */
static __attribute__((destructor)) void wait_for_collector(void)
{
	struct runtime_thread *thread;

	if (!__atomic_load_n(&introduced, __ATOMIC_RELAXED))
		return;
	thread = runtime_enter();
	if (!thread)
		return;
	log_code(thread);
	if (pmui_log_is_ours(&thread->log))
		pmui_ring_make_room(&thread->log.ring, thread->log.ring.size);
	runtime_leave(thread);
}
