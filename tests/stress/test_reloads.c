// SPDX-License-Identifier: MIT
/*
 * The module comes and goes under threads that it has just counted, while a CPU
 * does the same, perf competes, and someone keeps opening its files.
 *
 * Machines: smp smp-hosted
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "module/context.h"
#include "module/machine.h"
#include "plan.h"
#include "storm.h"

static void load_module(void)
{
	int args = open("/etc/vm/module-args", O_RDONLY | O_CLOEXEC);
	int module = open("/lib/modules/perfmon.ko", O_RDONLY | O_CLOEXEC);
	char parameters[256] = "";

	assert_return_code(read(args, parameters, sizeof(parameters) - 1), errno);
	assert_return_code(syscall(SYS_finit_module, module, parameters, 0), errno);
	close(module);
	close(args);
}

static void unload_module(void)
{
	/* It is in use while read_its_files() has the device open. */
	for (int tries = 0; syscall(SYS_delete_module, "perfmon", O_NONBLOCK); tries++) {
		assert_int_equal(errno, EWOULDBLOCK);
		assert_true(tries < 10000);
		usleep(1000);
	}
}

/* Any of these calls may fail, since the module may be gone. */
static void read_its_files(struct storm *storm)
{
	struct perfmon_pmu pmu = { .size = sizeof(pmu) };
	int fd = open("/proc/perfmon", O_RDONLY | O_CLOEXEC);
	char text[64];

	while (read(fd, text, sizeof(text)) > 0)
		;
	close(fd);

	fd = open(PERFMON_DEVICE, O_RDWR | O_CLOEXEC);
	try_ioctl(fd, PERFMON_IOC_GET_PMU, &pmu);
	close(fd);
}

/* Leaves @family's threads running, and the timer for the sets' turns pending. */
static void count_briefly(struct storm *family)
{
	int own = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	int theirs = open_with_two_sets(PERFMON_LEVEL_USER);
	unsigned int count = random_below(1000);

	load(theirs, PERFMON_TARGET_THREAD, family->pid, PERFMON_LOAD_INHERIT);
	control(theirs, PERFMON_IOC_START);
	increment(count);
	await_steps(family, 1);
	assert_int_equal(read_pmd(own, (struct perfmon_pmd){ 0 }).value, count);
	close(own);
	close(theirs);
}

/* A pinned event that finds no counter cannot be read. */
static void expect_perf_to_have_every_counter(int cpu)
{
	int events[NR_GENERAL];

	move_to_cpu(cpu);
	for (int i = 0; i < NR_GENERAL; i++)
		events[i] = open_perf(EVENT_SW_INCR, -1, cpu, true);
	increment(10);
	for (int i = 0; i < NR_GENERAL; i++) {
		assert_int_equal(read_perf(events[i]), 10);
		close(events[i]);
	}
}

static void test_loads_and_unloads(void **state)
{
	struct storm *hotplug = start_gusts(unplug_a_cpu);
	struct storm *rival = start_gusts(compete_through_perf);
	struct storm *reader = start_gusts(read_its_files);
	struct storm *family = start_storm(fork_and_exit);
	unsigned long loads;

	for (loads = 0; loads < stress_size(2, 100); loads++) {
		count_briefly(family);
		unload_module();
		sleep_up_to(20000);
		load_module();
	}
	count_briefly(family);
	stop_storm(family);
	stop_storm(reader);
	stop_storm(rival);
	stop_storm(hotplug);
	print_message("# %lu loads, %lu unplugs\n", loads, hotplug->steps);

	for (int cpu = 0; cpu < nr_cpus(); cpu++)
		expect_perf_to_have_every_counter(cpu);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		storm_test(test_loads_and_unloads),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
