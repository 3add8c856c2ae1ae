/* SPDX-License-Identifier: MIT */
/* What the tests of the public interface share. */
#ifndef TESTS_API_FIXTURE_H
#define TESTS_API_FIXTURE_H

#include <stdbool.h>

#include "support/failure.h"

#define NOBODY 65534

/* A test that runs once on each back end, chosen through $PMU_BACKEND. */
#define on_backend(test, backend)                                                   \
	{                                                                           \
#test "/" backend, test, fixture_set_up, fixture_tear_down, backend \
	}
#define on_both_backends(test) on_backend(test, "perfmon"), on_backend(test, "perf_event")
#define on_any_backend(test)   on_backend(test, "auto")

int fixture_set_up(void **state);

/* Closes the test's sessions, and gives back its privileges, CPUs and settings. */
int fixture_tear_down(void **state);

/* A session that must open, and lasts until the test ends.  @options need no size. */
struct pmu_session *open_with(const char *events, struct pmu_options options);
struct pmu_session *open_session(const char *events);

/* The result of opening a session, which is closed again at once. */
int try_with(const char *events, struct pmu_options options);
int try_session(const char *events);

struct pmu_count read_count(struct pmu_session *session, size_t event);

/* The value of a count that must be exact. */
uint64_t read_exact(struct pmu_session *session, size_t event);

/* Checks a total's status and reason, and that its detail has @words in it. */
void assert_inexact(struct pmu_session *session, size_t event, enum pmu_status status,
		    enum pmu_reason reason, const char *words);

bool has_module(void);
bool has_pmu(void);
int paranoid_level(void);

/* Skips the test unless the caller is root. */
void need_root(void);
void become_nobody(void);

/* In guests only, since these change the whole machine until the test ends. */
void set_paranoid_level(int level);
void set_max_sample_rate(int rate);
void set_cpu_online(int cpu, bool online);

void move_to_cpu(int cpu);

/* Takes exactly @nr page faults at user level, once its own code is paged in. */
void take_faults(size_t nr);

void run_in_threads(void (*work)(uint64_t), uint64_t amount, int nr);
void run_in_children(void (*work)(uint64_t), uint64_t amount, int nr);

#endif
