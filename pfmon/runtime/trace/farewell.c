// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/base/export.h"
#include "runtime/trace/ask.h"
#include "runtime/trace/farewell.h"
#include "runtime/trace/heap/hooks.h"

/* glibc gives smaller blocks no mapping of their own, so their pages mostly stay. */
#define MIN_LENGTH (128 << 10)

/* So many ranges always get a farewell, and later ones may take one part in SHARE of the run. */
#define ALLOWANCE 64
#define SHARE	  32

static uint64_t started_ns, spent_ns, nr_ranges;
static pid_t first_pid;

static struct {
	__typeof__(_exit) *_exit;
	__typeof__(execv) *execv, *execvp;
	__typeof__(execve) *execve, *execvpe;
} next;

/* Ahead of time, since all of them may be called from a signal handler. */
static void find_wrapped(void)
{
	next.execv = dlsym(RTLD_NEXT, "execv");
	next.execvp = dlsym(RTLD_NEXT, "execvp");
	next.execve = dlsym(RTLD_NEXT, "execve");
	next.execvpe = dlsym(RTLD_NEXT, "execvpe");
	next._exit = dlsym(RTLD_NEXT, "_exit");
}

#define NEXT(function) (next.function ?: (find_wrapped(), next.function))

static void wait_for_look(uintptr_t start, uint64_t length)
{
	const struct plan_request request = { .flags = PLAN_IS_FAREWELL,
					      .code = start,
					      .room_size = length };
	struct runtime_thread *thread = runtime_enter();
	int saved_errno = errno, cancel_state;
	struct plan_answer answer;

	if (!thread)
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	ask_collector(thread, &request, &answer);
	pthread_setcancelstate(cancel_state, NULL);
	runtime_leave(thread);
	errno = saved_errno;
}

void farewell(const void *start, size_t length)
{
	uint64_t now;

	/* An allocator may hold a lock that opening a log needs. */
	if (!farewells_are_wanted() || length < MIN_LENGTH || heap_is_in_allocator)
		return;
	now = runtime_now();
	if (__atomic_add_fetch(&nr_ranges, 1, __ATOMIC_RELAXED) > ALLOWANCE &&
	    __atomic_load_n(&spent_ns, __ATOMIC_RELAXED) > (now - started_ns) / SHARE)
		return;
	wait_for_look((uintptr_t)start, length);
	__atomic_add_fetch(&spent_ns, runtime_now() - now, __ATOMIC_RELAXED);
}

static void farewell_to_all(void)
{
	if (farewells_are_wanted())
		wait_for_look(0, PLAN_EVERYTHING);
}

/* A child that goes on to an exec has hardly used the memory that it inherited. */
static void before_exec(void)
{
	if (first_pid && getpid() == first_pid)
		farewell_to_all();
}

EXPORT int execv(const char *path, char *const argv[])
{
	before_exec();
	return NEXT(execv)(path, argv);
}

EXPORT int execvp(const char *file, char *const argv[])
{
	before_exec();
	return NEXT(execvp)(file, argv);
}

EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	before_exec();
	return NEXT(execve)(path, argv, envp);
}

EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	before_exec();
	return NEXT(execvpe)(file, argv, envp);
}

EXPORT void _exit(int status)
{
	farewell_to_all();
	NEXT(_exit)(status);
	__builtin_unreachable();
}

static void before_exit(int status, void *unused)
{
	farewell_to_all();
}

static __attribute__((constructor)) void start(void)
{
	int saved_errno = errno;

	find_wrapped();
	settings_read();
	if (farewells_are_wanted()) {
		started_ns = runtime_now();
		first_pid = getpid();
		on_exit(before_exit, NULL);
	}
	errno = saved_errno;
}
