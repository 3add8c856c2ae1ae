// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"

#define KEY_WIDTH 26

static int increment_fd;
static cpu_set_t all_cpus;

int nr_cpus(void)
{
	return CPU_COUNT(&all_cpus);
}

void move_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	assert_return_code(sched_setaffinity(0, sizeof(set), &set), errno);
}

void increment(size_t count)
{
	/* The device never looks at the bytes. */
	assert_int_equal(syscall(SYS_write, increment_fd, NULL, count), count);
}

int control_counter(unsigned long command, unsigned long arg)
{
	int result = ioctl(increment_fd, command, arg);

	assert_return_code(result, errno);
	return result;
}

pid_t spawn(void (*body)(void *arg), void *arg)
{
	pid_t child = fork();

	assert_return_code(child, errno);
	if (child)
		return child;

	/* A failed assertion must end the child, and not go on to the next test. */
	setenv("CMOCKA_TEST_ABORT", "1", 1);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	body(arg);
	_exit(0);
}

void expect_success(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

void kill_child(pid_t child)
{
	int status;

	kill(child, SIGKILL);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, SIGKILL);
}

int open_perf(uint64_t event, pid_t pid, int cpu, bool pinned)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = get_pmu(PERFMON_TARGET_CPU, cpu).perf_type,
		.config = event,
		.pinned = pinned,
		.exclude_kernel = event != EVENT_SW_INCR,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	assert_return_code(fd, errno);
	return fd;
}

uint64_t read_perf(int fd)
{
	uint64_t value;

	assert_int_equal(read(fd, &value, sizeof(value)), sizeof(value));
	return value;
}

long long proc_value(const char *key)
{
	FILE *file = fopen("/proc/perfmon", "re");
	char line[256], prefix[64];
	bool found = false;

	assert_non_null(file);
	snprintf(prefix, sizeof(prefix), "%-*s: ", KEY_WIDTH, key);
	while (!found && fgets(line, sizeof(line), file))
		found = !strncmp(line, prefix, strlen(prefix));
	fclose(file);

	if (!found)
		fail_msg("/proc/perfmon has no key '%s'", key);
	return strtoll(line + strlen(prefix), NULL, 0);
}

void await_proc_value(const char *key, long long expected)
{
	for (int tries = 0; tries < 500 && proc_value(key) != expected; tries++)
		usleep(10000);

	assert_int_equal(proc_value(key), expected);
}

void open_device_to_users(void)
{
	assert_return_code(chown(PERFMON_DEVICE, 0, USER), errno);
	assert_return_code(chmod(PERFMON_DEVICE, 0660), errno);
}

void become_user(uid_t id)
{
	assert_return_code(setgroups(0, NULL), errno);
	assert_return_code(setresgid(id, id, id), errno);
	assert_return_code(setresuid(id, id, id), errno);
	/* As after a login's exec. */
	prctl(PR_SET_DUMPABLE, 1);
}

static void test_as_user(void *test)
{
	become_user(USER);
	((CMUnitTestFunction)test)(NULL);
}

void run_as_user(void **state)
{
	open_device_to_users();
	expect_success(spawn(test_as_user, *state));
}

int set_up_machine(void **state)
{
	if (access("/dev/sw_incr", F_OK)) {
		int module = open("/lib/modules/perfmon_test.ko", O_RDONLY | O_CLOEXEC);

		assert_return_code(syscall(SYS_finit_module, module, "", 0), errno);
		close(module);
	}
	increment_fd = open("/dev/sw_incr", O_WRONLY);
	assert_return_code(increment_fd, errno);
	return sched_getaffinity(0, sizeof(all_cpus), &all_cpus);
}

int clean_up(void **state)
{
	char key[32];

	close_range(increment_fd + 1, ~0U, 0);
	sched_setaffinity(0, sizeof(all_cpus), &all_cpus);
	chmod(PERFMON_DEVICE, 0600);

	await_proc_value("proc_sessions", 0);
	await_proc_value("sys_sessions", 0);
	for (int cpu = 0; cpu < nr_cpus(); cpu++) {
		snprintf(key, sizeof(key), "CPU%-2d available pmcs", cpu);
		await_proc_value(key, (long long)get_pmu(PERFMON_TARGET_CPU, cpu).implemented);
	}
	return 0;
}
