// SPDX-License-Identifier: MIT
/*
 * The mapped page, through all that can happen to its thread and its context.
 *
 * Machines: smp (mixed)
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "machine.h"
#include "page.h"
#include "support/module.h"

/* ER and CR: reading, and nothing else. */
#define READ_ACCESS 0xc

#define PAGES_PER_THREAD 64

static int count_self(void)
{
	return start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
}

static void expect_ioctl(int context, const struct perfmon_page *page)
{
	struct totals totals;

	assert_int_equal(try_read_self(context, 1, &totals), -EREMOTE);
	assert_false(try_read_page(page, &totals));
	/* A read that had already begun must not trap. */
	assert_int_equal(user_access(), READ_ACCESS);
}

static void test_bad_mappings(void **state)
{
	const size_t size = getpagesize();
	int context = count_self();
	void *page;

	assert_int_equal(try_map(context, 2 * size, PROT_READ, MAP_SHARED, 0), -EINVAL);
	assert_int_equal(try_map(context, size, PROT_READ, MAP_SHARED, (off_t)size), -EINVAL);
	assert_int_equal(try_map(context, size, PROT_READ, MAP_PRIVATE, 0), -EINVAL);
	assert_int_equal(try_map(context, size, PROT_READ | PROT_WRITE, MAP_SHARED, 0), -EACCES);
	assert_int_equal(try_map(context, size, PROT_READ | PROT_EXEC, MAP_SHARED, 0), -EACCES);
	assert_int_equal(user_access(), 0);

	page = (void *)map_page(context);
	assert_int_equal(try_map(context, size, PROT_READ, MAP_SHARED, 0), -EBUSY);
	assert_int_equal(mprotect(page, size, PROT_READ | PROT_WRITE), -1);
	assert_ptr_equal(mremap(page, size, 2 * size, MREMAP_MAYMOVE), MAP_FAILED);
	increment(3);
	assert_int_equal(read_page(page).values[0], 3);
	assert_return_code(madvise(page, size, MADV_DONTNEED), errno);
	assert_int_equal(read_page(page).values[0], 3);
}

static void test_the_page_is_charged(void **state)
{
	const struct rlimit one_page = { getpagesize(), getpagesize() };

	assert_return_code(setrlimit(RLIMIT_MEMLOCK, &one_page), errno);
	assert_int_equal(try_map(open_context(), getpagesize(), PROT_READ, MAP_SHARED, 0), -EDQUOT);
}

/* It exits with all of them. */
static void map_too_many(void *unused)
{
	const size_t size = getpagesize();
	int context = -1, extra = open_context();

	for (int i = 0; i < PAGES_PER_THREAD; i++) {
		context = open_context();
		assert_int_equal(try_map(context, size, PROT_READ, MAP_SHARED, 0), 0);
	}
	assert_int_equal(try_map(extra, size, PROT_READ, MAP_SHARED, 0), -EMFILE);
	close(context);
	assert_int_equal(try_map(extra, size, PROT_READ, MAP_SHARED, 0), 0);
}

static void test_a_thread_has_only_so_many_pages(void **state)
{
	expect_success(spawn(map_too_many, NULL));
}

static void wander_and_read(void *unused)
{
	int context = count_self();
	const struct perfmon_page *page = map_page(context);
	uint64_t last_ns = 0;

	for (uint64_t i = 1; i <= 200; i++) {
		struct totals totals;

		move_to_cpu((int)i % nr_cpus());
		increment(100);
		totals = read_page(page);
		assert_int_equal(totals.values[0], 100 * i);
		assert_true(totals.enabled_ns >= last_ns);
		last_ns = read_pmd(context, (struct perfmon_pmd){ 0 }).enabled_ns;
		assert_true(last_ns >= totals.enabled_ns);
	}
}

static void test_migrating_beside_others_who_share_the_counters(void **state)
{
	pid_t others[] = { spawn(wander_and_read, NULL), spawn(wander_and_read, NULL) };

	/* So that the counter's number differs between CPUs. */
	open_perf(EVENT_SW_INCR, -1, 1, true);
	wander_and_read(NULL);
	expect_success(others[0]);
	expect_success(others[1]);
}

static void stop(void *context)
{
	control(*(int *)context, PERFMON_IOC_STOP);
}

static void test_start_and_stop(void **state)
{
	int context = open_counting(EVENT_SW_INCR, 2);
	const struct perfmon_page *page = map_page(context);
	struct totals totals;
	pid_t stopper;

	expect_ioctl(context, page);
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	increment(1);
	assert_int_equal(read_page(page).values[1], 0);
	control(context, PERFMON_IOC_START);
	increment(20);
	control(context, PERFMON_IOC_STOP);
	increment(300);
	totals = read_page(page);
	assert_int_equal(totals.values[1], 20);
	assert_int_equal(totals.enabled_ns,
			 read_pmd(context, (struct perfmon_pmd){ 0 }).enabled_ns);

	control(context, PERFMON_IOC_START);
	increment(4000);
	stopper = spawn(stop, &context);
	while (((const volatile struct perfmon_page *)page)->clock_mult)
		;
	increment(50000);
	assert_int_equal(read_page(page).values[0], 4020);
	expect_success(stopper);
}

static void unload(void *context)
{
	control(*(int *)context, PERFMON_IOC_UNLOAD);
}

static void test_an_unload_in_the_middle_of_reads(void **state)
{
	int context = count_self();
	const struct perfmon_page *page = map_page(context);
	struct totals totals;
	pid_t unloader;

	increment(9);
	unloader = spawn(unload, &context);
	while (try_read_page(page, &totals))
		assert_int_equal(totals.values[0], 9);
	expect_success(unloader);
	expect_ioctl(context, page);
}

static void test_what_is_not_plain_says_so(void **state)
{
	struct perfmon_pmc second_set = pmc_for(0, EVENT_SW_INCR);
	int context = open_counting(EVENT_SW_INCR, 1);
	const struct perfmon_page *page;

	second_set.set = 1;
	write_pmc(context, second_set);
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	expect_ioctl(context, map_page(context));

	context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	expect_ioctl(context, map_page(context));

	context = count_self();
	page = map_page(context);
	increment(1);
	assert_int_equal(read_page(page).values[0], 1);
	write_pmd(context, 0, 1000);
	expect_ioctl(context, page);
}

static void test_an_eviction_sends_it_to_the_ioctl(void **state)
{
	const struct perfmon_page *page;
	int context, elder;
	struct totals totals;

	move_to_cpu(0);
	elder = open_perf(EVENT_SW_INCR, -1, 0, true);
	for (int i = 1; i < NR_GENERAL; i++)
		open_perf(EVENT_SW_INCR, -1, 0, true);
	ioctl(elder, PERF_EVENT_IOC_DISABLE, 0);
	context = count_self();
	page = map_page(context);
	increment(100);
	assert_int_equal(read_page(page).values[0], 100);

	ioctl(elder, PERF_EVENT_IOC_ENABLE, 0);
	assert_false(try_read_page(page, &totals));
	expect_ioctl(context, page);
	close(elder);
	await_proc_value("CPU0  available pmcs", CYCLE_COUNTER);
	expect_ioctl(context, page);
}

static void expect_no_access(void *unused)
{
	assert_int_equal(user_access(), 0);
	increment(1000);
}

static void map_and_exec(void *unused)
{
	/* The copy stays open, so that only the exec can end the access. */
	map_page(dup(count_self()));
	execl("/proc/self/exe", "test_page", "access", NULL);
	fail();
}

static void test_access_ends_at_fork_and_exec(void **state)
{
	const struct perfmon_page *page = map_page(count_self());

	move_to_cpu(0);
	increment(5);
	expect_success(spawn(expect_no_access, NULL));
	expect_success(spawn(map_and_exec, NULL));
	assert_int_equal(read_page(page).values[0], 5);
}

static void *map_and_return(void *unused)
{
	return (void *)map_page(count_self());
}

static void test_a_page_outlives_its_thread(void **state)
{
	const volatile struct perfmon_page *page;
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, map_and_return, NULL), 0);
	assert_int_equal(pthread_join(thread, (void **)&page), 0);
	await_proc_value("CPU0  available pmcs", ALL_COUNTERS);
	assert_int_equal(page->nr_counts, 0);
	assert_int_equal(user_access(), 0);
}

static void *unmap_as_thread(void *page)
{
	unmap_page(page);
	return NULL;
}

static void test_access_lasts_until_the_last_page_goes(void **state)
{
	int contexts[] = { count_self(), count_self() };
	const struct perfmon_page *first = map_page(contexts[0]), *second = map_page(contexts[1]);
	pthread_t thread;

	close(contexts[0]);
	close(contexts[1]);
	increment(2);
	assert_int_equal(read_page(first).values[0], 2);
	unmap_page(first);
	assert_int_equal(read_page(second).values[0], 2);

	assert_int_equal(pthread_create(&thread, NULL, unmap_as_thread, (void *)second), 0);
	while (user_access())
		;
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_int_equal(user_access(), 0);
}

/* Perf may put a placeholder on a counter that only the bigger cores have. */
static void test_a_counter_that_some_cores_lack_is_not_shown(void **state)
{
	struct totals totals;
	int context;

	if (nr_cpus() < 4)
		skip_because("it needs two core types");

	assert_int_equal(reload_module("user_reads=1 " UNEQUAL_TYPES), 0);
	for (int i = 0; i < 4; i++)
		open_perf(EVENT_SW_INCR, -1, 2, true);
	context = count_self();
	move_to_cpu(2);
	increment(8);
	assert_false(try_read_page(map_page(context), &totals));
	assert_int_equal(try_read_self(context, 1, &totals), 0);
	assert_int_equal(totals.values[0], 8);

	context = start_counting(EVENT_INSTRUCTIONS, PERFMON_TARGET_THREAD, 0, 0);
	expect_ioctl(context, map_page(context));
}

static void test_the_hosted_driver_has_no_page(void **state)
{
	assert_int_equal(reload_module("user_reads=1 driver=hosted"), 0);
	assert_int_equal(try_map(count_self(), getpagesize(), PROT_READ, MAP_SHARED, 0),
			 -EOPNOTSUPP);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		page_test(test_bad_mappings),
		user_test(test_the_page_is_charged),
		page_test(test_a_thread_has_only_so_many_pages),
		page_test(test_migrating_beside_others_who_share_the_counters),
		page_test(test_start_and_stop),
		page_test(test_an_unload_in_the_middle_of_reads),
		page_test(test_what_is_not_plain_says_so),
		page_test(test_an_eviction_sends_it_to_the_ioctl),
		page_test(test_access_ends_at_fork_and_exec),
		page_test(test_a_page_outlives_its_thread),
		page_test(test_access_lasts_until_the_last_page_goes),
		/* These two load the module their own way. */
		page_test(test_a_counter_that_some_cores_lack_is_not_shown),
		page_test(test_the_hosted_driver_has_no_page),
	};

	if (argc > 1 && !strcmp(argv[1], "access"))
		return user_access() != 0;

	return cmocka_run_group_tests(tests, allow_user_reads, forbid_user_reads);
}
