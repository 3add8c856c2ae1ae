// SPDX-License-Identifier: MIT
/*
 * Loops of known length, to the instruction.  Each is run at two lengths, and
 * the difference cancels everything else that its thread does.
 *
 * Machines: exact exact-hosted (exact-max)
 */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <unistd.h>

#include "context.h"
#include "kmod/sw_incr.h"
#include "machine.h"
#include "support/loop.h"

#define LENGTH	   10000000ULL
#define NR_WORKERS 4

typedef void (*workload_fn)(uint64_t length);

/* One copy of the code, so that no call has instructions of its own. */
static __attribute__((noinline)) uint64_t count(int context, workload_fn workload, uint64_t length)
{
	write_pmd(context, 0, 0);
	control(context, PERFMON_IOC_START);
	workload(length);
	control(context, PERFMON_IOC_STOP);
	return read_exact(context, 0);
}

/* What @workload adds for each further LENGTH that it is given. */
static uint64_t growth(int context, workload_fn workload)
{
	uint64_t shorter;

	/* The first run also binds symbols and fills caches of the C library. */
	count(context, workload, 0);
	shorter = count(context, workload, LENGTH);
	return count(context, workload, 2 * LENGTH) - shorter;
}

static int load_instructions(uint32_t kind, uint32_t flags)
{
	int context = open_counting(EVENT_INSTRUCTIONS, 1);

	load(context, kind, 0, flags);
	return context;
}

static void loop_here(uint64_t length)
{
	loop_instructions(length);
}

static void loop_as_child(void *length)
{
	loop_instructions(*(uint64_t *)length);
}

static void *loop_as_thread(void *length)
{
	loop_as_child(length);
	return NULL;
}

static void loop_in_threads(uint64_t length)
{
	pthread_t threads[NR_WORKERS];

	for (int i = 0; i < NR_WORKERS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, loop_as_thread, &length), 0);
	for (int i = 0; i < NR_WORKERS; i++)
		pthread_join(threads[i], NULL);
}

static void loop_in_children(uint64_t length)
{
	pid_t children[NR_WORKERS];

	for (int i = 0; i < NR_WORKERS; i++)
		children[i] = spawn(loop_as_child, &length);
	for (int i = 0; i < NR_WORKERS; i++)
		expect_success(children[i]);
}

static void become_parent(void *length)
{
	loop_in_children(*(uint64_t *)length);
}

static void loop_in_grandchildren(uint64_t length)
{
	expect_success(spawn(become_parent, &length));
}

static void test_loop(void **state)
{
	assert_int_equal(growth(load_instructions(PERFMON_TARGET_THREAD, 0), loop_here), LENGTH);
}

static void test_loop_on_a_cpu(void **state)
{
	assert_int_equal(growth(load_instructions(PERFMON_TARGET_CPU, 0), loop_in_children),
			 NR_WORKERS * LENGTH);
}

static void test_loop_past_the_hardware_width(void **state)
{
	const uint64_t length = 9000000000ULL;
	long long wraps = proc_value("CPU0  overflow intrs");
	int context = load_instructions(PERFMON_TARGET_THREAD, 0);
	uint64_t overhead;

	count(context, loop_here, 0);
	overhead = count(context, loop_here, 0);
	assert_int_equal(count(context, loop_here, length) - overhead, length);
	assert_int_equal(proc_value("CPU0  overflow intrs") - wraps, length >> 31);
}

static void test_cycle_counter_past_its_width(void **state)
{
	const uint64_t length = 5000000000ULL;
	int context = open_context();

	write_pmc(context, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	loop_instructions(length);
	/* The emulator's cycle is one instruction. */
	assert_in_range(read_exact(context, PERFMON_FIXED), length, length + 10000);
}

static void test_a_read_between_a_wrap_and_its_interrupt(void **state)
{
	/* Perf starts a new counter half its range before the wrap. */
	const uint64_t leap = INT32_MAX - 100;
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	control_counter(SW_INCR_LEAP, leap);
	control_counter(SW_INCR_HOLD, 0);
	increment(1000);
	assert_int_equal(read_exact(context, 0), leap + 1000);

	/* A start in between, too. */
	control(context, PERFMON_IOC_STOP);
	increment(500);
	control(context, PERFMON_IOC_START);
	assert_int_equal(control_counter(SW_INCR_RELEASE, 0), 1);
	increment(20);
	assert_int_equal(read_exact(context, 0), leap + 1020);
}

static void count_threads(void *unused)
{
	const struct sched_param priority = { .sched_priority = 1 };
	int context = load_instructions(PERFMON_TARGET_THREAD, PERFMON_LOAD_INHERIT);

	/* A fixed order, since joining takes longer if the thread has not yet exited. */
	assert_return_code(sched_setscheduler(0, SCHED_FIFO, &priority), errno);
	count(context, loop_in_threads, 0);
	assert_int_equal(growth(context, loop_in_threads), NR_WORKERS * LENGTH);
}

static void test_threads(void **state)
{
	expect_success(spawn(count_threads, NULL));
}

static void test_children_and_theirs(void **state)
{
	int context = load_instructions(PERFMON_TARGET_THREAD, PERFMON_LOAD_INHERIT);

	assert_int_equal(growth(context, loop_in_children), NR_WORKERS * LENGTH);
	assert_int_equal(growth(context, loop_in_grandchildren), NR_WORKERS * LENGTH);
}

static void test_children_are_left_out_unless_inherited(void **state)
{
	assert_int_equal(growth(load_instructions(PERFMON_TARGET_THREAD, 0), loop_in_children), 0);
}

static void loop_forever(void *unused)
{
	for (;;)
		loop_instructions(LENGTH);
}

static void test_a_neighbour_with_another_event_is_left_out(void **state)
{
	pid_t neighbour = spawn(loop_forever, NULL);

	/* The two take turns on one hardware counter. */
	start_counting(EVENT_CYCLES, PERFMON_TARGET_THREAD, neighbour, 0);
	assert_int_equal(growth(load_instructions(PERFMON_TARGET_THREAD, 0), loop_here), LENGTH);
	kill_child(neighbour);
}

struct exec_plan {
	int release[2];
	uint64_t before, after;
};

static void loop_around_exec(void *data)
{
	struct exec_plan *plan = data;
	char length[32];

	assert_int_equal(read(plan->release[0], length, 1), 1);
	loop_instructions(plan->before);
	snprintf(length, sizeof(length), "%llu", (unsigned long long)plan->after);
	execl("/proc/self/exe", "test_exact", length, NULL);
	abort();
}

static uint64_t count_from_exec(uint64_t before, uint64_t after)
{
	struct exec_plan plan = { .before = before, .after = after };
	int context = open_counting(EVENT_INSTRUCTIONS, 1);
	pid_t child;

	assert_return_code(pipe(plan.release), errno);
	child = spawn(loop_around_exec, &plan);
	load(context, PERFMON_TARGET_THREAD, child, PERFMON_LOAD_START_ON_EXEC);
	assert_int_equal(write(plan.release[1], "", 1), 1);
	expect_success(child);
	return read_exact(context, 0);
}

static void test_start_on_exec(void **state)
{
	uint64_t base;

	/* The loader's work depends on where things are mapped. */
	assert_return_code(personality(ADDR_NO_RANDOMIZE), errno);
	base = count_from_exec(0, LENGTH);
	assert_int_equal(count_from_exec(LENGTH, LENGTH), base);
	assert_int_equal(count_from_exec(0, 2 * LENGTH) - base, LENGTH);
}

/* Perf moves a general counter that counts cycles to the cycle counter, if that is free. */
static void test_a_counter_that_perf_moved_counts_its_next_event(void **state)
{
	int cycles = start_counting(EVENT_CYCLES, PERFMON_TARGET_THREAD, 0, 0);
	int increments = open_counting(EVENT_SW_INCR, 1);
	pid_t holder = spawn(loop_forever, NULL);

	/* This one only keeps the counter borrowed. */
	load(open_counting(EVENT_CYCLES, 1), PERFMON_TARGET_THREAD, holder, 0);
	close(open_perf(EVENT_SW_INCR, -1, 0, true));
	control(cycles, PERFMON_IOC_UNLOAD);

	load(increments, PERFMON_TARGET_THREAD, 0, 0);
	control(increments, PERFMON_IOC_START);
	increment(1000);
	assert_int_equal(read_exact(increments, 0), 1000);
	kill_child(holder);
}

/* The same, when the general counter that it left has gone to our own cycle placeholder. */
static void test_a_moved_counter_returns_to_a_full_pmu(void **state)
{
	int cycles = open_counting(EVENT_CYCLES, NR_GENERAL);
	int increments = open_counting(EVENT_SW_INCR, NR_GENERAL);
	pid_t holder = spawn(loop_forever, NULL);
	int fixed = open_context();

	load(open_counting(EVENT_CYCLES, NR_GENERAL), PERFMON_TARGET_THREAD, holder, 0);
	load(cycles, PERFMON_TARGET_THREAD, 0, 0);
	control(cycles, PERFMON_IOC_START);
	write_pmc(fixed, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	load(fixed, PERFMON_TARGET_THREAD, 0, 0);
	control(fixed, PERFMON_IOC_START);
	control(cycles, PERFMON_IOC_UNLOAD);

	load(increments, PERFMON_TARGET_THREAD, 0, 0);
	control(increments, PERFMON_IOC_START);
	increment(1000);
	loop_instructions(LENGTH);
	for (int reg = 0; reg < NR_GENERAL; reg++)
		assert_int_equal(read_exact(increments, reg), 1000);
	assert_in_range(read_exact(fixed, PERFMON_FIXED), LENGTH, LENGTH + 100000);
	kill_child(holder);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		module_test(test_loop),
		module_test(test_loop_on_a_cpu),
		module_test(test_loop_past_the_hardware_width),
		module_test(test_cycle_counter_past_its_width),
		module_test(test_a_read_between_a_wrap_and_its_interrupt),
		module_test(test_threads),
		module_test(test_children_and_theirs),
		module_test(test_children_are_left_out_unless_inherited),
		module_test(test_a_neighbour_with_another_event_is_left_out),
		module_test(test_start_on_exec),
		module_test(test_a_counter_that_perf_moved_counts_its_next_event),
		module_test(test_a_moved_counter_returns_to_a_full_pmu),
		user_test(test_loop),
		user_test(test_loop_past_the_hardware_width),
		user_test(test_children_and_theirs),
		user_test(test_children_are_left_out_unless_inherited),
		user_test(test_a_neighbour_with_another_event_is_left_out),
		user_test(test_start_on_exec),
	};

	if (argc > 1) {
		loop_instructions(strtoull(argv[1], NULL, 10));
		return 0;
	}
	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
