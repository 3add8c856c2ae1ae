// SPDX-License-Identifier: MIT
/*
 * Each allocation fails in turn, and each copy to or from the user.  A call that
 * meets the failure says so and changes nothing, so that it works the next time.
 *
 * Machines: smp-fast smp-hosted
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "inject.h"
#include "module/machine.h"
#include "module/rings.h"
#include "plan.h"
#include "support/loop.h"

#define CPU1_ONLINE "/sys/devices/system/cpu/cpu1/online"

/* More than the module can take in without an allocation. */
#define LONG_VECTOR 9

static int countdown;
static unsigned int chances_left; /* until the failure; it passes only within attempt() */
static unsigned int refusals;

/* For a call that has just returned @result, or -errno.  Whether it must be made again. */
static bool was_refused(long result)
{
	bool was_due = chances_left;

	chances_left = stop_countdown(countdown);
	if (result >= 0)
		return false;

	if (!was_due || chances_left || (result != -ENOMEM && result != -EFAULT))
		fail_msg("a call failed for the wrong reason: %s", strerror((int)-result));
	refusals++;
	return true;
}

#define attempt(call)                                     \
	do                                                \
		start_countdown(countdown, chances_left); \
	while (was_refused(call))

static long or_errno(long result)
{
	return result == -1 ? -errno : result;
}

/* Runs @scenario with a failure at its first chance, then at its second, until none is left. */
static void fail_each(pid_t tid, void (*scenario)(void), unsigned int step)
{
	unsigned int nth = 1 + stress_seed() % step, runs = 0;

	countdown = open_countdown(tid);
	refusals = 0;
	do {
		chances_left = nth;
		scenario();
		nth += step;
		runs++;
	} while (!chances_left);

	print_message("# %u failures injected, %u calls refused\n", runs - 1, refusals);
	assert_int_not_equal(runs, 1);
	close(countdown);
}

static int attempt_context(uint64_t event)
{
	struct perfmon_pmc pmc = pmc_for(0, event);
	int context;

	attempt(or_errno(context = open(PERFMON_DEVICE, O_RDWR)));
	attempt(try_write_pmc(context, pmc));
	return context;
}

static void count_on(uint32_t kind)
{
	struct perfmon_pmd pmds[LONG_VECTOR] = { [LONG_VECTOR - 1].value = 5 };
	int context = attempt_context(EVENT_SW_INCR);

	attempt(try_vector(context, PERFMON_IOC_WRITE_PMDS, pmds, sizeof(*pmds), LONG_VECTOR));
	/* A second program replaces the first, and keeps its values. */
	attempt(try_write_pmc(context, pmc_for(1, EVENT_SW_INCR)));
	attempt(try_load(context, kind, 0, 0));
	attempt(try_ioctl(context, PERFMON_IOC_START, NULL));
	increment(100);
	attempt(try_vector(context, PERFMON_IOC_READ_PMDS, pmds, sizeof(*pmds), LONG_VECTOR));
	attempt(try_ioctl(context, PERFMON_IOC_UNLOAD, NULL));
	assert_int_equal(pmds[0].value, 105);
	assert_int_equal(read_exact(context, 1), 100);
	attempt(or_errno(close(context)));
}

static void count_on_a_thread(void)
{
	count_on(PERFMON_TARGET_THREAD);
}

static void test_counting_on_a_thread(void **state)
{
	inject_anywhere();
	fail_each(getpid(), count_on_a_thread, 1);
}

static void count_on_a_cpu(void)
{
	count_on(PERFMON_TARGET_CPU);
}

static void test_counting_on_a_cpu(void **state)
{
	inject_anywhere();
	move_to_cpu(0);
	fail_each(getpid(), count_on_a_cpu, 1);
}

static void attempt_mapping(int context, size_t length, off_t offset)
{
	char *area;

	attempt(or_errno((long)(area = mmap(NULL, length, PROT_READ, MAP_SHARED | MAP_POPULATE,
					    context, offset))));
	assert_int_equal(area[length - 1], 0);
	munmap(area, length);
}

/* Those that the guest booted with. */
static const char *module_arguments(void)
{
	static char arguments[128];
	FILE *file = fopen("/etc/vm/module-args", "re");

	assert_non_null(file);
	assert_non_null(fgets(arguments, sizeof(arguments), file));
	fclose(file);
	return arguments;
}

static void sample_and_map(void)
{
	struct perfmon_sampling request = { .flags = PERFMON_SAMPLING_PER_CPU, .ring_size = 4096 };
	const struct perfmon_period period = { .events = 1000000 };
	int context = attempt_context(EVENT_CYCLES);

	attempt(try_sample(context, &request, period));
	attempt_mapping(context, request.nr_rings * 8192UL, PERFMON_MMAP_RINGS);
	if (strstr(module_arguments(), "user_reads=1"))
		attempt_mapping(context, 4096, PERFMON_MMAP_PAGE);
	attempt(try_load(context, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT));
	attempt(or_errno(close(context)));
}

/* The module warns at a close if it has not given back all that it charged to the user. */
static void sample_and_map_as_user(void *unused)
{
	become_user(USER);
	fail_each(getpid(), sample_and_map, 1);
}

static void test_a_user_sampling_and_mapping(void **state)
{
	inject_anywhere();
	open_device_to_users();
	expect_success(spawn(sample_and_map_as_user, NULL));
}

static void fork_while_counting(void)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	struct perfmon_pmd pmd;
	pid_t child;

	start_countdown(countdown, chances_left);
	child = fork();
	if (!child) {
		increment(100);
		_exit(0);
	}
	was_refused(or_errno(child));
	expect_success(child);

	pmd = read_pmd(context, (struct perfmon_pmd){ 0 });
	assert_int_equal(pmd.value, pmd.lost_threads ? 0 : 100);
	assert_int_equal(pmd.losses, pmd.lost_threads ? PERFMON_LOSS_INHERIT : 0);
	refusals += pmd.lost_threads;
	close(context);
}

static void test_a_child_is_counted_or_reported(void **state)
{
	inject_under_module();
	fail_each(getpid(), fork_while_counting, 1);
	assert_int_not_equal(refusals, 0);
}

/* With memory for the wait, this would never end: nobody reads the ring. */
static void test_a_thread_that_cannot_wait_loses_samples_and_says_so(void **state)
{
	const struct perfmon_sampling request = { .flags = PERFMON_SAMPLING_BLOCK,
						  .ring_size = 4096 };
	struct rings rings;

	inject_under_module();
	rings = open_rings(open_counting(EVENT_CYCLES, 1), request,
			   (struct perfmon_period){ .events = 1000000 });
	load(rings.context, PERFMON_TARGET_THREAD, 0, 0);
	inject_always();
	control(rings.context, PERFMON_IOC_START);
	while (!ring_header(&rings, 0)->lost)
		loop_instructions(1000000);
	control(rings.context, PERFMON_IOC_STOP);

	drain(&rings, NULL, NULL);
	assert_int_not_equal(rings.samples, 0);
	close_rings(&rings);
}

static void expect_both_cpus_to_count(void)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	for (int cpu = 0; cpu < 2; cpu++) {
		move_to_cpu(cpu);
		increment(50);
	}
	assert_int_equal(read_exact(context, 0), 100);
	close(context);
}

/* The thread that runs CPU 1's hotplug callbacks. */
static pid_t hotplug_thread(void)
{
	for (pid_t tid = 1; tid < getpid(); tid++) {
		char path[32], name[32] = "";
		int file;

		snprintf(path, sizeof(path), "/proc/%d/comm", tid);
		file = open(path, O_RDONLY);
		if (file < 0)
			continue;

		assert_return_code(read(file, name, sizeof(name) - 1), errno);
		close(file);
		if (!strcmp(name, "cpuhp/1\n"))
			return tid;
	}
	fail_msg("CPU 1 has no hotplug thread");
	return 0;
}

static void load_module(void)
{
	int module = open("/lib/modules/perfmon.ko", O_RDONLY);
	const char *arguments = module_arguments();

	assert_return_code(syscall(SYS_delete_module, "perfmon", 0), errno);
	attempt(or_errno(syscall(SYS_finit_module, module, arguments, 0)));
	close(module);
	expect_both_cpus_to_count();
}

static void test_loading_the_module(void **state)
{
	inject_under_initcalls();
	fail_each(getpid(), load_module, stress_size(16, 1));
}

static void test_probing_a_cpu_as_the_module_loads(void **state)
{
	inject_anywhere();
	fail_each(hotplug_thread(), load_module, 1);
}

static void bring_a_cpu_back(void)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	int online = open(CPU1_ONLINE, O_WRONLY);
	struct perfmon_pmd pmd;

	write_setting(CPU1_ONLINE, 0);
	attempt(or_errno(write(online, "1", 1)));
	close(online);

	move_to_cpu(1);
	increment(100);
	move_to_cpu(0);
	pmd = read_pmd(context, (struct perfmon_pmd){ 0 });
	assert_true(pmd.value == 100 || (pmd.lost_ns && pmd.losses));
	close(context);
	expect_both_cpus_to_count();
}

static void test_a_cpu_coming_back(void **state)
{
	inject_under_module();
	fail_each(hotplug_thread(), bring_a_cpu_back, 1);
	/* A resume would leave the CPU offline. */
	assert_int_equal(refusals, 0);
}

#define injection_test(test) cmocka_unit_test_teardown(test, stop_injecting)

/* The argument, if any, is a pattern that chooses tests. */
int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		injection_test(test_counting_on_a_thread),
		injection_test(test_counting_on_a_cpu),
		injection_test(test_a_user_sampling_and_mapping),
		injection_test(test_a_child_is_counted_or_reported),
		injection_test(test_a_thread_that_cannot_wait_loses_samples_and_says_so),
		injection_test(test_loading_the_module),
		injection_test(test_probing_a_cpu_as_the_module_loads),
		injection_test(test_a_cpu_coming_back),
	};

	cmocka_set_test_filter(argv[1]);
	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
