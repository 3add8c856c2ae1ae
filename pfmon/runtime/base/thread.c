// SPDX-License-Identifier: MIT
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include <libpmu/base/error.h>

#include "runtime/base/thread.h"

/* Waking the collector costs as much as some thousands of records. */
#define RING_SIZE (1 << 20)

__thread struct runtime_thread runtime_self;

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static struct pmui_setup countless_setup;
static size_t ring_size = RING_SIZE;
static int key_error;
static unsigned int nr_watched; /* threads that have the key */

/* Once the first thread has called pthread_exit(), the last runs the exit handlers. */
static bool may_be_last(void)
{
	static bool has_first_left;

	if (gettid() == getpid())
		__atomic_store_n(&has_first_left, true, __ATOMIC_SEQ_CST);
	return !__atomic_sub_fetch(&nr_watched, 1, __ATOMIC_SEQ_CST) &&
	       __atomic_load_n(&has_first_left, __ATOMIC_SEQ_CST);
}

/*
 * It waits for the last round of destructors, so that the program's own are recorded.
 * A ring that was opened after that would never be closed, so there is none.
 */
static void close_log(void *data)
{
	struct runtime_thread *thread = data;

	if (++thread->nr_exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS &&
	    !pthread_setspecific(exit_key, thread))
		return;
	if (may_be_last())
		return;
	thread->is_off = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	pmui_log_close(&thread->log);
}

static void create_key(void)
{
	key_error = pthread_key_create(&exit_key, close_log);
}

bool runtime_forgo_counts(size_t size)
{
	int saved_errno = errno;
	const struct pmui_setup *setup;

	pmui_setup_get(&setup);
	errno = saved_errno;
	if (!setup)
		return false;
	pthread_once(&key_once, create_key);
	countless_setup = *setup;
	countless_setup.events = NULL;
	ring_size = size;
	return true;
}

static int open_log(struct runtime_thread *thread)
{
	const struct pmui_setup *setup;
	int err = pmui_setup_get(&setup);

	if (!setup)
		return err ?: -EPIPE;
	pthread_once(&key_once, create_key);
	if (!key_error && !pthread_getspecific(exit_key))
		__atomic_add_fetch(&nr_watched, 1, __ATOMIC_SEQ_CST);
	err = key_error ?: pthread_setspecific(exit_key, thread);
	if (err)
		return pmui_fail_system(-err, "watch for this thread's exit");
	pmui_log_close(&thread->log); /* the parent's, after a fork */
	return pmui_log_open(&thread->log, countless_setup.process ? &countless_setup : setup,
			     ring_size);
}

/* With no ring, the collector cannot be told.  A collector that has ended is no news. */
static void explain(int err)
{
	static bool has_explained;

	if (err != -EPIPE && !__atomic_exchange_n(&has_explained, true, __ATOMIC_RELAXED))
		dprintf(STDERR_FILENO, "pfmon: thread %d is not recorded: %s\n", gettid(),
			pmu_error_message());
}

static void begin_fork(void)
{
	runtime_self.is_forking = true;
}

static void end_fork(void)
{
	runtime_self.is_forking = false;
}

/* After libpmu's, so that these enclose its handlers, which hold what opening a log needs. */
__attribute__((constructor(103))) static void watch_forks(void)
{
	pthread_atfork(begin_fork, end_fork, end_fork);
}

/* The call that is being recorded may be no cancellation point. */
bool runtime_open(struct runtime_thread *thread)
{
	int saved_errno = errno, state, err;

	if (thread->is_forking)
		return false;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	err = open_log(thread);
	if (err)
		explain(err);
	thread->is_off = err;
	pthread_setcancelstate(state, NULL);
	errno = saved_errno;
	return !thread->is_off;
}

void runtime_read_counts(struct runtime_thread *thread, struct pmui_ring_count *counts)
{
	int saved_errno = errno;

	if (pmui_log_is_ours(&thread->log))
		pmui_log_read_counts(&thread->log, counts);
	errno = saved_errno;
}

uint32_t runtime_define_name(struct runtime_thread *thread, const char *text)
{
	int saved_errno = errno;
	uint32_t id = 0;

	if (pmui_log_is_ours(&thread->log) && pmui_log_define_name(&thread->log, text, &id))
		thread->is_off = true;
	errno = saved_errno;
	return id;
}

void runtime_problem(struct runtime_thread *thread, const char *format, ...)
{
	char text[PMU_REGION_NAME_MAX + 1];
	int saved_errno = errno;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (pmui_log_is_ours(&thread->log) &&
	    pmui_log_problem(&thread->log, PMUI_PROBLEM_RUNTIME, text))
		thread->is_off = true;
	errno = saved_errno;
}
