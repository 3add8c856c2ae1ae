/* SPDX-License-Identifier: MIT */
/*
 * A storm is a process that does one thing over and over, beside a test.
 *
 * Nothing here may count cycles.  They start a timer in QEMU, and if that expires
 * during a return from an exception, it zeroes the CPU's other counters.
 */
#ifndef TESTS_STRESS_STORM_H
#define TESTS_STRESS_STORM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct storm;
typedef void (*storm_step_fn)(struct storm *storm);

/* Shared between the test, the storm and all that it starts. */
struct storm {
	pid_t pid;
	storm_step_fn step;
	bool has_lulls;
	unsigned int seed;
	atomic_bool told_to_stop;

	atomic_ulong steps;
	atomic_ulong switches;
	atomic_ulong migrations;
	atomic_ulong births;
	/* These two differ while an increment is under way, or if it was killed. */
	atomic_ulong increments_begun;
	atomic_ulong increments;
};

/* From 0 to @limit - 1.  Each thread has its own sequence, which follows from the seed. */
unsigned int random_below(unsigned int limit);
void sleep_up_to(unsigned int microseconds);

struct storm *start_storm(storm_step_fn step);
/* A storm with lulls between its steps, which leaves most of the machine to others. */
struct storm *start_gusts(storm_step_fn step);
/* Returns once @storm has finished @count more steps, and fails if any storm ends. */
void await_steps(struct storm *storm, unsigned long count);
/* Lets it finish its step.  Its figures stay valid until another starts. */
void stop_storm(struct storm *storm);
/* Kills its children too. */
void kill_storm(struct storm *storm);

/* Does a random number of software increments, and adds it to @storm's figures. */
unsigned int increment_up_to(struct storm *storm, unsigned int limit);
/* Both sets count increments: the first at kernel level, the second at @second_levels. */
int open_with_two_sets(uint32_t second_levels);

/* Steps.  The first three do increments. */
void wander(struct storm *storm);
void switch_and_migrate(struct storm *storm);
void fork_and_exit(struct storm *storm);
void unplug_a_cpu(struct storm *storm);
void compete_through_perf(struct storm *storm);

/* The one that unplug_a_cpu() takes away. */
#define UNPLUGGED_CPU 1

/* A cmocka fixture: ends the storms that a failure left, and then does as clean_up(). */
int calm_down(void **state);

#define storm_test(test) cmocka_unit_test_teardown(test, calm_down)

#endif
