// SPDX-License-Identifier: MIT
/*
 * The mapped page while perf has the PMU too: its interrupts, and the thread's
 * own calls to it.  A read that traps ends the test with SIGILL.
 *
 * Machines: exact (exact-max)
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine.h"
#include "page.h"
#include "support/loop.h"

#define NR_READS 20000

/* Far more than lies between two reads, and far less than a wrong counter would add. */
#define MAX_STEP 1000000

static int open_own_event(struct perf_event_attr attr)
{
	int fd;

	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_RAW;
	attr.exclude_kernel = 1;
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	assert_return_code(fd, errno);
	return fd;
}

static int count_instructions_and_cycles(void)
{
	int context = open_counting(EVENT_INSTRUCTIONS, 1);

	write_pmc(context, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	return context;
}

/* Each signal asks for the next.  A periodic timer would starve the reads on a slow kernel. */
static volatile sig_atomic_t wants_signal;

/* Returns how often the page changed meanwhile. */
static uint32_t read_steadily(int context)
{
	const struct perfmon_page *page = map_page(context);
	struct totals last = read_page(page), now;
	uint32_t sequence = page->sequence;

	for (int i = 0; i < NR_READS; i++) {
		if (wants_signal) {
			wants_signal = false;
			ualarm(50 + i % 41, 0);
		}
		now = read_page(page);
		assert_in_range(now.values[0] - last.values[0], 1, MAX_STEP);
		assert_in_range(now.values[1] - last.values[1], 1, MAX_STEP);
		assert_true(now.enabled_ns >= last.enabled_ns);
		last = now;
	}
	assert_in_range(read_exact(context, 0) - last.values[0], 1, MAX_STEP);
	return page->sequence - sequence;
}

/* Perf gets the cycle counter: the emulator's others interrupt only once the kernel is entered. */
static void test_it_never_traps_while_perf_samples(void **state)
{
	int context = open_counting(EVENT_INSTRUCTIONS, 2);

	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	open_own_event((struct perf_event_attr){ .config = EVENT_CYCLES, .sample_period = 10007 });
	assert_in_range(read_steadily(context), 100, NR_READS);
}

static void test_counts_and_time_go_past_the_counters_width(void **state)
{
	const uint64_t length = 100000000;
	int context = count_instructions_and_cycles();
	const struct perfmon_page *page = map_page(context);
	struct totals last = read_page(page), now;

	while (last.values[0] < 5000000000ULL) {
		loop_instructions(length);
		now = read_page(page);
		assert_in_range(now.values[0] - last.values[0], length, length + 10000);
		assert_in_range(now.values[1] - last.values[1], length, length + 10000);
		/* A nanosecond is an instruction, the kernel's included. */
		assert_in_range(now.enabled_ns - last.enabled_ns, length, length + length / 10);
		last = now;
	}
}

static int handlers_context, handlers_event;

static void restart_in_handler(int signal)
{
	ioctl(handlers_context, PERFMON_IOC_STOP, 0);
	ioctl(handlers_context, PERFMON_IOC_START, 0);
	wants_signal = true;
}

static void call_perf_in_handler(int signal)
{
	ioctl(handlers_event, PERF_EVENT_IOC_DISABLE, 0);
	ioctl(handlers_event, PERF_EVENT_IOC_ENABLE, 0);
	wants_signal = true;
}

static void read_under_signals(void (*handler)(int))
{
	handlers_context = count_instructions_and_cycles();
	signal(SIGALRM, handler);
	wants_signal = true;
	assert_in_range(read_steadily(handlers_context), 50, NR_READS);
}

static void test_a_signal_handler_may_stop_and_start(void **state)
{
	read_under_signals(restart_in_handler);
}

static void test_a_signal_handler_may_call_perf(void **state)
{
	if (!follows_own_perf_calls())
		skip_because("this kernel has no csd_function_exit tracepoint");

	handlers_event = open_own_event((struct perf_event_attr){ .config = EVENT_INSTRUCTIONS });
	read_under_signals(call_perf_in_handler);
}

/* An older pinned event takes counter 0 when it is enabled, and ours moves up. */
static void move_own_counter(bool page_must_serve)
{
	int elder = open_perf(EVENT_INSTRUCTIONS, -1, 0, true);
	const struct perfmon_page *page;
	struct totals totals;
	int context;

	ioctl(elder, PERF_EVENT_IOC_DISABLE, 0);
	context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	page = map_page(context);
	increment(10);
	assert_int_equal(page->counts[0].counter, 0);

	ioctl(elder, PERF_EVENT_IOC_ENABLE, 0);
	increment(5);
	if (!try_read_page(page, &totals)) {
		assert_false(page_must_serve);
		assert_int_equal(try_read_self(context, 1, &totals), 0);
	}
	assert_int_equal(totals.values[0], 15);
	assert_int_equal(read_page(page).values[0], 15);
	assert_int_equal(page->counts[0].counter, 1);
	close(context);
	unmap_page(page);
}

static void test_its_own_call_to_perf_moves_its_counter(void **state)
{
	move_own_counter(follows_own_perf_calls());
}

/* Where the module cannot follow the move, only the lack of access says that a page is stale. */
static void test_a_second_page_does_not_revive_a_stale_one(void **state)
{
	int elder = open_perf(EVENT_INSTRUCTIONS, -1, 0, true), second = open_context();
	const struct perfmon_page *page;

	ioctl(elder, PERF_EVENT_IOC_DISABLE, 0);
	page = map_page(start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0));
	increment(10);
	assert_int_equal(read_page(page).values[0], 10);

	ioctl(elder, PERF_EVENT_IOC_ENABLE, 0);
	map_page(second);
	assert_int_equal(read_page(page).values[0], 10);
}

static void test_beside_perfs_own_user_access(void **state)
{
	/* Bit 1 of config1 asks for access. */
	const struct perf_event_attr attr = { .config = EVENT_CYCLES, .config1 = 2 };

	if (!follows_own_perf_calls())
		skip_because("this kernel has no csd_function_exit tracepoint");

	assert_int_equal(system("echo 1 >/proc/sys/kernel/perf_user_access"), 0); /* NOLINT */
	open_own_event(attr);
	move_own_counter(true);
	/* Our page has gone, and perf's access must not go with it. */
	assert_int_not_equal(user_access(), 0);
}

/* Or the user could watch an event of their choice in other people's threads. */
static void test_an_idle_counter_stands_still(void **state)
{
	int context = start_counting(EVENT_INSTRUCTIONS, PERFMON_TARGET_THREAD, 0, 0);
	const struct perfmon_page *page = map_page(context);
	uint32_t counter = page->counts[0].counter, before;

	loop_instructions(100000);
	assert_in_range(read_page(page).values[0], 100000, 200000);
	control(context, PERFMON_IOC_STOP);
	before = read_counter(counter);
	loop_instructions(100000);
	assert_int_equal(read_counter(counter), before);
}

static int calm_down(void **state)
{
	alarm(0);
	wants_signal = false;
	return system("echo 0 >/proc/sys/kernel/perf_user_access") ?: /* NOLINT */
								     unmap_and_clean_up(state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		page_test(test_it_never_traps_while_perf_samples),
		page_test(test_counts_and_time_go_past_the_counters_width),
		cmocka_unit_test_teardown(test_a_signal_handler_may_stop_and_start, calm_down),
		cmocka_unit_test_teardown(test_a_signal_handler_may_call_perf, calm_down),
		page_test(test_its_own_call_to_perf_moves_its_counter),
		page_test(test_a_second_page_does_not_revive_a_stale_one),
		cmocka_unit_test_teardown(test_beside_perfs_own_user_access, calm_down),
		user_test(test_an_idle_counter_stands_still),
	};

	return cmocka_run_group_tests(tests, allow_user_reads, forbid_user_reads);
}
