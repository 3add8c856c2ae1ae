// SPDX-License-Identifier: MIT
/* The calls that GCC makes for OpenMP's regions, barriers and tasks. */
#include "base/hash.h"
#include "runtime/base/problem.h"
#include "runtime/sync/board.h"
#include "runtime/sync/next.h"
#include "runtime/sync/site.h"
#include "runtime/sync/team.h"

/* No header has these. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wmissing-declarations"

#define REAL(gomp, function) ((__typeof__(function) *)(gomp)->function)

/* Runs a region: the arguments after @data are passed on. */
#define RUN_TEAM(function, body, data, ...)                               \
	do {                                                              \
		struct team team;                                         \
                                                                          \
		team_begin(&team, body, data, CALLER);                    \
		REAL(&team.gomp, function)(team_run, &team, __VA_ARGS__); \
		team_end(&team);                                          \
	} while (0)

EXPORT void GOMP_parallel(gomp_body *body, void *data, unsigned int nr_threads, unsigned int flags)
{
	RUN_TEAM(GOMP_parallel, body, data, nr_threads, flags);
}

EXPORT void GOMP_parallel_sections(gomp_body *body, void *data, unsigned int nr_threads,
				   unsigned int nr_sections, unsigned int flags)
{
	RUN_TEAM(GOMP_parallel_sections, body, data, nr_threads, nr_sections, flags);
}

EXPORT unsigned int GOMP_parallel_reductions(gomp_body *body, void *data, unsigned int nr_threads,
					     unsigned int flags)
{
	struct team team = { .reductions = *(void **)data };

	team_begin(&team, body, data, CALLER);
	nr_threads = REAL(&team.gomp, GOMP_parallel_reductions)(team_run, &team, nr_threads, flags);
	team_end(&team);
	return nr_threads;
}

#define DEFINE_LOOP(function)                                                                  \
	EXPORT void function(gomp_body *body, void *data, unsigned int nr_threads, long start, \
			     long end, long step, long chunk, unsigned int flags)              \
	{                                                                                      \
		RUN_TEAM(function, body, data, nr_threads, start, end, step, chunk, flags);    \
	}
FOR_EACH_LOOP(DEFINE_LOOP)

#define DEFINE_RUNTIME_LOOP(function)                                                          \
	EXPORT void function(gomp_body *body, void *data, unsigned int nr_threads, long start, \
			     long end, long step, unsigned int flags)                          \
	{                                                                                      \
		RUN_TEAM(function, body, data, nr_threads, start, end, step, flags);           \
	}
FOR_EACH_RUNTIME_LOOP(DEFINE_RUNTIME_LOOP)

#define DEFINE_BARRIER(function)                             \
	EXPORT void function(void)                           \
	{                                                    \
		struct gomp spare;                           \
                                                             \
		team_arrive(CALLER);                         \
		REAL(team_gomp(&spare, CALLER), function)(); \
		team_depart();                               \
	}
FOR_EACH_BARRIER(DEFINE_BARRIER)

#define DEFINE_CANCELLABLE(function)                                        \
	EXPORT bool function(void)                                          \
	{                                                                   \
		struct gomp spare;                                          \
		bool is_cancelled;                                          \
                                                                            \
		team_arrive(CALLER);                                        \
		is_cancelled = REAL(team_gomp(&spare, CALLER), function)(); \
		team_depart();                                              \
		return is_cancelled;                                        \
	}
FOR_EACH_CANCELLABLE(DEFINE_CANCELLABLE)

/* libgomp copies a task's data, and knows its layout.  So each body gets a runner of its own. */
#define RUNNER_BITS 8
#define NR_RUNNERS  (1 << RUNNER_BITS)

static gomp_body *bodies[NR_RUNNERS];

/* clang-format off */
#define FOUR(X, n)	   X(n##0) X(n##1) X(n##2) X(n##3)
#define EIGHT(X, n)	   FOUR(X, n) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n)   EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3) \
			   EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define FOR_EACH_RUNNER(X) SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03)
/* clang-format on */

#define DEFINE_RUNNER(octal)                        \
	static void run_task_##octal(void *data)    \
	{                                           \
		team_run_task(bodies[octal], data); \
	}
FOR_EACH_RUNNER(DEFINE_RUNNER)

#define RUNNER_NAME(octal) run_task_##octal,
static gomp_body *const runners[NR_RUNNERS] = { FOR_EACH_RUNNER(RUNNER_NAME) };

static gomp_body *runner_for(gomp_body *body)
{
	size_t first = hash_index((uintptr_t)body, RUNNER_BITS);
	static bool has_told;

	for (size_t i = first; i < first + NR_RUNNERS; i++) {
		gomp_body **place = &bodies[i % NR_RUNNERS];
		gomp_body *found = __atomic_load_n(place, __ATOMIC_RELAXED);

		if (!found)
			__atomic_compare_exchange_n(place, &found, body, false, __ATOMIC_RELAXED,
						    __ATOMIC_RELAXED);
		if (!found || found == body)
			return runners[i % NR_RUNNERS];
	}
	if (!__atomic_exchange_n(&has_told, true, __ATOMIC_RELAXED))
		pfmon_problem("the program has more than 256 OpenMP task constructs, so waits at "
			      "barriers include some of the tasks that were run there");
	return body;
}

/* An older GCC passes fewer arguments, and its @flags keep libgomp from looking at the rest. */
EXPORT void GOMP_task(gomp_body *body, void *data, gomp_copier *copy, long size, long alignment,
		      bool may_defer, unsigned int flags, void **depend, int priority, void *detach)
{
	struct gomp spare;
	const struct gomp *gomp = team_gomp(&spare, (uintptr_t)body);

	REAL(gomp, GOMP_task)
	(runner_for(body), data, copy, size, alignment, may_defer, flags, depend, priority, detach);
}

#define DEFINE_TASKLOOP(function)                                                                 \
	EXPORT void function(gomp_body *body, void *data, gomp_copier *copy, long size,           \
			     long alignment, unsigned int flags, unsigned long nr_tasks,          \
			     int priority, long start, long end, long step)                       \
	{                                                                                         \
		struct gomp spare;                                                                \
		const struct gomp *gomp = team_gomp(&spare, (uintptr_t)body);                     \
                                                                                                  \
		REAL(gomp, function)                                                              \
		(runner_for(body), data, copy, size, alignment, flags, nr_tasks, priority, start, \
		 end, step);                                                                      \
	}
FOR_EACH_TASKLOOP(DEFINE_TASKLOOP)
