/* SPDX-License-Identifier: MIT */
/*
 * Measuring in a guest with one CPU and icount, where a nanosecond is one
 * instruction.  Any failure ends the program.
 */
#ifndef TESTS_BENCH_GUEST_H
#define TESTS_BENCH_GUEST_H

#include <pmu/pmu.h>
#include <stdbool.h>

#include "report.h"

/* The instructions that one call of @operation takes: the least of several batches. */
double instructions_per_call(void (*operation)(void *arg), void *arg);

/* Unloads it first if need be. */
void load_module(const char *parameters);

/* The same 1 or 4 events on the calling thread, started: through libpmu, and as a perf group. */
struct pmu_session *start_session(enum pmu_backend backend, int nr_events, uint32_t flags);
struct pmu_session *start_module(int nr_events, uint32_t flags);
void start_perf(int *fds, int nr_events, bool inherit);
void start_perf_as(int *fds, int nr_events, bool inherit, uint64_t read_format);
void stop_perf(const int *fds, int nr_events);

#endif
