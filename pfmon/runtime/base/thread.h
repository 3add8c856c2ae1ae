/* SPDX-License-Identifier: MIT */
/*
 * A thread's log, for code that pfmon loads into a program.  Each runtime has a
 * hidden copy of this and of libpmu.  Nothing here changes errno, and only a
 * thread's first runtime_enter() allocates.
 */
#ifndef PFMON_RUNTIME_BASE_THREAD_H
#define PFMON_RUNTIME_BASE_THREAD_H

#include <libpmu/region/log.h>

struct runtime_thread {
	struct pmui_log log; /* its generation changes with the ring, and ids start over then */
	bool is_busy;
	bool is_forking;
	bool is_off; /* for good: it is exiting, or has nobody to write to */
	uint8_t nr_exit_rounds;
};

/* Hooks reach it through inline code, so each runtime chooses its own -ftls-model. */
extern __thread struct runtime_thread runtime_self;

/*
 * For the constructor of a runtime that reads no counts.  Its logs then take no counters, and
 * not even their opening allocates.  False if nothing is being recorded.
 */
bool runtime_forgo_counts(size_t ring_size);

bool runtime_open(struct runtime_thread *thread);

static inline void runtime_leave(struct runtime_thread *thread)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->is_busy = false;
}

/*
 * The caller's open log, until runtime_leave().  NULL if the call is to go unrecorded:
 * the thread is inside the runtime already, or nothing is being recorded.
 */
static inline struct runtime_thread *runtime_enter(void)
{
	struct runtime_thread *thread = &runtime_self;

	if (thread->is_busy || thread->is_off)
		return NULL;
	thread->is_busy = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(pmui_log_is_ours(&thread->log), 1) || runtime_open(thread))
		return thread;
	runtime_leave(thread);
	return NULL;
}

/* As pmui_ring_reserve().  Also NULL in a child that was forked since runtime_enter(). */
static inline void *runtime_reserve(struct runtime_thread *thread, enum pmui_record_kind kind,
				    uint32_t id, size_t size)
{
	void *record;

	if (!pmui_log_is_ours(&thread->log))
		return NULL;
	record = pmui_ring_reserve(&thread->log.ring, kind, id, size);
	if (!record)
		thread->is_off = true;
	return record;
}

static inline void runtime_commit(struct runtime_thread *thread, const struct pmui_record *record)
{
	pmui_ring_commit(&thread->log.ring, record);
}

/* The clock of regions and samples. */
static inline uint64_t runtime_now(void)
{
	return pmui_now_ns();
}

/* Reads the events of -e into @counts, which has room for thread->log.nr_counts. */
void runtime_read_counts(struct runtime_thread *thread, struct pmui_ring_count *counts);

/* Returns the id of @text in this thread's ring.  Each call makes a new one. */
uint32_t runtime_define_name(struct runtime_thread *thread, const char *text);

/* Has the collector tell the user. */
void runtime_problem(struct runtime_thread *thread, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif /* PFMON_RUNTIME_BASE_THREAD_H */
