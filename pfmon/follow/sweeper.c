// SPDX-License-Identifier: MIT
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "follow/proc.h"
#include "follow/sweeper.h"

/* So few threads are swept at every signal. */
#define FEW_THREADS	    16
/* Some ten times what it costs to ask one thread. */
#define PAUSE_PER_THREAD_NS 15000
/* How long to wait for a birth to be reported, or for a thread to stop and be let go. */
#define PATIENCE_NS	    NSEC_PER_SEC
#define RETRY_US	    1000

int sweeper_open(struct sweeper *sweeper, struct tracer *tracer)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCHLD };

	if (timer_create(CLOCK_MONOTONIC, &event, &sweeper->timer))
		return fail_errno("cannot create a timer to follow threads");
	sweeper->tracer = tracer;
	return 0;
}

static int schedule(struct sweeper *sweeper, uint64_t pause_ns)
{
	struct itimerspec when = { .it_value = { (time_t)(pause_ns / NSEC_PER_SEC),
						 (long)(pause_ns % NSEC_PER_SEC) } };

	if (sweeper->due_ns)
		return 0;
	sweeper->due_ns = clock_now_ns() + pause_ns;
	return timer_settime(sweeper->timer, 0, &when, NULL) ? fail_errno("cannot set a timer") : 0;
}

/* By a list of ids, since one thread's news can remove another. */
static int poll_all(struct tracer *tracer)
{
	pid_t *tids = calloc(tracer->family.nr_threads + 1, sizeof(*tids));
	struct thread *thread = LIST_FIRST(&tracer->family.threads);
	size_t nr = 0;
	int err = 0;

	if (!tids)
		return fail_no_memory();
	for (; thread; thread = LIST_NEXT(thread, link))
		tids[nr++] = thread->tid;
	while (!err && nr)
		err = tracer_poll(tracer, tids[--nr]);
	free(tids);
	return err;
}

static bool peek(siginfo_t *info)
{
	info->si_pid = 0;
	return !waitid(P_ALL, 0, info, WEXITED | WNOHANG | WNOWAIT | __WALL) && info->si_pid;
}

static int meet_stranger(struct sweeper *sweeper, pid_t tid)
{
	uint64_t now = clock_now_ns();
	int err = 0;

	if (tid != sweeper->stranger) {
		sweeper->stranger = tid;
		sweeper->stranger_since_ns = now;
	} else if (now - sweeper->stranger_since_ns > PATIENCE_NS) {
		err = tracer_adopt(sweeper->tracer, tid);
	}
	if (err)
		return err;
	return schedule(sweeper, (sweeper->tracer->family.nr_threads + FEW_THREADS * 10UL) *
					 PAUSE_PER_THREAD_NS);
}

/* News of the family that is still there afterwards is fresh, and has a signal of its own. */
static int sweep(struct sweeper *sweeper)
{
	struct tracer *tracer = sweeper->tracer;
	siginfo_t info;
	int err;

	sweeper->due_ns = 0;
	if (!peek(&info))
		return 0;
	err = poll_all(tracer);
	while (!err && peek(&info) && !family_find(&tracer->family, info.si_pid)) {
		if (info.si_code == CLD_TRAPPED)
			return meet_stranger(sweeper, info.si_pid);
		waitpid(info.si_pid, NULL, WNOHANG | __WALL);
	}
	return err;
}

int sweeper_handle(struct sweeper *sweeper, pid_t tid)
{
	struct tracer *tracer = sweeper->tracer;
	size_t nr_threads = tracer->family.nr_threads;
	int err = tracer_poll(tracer, tid);

	if (nr_threads <= FEW_THREADS || (sweeper->due_ns && clock_now_ns() >= sweeper->due_ns))
		return err ?: sweep(sweeper);
	for (size_t i = 0; !err && i < NR_RECENT; i++)
		err = tracer_poll(tracer, tracer->recent[i]);
	return err ?: schedule(sweeper, nr_threads * PAUSE_PER_THREAD_NS);
}

/* A first thread that has exited before the others neither stops nor can be reaped. */
static bool any_can_stop(const struct family *family)
{
	const struct thread *thread = LIST_FIRST(&family->threads);

	for (; thread; thread = LIST_NEXT(thread, link))
		if (thread->tid != thread->pid || proc_status(thread->tid).state != 'Z')
			return true;
	return false;
}

/* Only a stopped thread can be detached.  The kernel lets go of any others when pfmon exits. */
static void let_go(struct tracer *tracer)
{
	struct family *family = &tracer->family;
	struct thread *thread = LIST_FIRST(&family->threads);
	uint64_t deadline = clock_now_ns() + PATIENCE_NS;

	tracer->is_leaving = true;
	for (; thread; thread = LIST_NEXT(thread, link))
		ptrace(PTRACE_INTERRUPT, thread->tid, NULL, NULL);
	for (;;) {
		size_t before = family->nr_threads;

		poll_all(tracer);
		if (family->nr_threads < before)
			deadline = clock_now_ns() + PATIENCE_NS;
		if (!any_can_stop(family) || clock_now_ns() > deadline)
			return;
		usleep(RETRY_US);
	}
}

void sweeper_close(struct sweeper *sweeper)
{
	if (!sweeper->tracer)
		return;
	timer_delete(sweeper->timer);
	let_go(sweeper->tracer);
}
