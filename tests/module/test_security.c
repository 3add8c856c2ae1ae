// SPDX-License-Identifier: MIT
/*
 * What an ordinary user may not do.  Each test fails if its one check is removed.
 *
 * Machines: exact exact-hosted
 */
#include <errno.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/klog.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"
#include "rings.h"
#include "support/loop.h"

#define OTHER_USER		  2000
#define LENGTH			  100000000ULL
#define COPY			  "/tmp/copy"
#define SYSLOG_ACTION_SIZE_UNREAD 9

static void shell(const char *command)
{
	assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
}

static int try_thread(pid_t tid)
{
	struct perfmon_pmu pmu = { .size = sizeof(pmu), .target = tid };
	int context = open_counting(EVENT_CYCLES, 1);
	int looked = try_ioctl(context, PERFMON_IOC_GET_PMU, &pmu);
	int loaded = try_load(context, PERFMON_TARGET_THREAD, tid, 0);

	close(context);
	assert_int_equal(looked, loaded);
	return loaded;
}

static void stop(void *unused)
{
	raise(SIGSTOP);
}

static void stop_as(void *id)
{
	become_user((uintptr_t)id);
	raise(SIGSTOP);
}

static void stop_undumpable(void *unused)
{
	prctl(PR_SET_DUMPABLE, 0);
	raise(SIGSTOP);
}

static void stop_after_exec(void *unused)
{
	execl("/bin/sh", "sh", "-c", "kill -STOP $$", NULL);
}

static pid_t spawn_stopped(void (*body)(void *), uintptr_t arg)
{
	pid_t child = spawn(body, (void *)arg); /* NOLINT(performance-no-int-to-ptr) */

	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
	return child;
}

static void test_kernel_level_is_refused(void **state)
{
	struct perfmon_pmc pmcs[] = { pmc_for(0, EVENT_SW_INCR), pmc_for(1, EVENT_CYCLES) };

	assert_int_equal(try_vector(open_context(), PERFMON_IOC_WRITE_PMCS, pmcs, sizeof(*pmcs), 2),
			 -EACCES);
}

static void test_a_cpu_is_refused(void **state)
{
	assert_int_equal(try_load(open_counting(EVENT_CYCLES, 1), PERFMON_TARGET_CPU, 0, 0),
			 -EACCES);
}

static void test_raw_filter_bits_are_refused(void **state)
{
	for (int bit = 16; bit < 64; bit++)
		assert_int_equal(try_write_pmc(open_context(),
					       pmc_for(0, EVENT_CYCLES | 1ULL << bit)),
				 -EINVAL);
}

/* Takes the user's ids, but for the one with this index. */
static void stop_with_one_other_id(void *index)
{
	id_t ids[] = { USER, USER, USER, USER, USER, USER };

	ids[(uintptr_t)index] = OTHER_USER;
	assert_return_code(setresgid(ids[0], ids[1], ids[2]), errno);
	assert_return_code(setresuid(ids[3], ids[4], ids[5]), errno);
	prctl(PR_SET_DUMPABLE, 1);
	raise(SIGSTOP);
}

static void try_own_child_with_one_other_id(void *index)
{
	pid_t child = spawn_stopped(stop_with_one_other_id, *(uintptr_t *)index);

	/* Root stays the saved id, to end the child with. */
	assert_return_code(setresgid(USER, USER, USER), errno);
	assert_return_code(setresuid(USER, USER, 0), errno);
	assert_int_equal(try_thread(child), -EPERM);
	assert_int_equal(try_thread(1), -EPERM);
	assert_return_code(seteuid(0), errno);
	kill_child(child);
}

static void test_another_users_task_is_refused(void **state)
{
	open_device_to_users();
	for (uintptr_t index = 0; index < 6; index++)
		expect_success(spawn(try_own_child_with_one_other_id, &index));
}

static void try_sibling(void *sibling)
{
	become_user(USER);
	assert_int_equal(try_thread(*(pid_t *)sibling), -EPERM);
}

static void test_an_unrelated_task_of_the_same_user_is_refused(void **state)
{
	pid_t sibling = spawn_stopped(stop_as, USER);

	open_device_to_users();
	expect_success(spawn(try_sibling, &sibling));
	/* Nor does it help that somebody else traces it. */
	assert_return_code(ptrace(PTRACE_SEIZE, sibling, NULL, NULL), errno);
	expect_success(spawn(try_sibling, &sibling));
	kill(sibling, SIGKILL);
}

static void test_a_child_that_has_executed_must_be_traced(void **state)
{
	pid_t child = spawn_stopped(stop_after_exec, 0);

	assert_int_equal(try_thread(child), -EPERM);
	assert_return_code(ptrace(PTRACE_SEIZE, child, NULL, NULL), errno);
	assert_int_equal(try_thread(child), 0);
	kill(child, SIGKILL);
}

static void execute_and_try_child(void *child_executes)
{
	char child[16];

	snprintf(child, sizeof(child), "%d",
		 spawn_stopped(*(bool *)child_executes ? stop_after_exec : stop, 0));
	execl("/proc/self/exe", "test_security", "try-child", child, NULL);
	abort();
}

static int try_child(pid_t child)
{
	int result = try_thread(child);

	kill_child(child);
	return result != -EPERM;
}

/* The child is a copy of another program, which a security module may protect. */
static void test_a_child_from_before_our_exec_is_refused(void **state)
{
	expect_success(spawn(execute_and_try_child, &(bool){ false }));
	/* Here both have executed as often, but not the same program. */
	expect_success(spawn(execute_and_try_child, &(bool){ true }));
}

/* Its child outlives it, and its parent learns that child's id through standard output. */
static void leave_an_orphan(void *out)
{
	dup2(*(int *)out, STDOUT_FILENO);
	execl("/bin/sh", "sh", "-c", "(while :; do sleep 1; done) & printf %s $!", NULL);
	abort();
}

static void adopt_execute_and_try_child(void *unused)
{
	char orphan[16] = "";
	int ends[2];

	assert_return_code(prctl(PR_SET_CHILD_SUBREAPER, 1), errno);
	assert_return_code(pipe(ends), errno);
	expect_success(spawn(leave_an_orphan, &ends[1]));
	assert_true(read(ends[0], orphan, sizeof(orphan) - 1) > 0);
	execl("/proc/self/exe", "test_security", "try-child", orphan, NULL);
	abort();
}

/* It has not executed since its fork, and has as many executions behind it as we have. */
static void test_an_adopted_child_is_refused(void **state)
{
	expect_success(spawn(adopt_execute_and_try_child, NULL));
}

static void test_an_undumpable_child_is_refused(void **state)
{
	pid_t child = spawn_stopped(stop_undumpable, 0);

	assert_int_equal(try_thread(child), -EPERM);
	kill_child(child);
}

static void execute_copy(void *unused)
{
	execl(COPY, "copy", "loop", NULL);
	abort();
}

static struct perfmon_pmd count_copy(void)
{
	int context = start_counting(EVENT_INSTRUCTIONS, PERFMON_TARGET_THREAD, 0,
				     PERFMON_LOAD_INHERIT);

	expect_success(spawn(execute_copy, NULL));
	return read_pmd(context, (struct perfmon_pmd){ 0 });
}

static void expect_to_lose_copy(void *unused)
{
	struct perfmon_pmd pmd;

	become_user(USER);
	pmd = count_copy();
	assert_true(pmd.value < LENGTH / 10);
	assert_int_equal(pmd.losses, PERFMON_LOSS_SETUID);
	assert_int_equal(pmd.lost_threads, 1);
}

static void make_copy(const char *mode)
{
	char command[128];

	snprintf(command, sizeof(command), "cp /proc/%d/exe " COPY " && chmod %s " COPY, getpid(),
		 mode);
	shell(command);
	open_device_to_users();
}

/* Even where the administrator has made such programs dumpable. */
static void test_a_setuid_exec_ends_the_count(void **state)
{
	make_copy("4755");
	shell("echo 1 >/proc/sys/fs/suid_dumpable");
	expect_success(spawn(expect_to_lose_copy, NULL));
	shell("echo 0 >/proc/sys/fs/suid_dumpable");
}

static void test_an_unreadable_program_ends_the_count(void **state)
{
	make_copy("711");
	expect_success(spawn(expect_to_lose_copy, NULL));
}

static void test_root_counts_through_a_setuid_exec(void **state)
{
	make_copy("4755");
	shell("chown user " COPY " && chmod 4755 " COPY);
	assert_true(count_copy().value > LENGTH);
	unlink(COPY);
}

/* A child that shares our descriptors opens it. */
static int open_as_user(void)
{
	int context = dup(0), status;
	pid_t child;

	close(context);
	open_device_to_users();
	child = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
	if (!child) {
		syscall(SYS_setresgid, USER, USER, USER);
		syscall(SYS_setresuid, USER, USER, USER);
		_exit(open_context() != context);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
	return context;
}

static void test_root_lends_nothing_to_a_users_descriptor(void **state)
{
	int context = open_as_user();

	assert_int_equal(try_write_pmc(context, pmc_for(0, EVENT_SW_INCR)), -EACCES);
	write_pmc(context, pmc_for(0, EVENT_CYCLES));
	assert_int_equal(try_load(context, PERFMON_TARGET_CPU, 0, 0), -EACCES);
	assert_int_equal(try_load(context, PERFMON_TARGET_THREAD, 0, 0), -EPERM);
}

static void use_roots_descriptor(void *context)
{
	become_user(USER);
	write_pmc(*(int *)context, pmc_for(0, EVENT_SW_INCR));
	load(*(int *)context, PERFMON_TARGET_CPU, 0, 0);
}

static void test_roots_descriptor_keeps_its_privilege(void **state)
{
	int context = open_context();

	expect_success(spawn(use_roots_descriptor, &context));
}

static void be_first_in_namespace(void *outer_id)
{
	become_user(USER);
	assert_int_equal(try_thread(1), 0);
	assert_int_equal(try_thread(*(pid_t *)outer_id), -ESRCH);

	start_counting(EVENT_CYCLES, PERFMON_TARGET_THREAD, 0, 0);
	assert_int_equal(proc_value("CPU0  owner"), 1);
}

static void make_namespace(void *unused)
{
	pid_t outer_id = getpid();

	assert_return_code(unshare(CLONE_NEWPID), errno);
	expect_success(spawn(be_first_in_namespace, &outer_id));
}

static void test_ids_are_those_of_the_callers_namespace(void **state)
{
	open_device_to_users();
	expect_success(spawn(make_namespace, NULL));
}

static void take_all_that_is_allowed(void *unused)
{
	become_user(USER);
	assert_int_equal(get_pmu(PERFMON_TARGET_THREAD, 0).available, CYCLE_COUNTER | 0x1f);
	load(open_counting(EVENT_CYCLES, NR_GENERAL - 1), PERFMON_TARGET_THREAD, 0, 0);
	assert_int_equal(try_load(open_counting(EVENT_CYCLES, 1), PERFMON_TARGET_THREAD, 0, 0),
			 -EBUSY);
	raise(SIGSTOP);
}

static void test_a_counter_is_left_for_root(void **state)
{
	pid_t greedy;
	int flexible;

	open_device_to_users();
	greedy = spawn_stopped(take_all_that_is_allowed, 0);
	flexible = open_perf(EVENT_SW_INCR, -1, 0, false);
	increment(5);
	assert_int_equal(read_perf(flexible), 5);
	kill_child(greedy);
}

static void limit_locked_pages(rlim_t nr)
{
	const struct rlimit limit = { nr * getpagesize(), nr * getpagesize() };

	assert_return_code(setrlimit(RLIMIT_MEMLOCK, &limit), errno);
}

static void expect_no_allowance(void *unused)
{
	assert_int_equal(try_write_pmc(open_context(), pmc_for(0, EVENT_CYCLES)), -EDQUOT);
}

static void test_memory_is_charged_to_the_user(void **state)
{
	int last = -1;

	limit_locked_pages(4);
	for (int i = 0; i < 4; i++)
		last = open_counting(EVENT_CYCLES, 1);
	expect_no_allowance(NULL);
	expect_success(spawn(expect_no_allowance, NULL));
	close(last);
	open_counting(EVENT_CYCLES, 1);
}

static void sleep_forever(void *unused)
{
	pause();
}

static void test_threads_beyond_the_limit_are_reported(void **state)
{
	struct perfmon_pmd pmd;
	pid_t children[20];
	int context;

	limit_locked_pages(1);
	context = start_counting(EVENT_CYCLES, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	for (int i = 0; i < 20; i++)
		children[i] = spawn(sleep_forever, NULL);
	pmd = read_pmd(context, (struct perfmon_pmd){ 0 });
	assert_int_equal(pmd.losses, PERFMON_LOSS_INHERIT);
	assert_in_range(pmd.lost_threads, 1, 19);
	for (int i = 0; i < 20; i++)
		kill_child(children[i]);
}

static void loop_as_user(void *unused)
{
	raise(SIGSTOP);
	become_user(USER);
	loop_instructions(LENGTH / 4);
}

static void block_child_without_cap_kill(void *unused)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[_LINUX_CAPABILITY_U32S_3];
	struct perfmon_sampling request = { .flags = PERFMON_SAMPLING_BLOCK, .ring_size = 4096 };
	struct perfmon_period period = { .reg = PERFMON_FIXED, .events = 100000 };
	pid_t child = spawn_stopped(loop_as_user, 0);
	int context = open_context();
	struct rings rings;

	assert_return_code(syscall(SYS_capget, &header, caps), errno);
	caps[0].effective &= ~CAP_TO_MASK(CAP_KILL);
	assert_return_code(syscall(SYS_capset, &header, caps), errno);
	write_pmc(context, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	rings = open_rings(context, request, period);
	load(context, PERFMON_TARGET_THREAD, child, 0);
	control(context, PERFMON_IOC_START);
	kill(child, SIGCONT);
	/* If the child is blocked, it is so for good. */
	alarm(30);
	expect_success(child);
	assert_true(ring_header(&rings, 0)->lost > 0);
}

static void test_a_thread_that_changes_user_is_not_blocked(void **state)
{
	expect_success(spawn(block_child_without_cap_kill, NULL));
}

static void be_refused_in_every_way(void *unused)
{
	become_user(USER);
	test_kernel_level_is_refused(NULL);
	test_a_cpu_is_refused(NULL);
	test_raw_filter_bits_are_refused(NULL);
	test_an_undumpable_child_is_refused(NULL);
	limit_locked_pages(0);
	expect_no_allowance(NULL);
}

static void test_refusals_leave_the_kernel_log_alone(void **state)
{
	int before = klogctl(SYSLOG_ACTION_SIZE_UNREAD, NULL, 0);

	open_device_to_users();
	expect_success(spawn(be_refused_in_every_way, NULL));
	assert_true(before > 0);
	assert_int_equal(klogctl(SYSLOG_ACTION_SIZE_UNREAD, NULL, 0), before);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		user_test(test_kernel_level_is_refused),
		user_test(test_a_cpu_is_refused),
		user_test(test_raw_filter_bits_are_refused),
		module_test(test_another_users_task_is_refused),
		module_test(test_an_unrelated_task_of_the_same_user_is_refused),
		user_test(test_a_child_that_has_executed_must_be_traced),
		user_test(test_a_child_from_before_our_exec_is_refused),
		user_test(test_an_adopted_child_is_refused),
		user_test(test_an_undumpable_child_is_refused),
		module_test(test_a_setuid_exec_ends_the_count),
		module_test(test_an_unreadable_program_ends_the_count),
		module_test(test_root_counts_through_a_setuid_exec),
		module_test(test_root_lends_nothing_to_a_users_descriptor),
		module_test(test_roots_descriptor_keeps_its_privilege),
		module_test(test_ids_are_those_of_the_callers_namespace),
		module_test(test_a_counter_is_left_for_root),
		user_test(test_memory_is_charged_to_the_user),
		user_test(test_threads_beyond_the_limit_are_reported),
		module_test(test_a_thread_that_changes_user_is_not_blocked),
		module_test(test_refusals_leave_the_kernel_log_alone),
	};

	if (argc > 2)
		return try_child((pid_t)strtol(argv[2], NULL, 10));
	if (argc > 1) {
		loop_instructions(LENGTH);
		return 0;
	}
	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
