/* SPDX-License-Identifier: MIT */
/* Finds libgomp.  Plug-ins, such as Python's, load it out of sight, and may each bring their own. */
#ifndef PFMON_RUNTIME_SYNC_GOMP_H
#define PFMON_RUNTIME_SYNC_GOMP_H

#include <stdint.h>

typedef void gomp_body(void *data);
typedef void gomp_copier(void *to, void *from);

/* clang-format off */
#define FOR_EACH_BARRIER(X) X(GOMP_barrier) X(GOMP_loop_end) X(GOMP_sections_end)
#define FOR_EACH_CANCELLABLE(X) \
	X(GOMP_barrier_cancel) X(GOMP_loop_end_cancel) X(GOMP_sections_end_cancel)
#define FOR_EACH_LOOP(X)                                                                     \
	X(GOMP_parallel_loop_static) X(GOMP_parallel_loop_dynamic)                           \
	X(GOMP_parallel_loop_guided) X(GOMP_parallel_loop_nonmonotonic_dynamic)              \
	X(GOMP_parallel_loop_nonmonotonic_guided)
#define FOR_EACH_RUNTIME_LOOP(X)                                                             \
	X(GOMP_parallel_loop_runtime) X(GOMP_parallel_loop_nonmonotonic_runtime)             \
	X(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
#define FOR_EACH_TASKLOOP(X) X(GOMP_taskloop) X(GOMP_taskloop_ull)
#define FOR_EACH_GOMP(X)                                                                     \
	X(GOMP_parallel) X(GOMP_parallel_reductions) X(GOMP_parallel_sections) X(GOMP_task)  \
	FOR_EACH_BARRIER(X) FOR_EACH_CANCELLABLE(X) FOR_EACH_LOOP(X)                         \
	FOR_EACH_RUNTIME_LOOP(X) FOR_EACH_TASKLOOP(X) X(omp_get_num_threads)
/* clang-format on */

#define GOMP_FIELD(function) void *function;
struct gomp {
	FOR_EACH_GOMP(GOMP_FIELD)
};

/*
 * Gives the library that the code at @address would have called.  It may take the loader's
 * lock, which a team's master can be holding.  So the other members must not call this.
 */
void gomp_find(struct gomp *gomp, uintptr_t address);

#endif /* PFMON_RUNTIME_SYNC_GOMP_H */
