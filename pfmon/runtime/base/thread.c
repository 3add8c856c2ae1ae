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
static int key_error;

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
	thread->is_off = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	pmui_log_close(&thread->log);
}

static void create_key(void)
{
	key_error = pthread_key_create(&exit_key, close_log);
}

static int open_log(struct runtime_thread *thread)
{
	const struct pmui_setup *setup;
	int err = pmui_setup_get(&setup);

	if (!setup)
		return err ?: -EPIPE;
	pthread_once(&key_once, create_key);
	err = key_error ?: pthread_setspecific(exit_key, thread);
	if (err)
		return pmui_fail_system(-err, "watch for this thread's exit");
	pmui_log_close(&thread->log); /* the parent's, after a fork */
	return pmui_log_open(&thread->log, setup, RING_SIZE);
}

/* With no ring, the collector cannot be told.  A collector that has ended is no news. */
static void explain(int err)
{
	static bool has_explained;

	if (err != -EPIPE && !__atomic_exchange_n(&has_explained, true, __ATOMIC_RELAXED))
		dprintf(STDERR_FILENO, "pfmon: thread %d is not recorded: %s\n", gettid(),
			pmu_error_message());
}

/* The call that is being recorded may be no cancellation point. */
bool runtime_open(struct runtime_thread *thread)
{
	int saved_errno = errno, state, err;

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
