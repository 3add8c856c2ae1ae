// SPDX-License-Identifier: MIT
/*
 * Each cause of failure has its own errno and message.
 *
 * Machines: host exact bare
 */
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/filter.h>
#include <linux/seccomp.h>

#include "api/fixture.h"

static const struct pmu_options best_effort = { .flags = PMU_SESSION_BEST_EFFORT };

static void unknown_events_fail_even_at_best_effort(void **state)
{
	assert_fails(try_with("task-clock,cylces", best_effort), -ENOENT, "did you mean 'cycles'");
	assert_fails(try_session(""), -EINVAL, "empty");
}

static void a_machine_with_no_pmu_says_so(void **state)
{
	if (has_pmu())
		skip_because("this machine has a PMU");
	assert_fails(try_session("cycles"), -EOPNOTSUPP, "no PMU");
	assert_inexact(open_with("r00c0", best_effort), 0, PMU_STATUS_UNAVAILABLE,
		       PMU_REASON_NO_PMU, "no PMU");
}

static void an_event_that_the_pmu_lacks_is_refused(void **state)
{
	if (access("/sys/bus/event_source/devices/armv8_pmuv3", F_OK))
		skip_because("it needs an Arm PMU, which has no reference cycles");
	assert_fails(try_session("cycles,ref-cycles"), -EOPNOTSUPP, "cannot count 'ref-cycles'");
	assert_inexact(open_with("r10008", best_effort), 0, PMU_STATUS_UNAVAILABLE,
		       PMU_REASON_UNSUPPORTED, "lacks it");
}

static void an_absent_module_is_named(void **state)
{
	if (has_module())
		skip_because("the module is loaded");
	assert_fails(try_with("task-clock", (struct pmu_options){ .backend = PMU_BACKEND_PERFMON }),
		     -ENODEV, "modprobe perfmon");
}

static void the_option_overrides_the_environment(void **state)
{
	const struct pmu_options options = { .backend = PMU_BACKEND_PERF_EVENT,
					     .flags = PMU_SESSION_BEST_EFFORT };

	assert_fails(try_session("task-clock"), -EINVAL, "PMU_BACKEND is 'nonsense'");
	assert_int_equal(pmu_session_backend(open_with("task-clock", options)),
			 PMU_BACKEND_PERF_EVENT);
}

static void absent_targets_are_named(void **state)
{
	struct pmu_options options = { .flags = PMU_SESSION_SYSTEM_WIDE, .cpus = "0,8000" };

	assert_fails(try_with("cycles", (struct pmu_options){ .pid = INT_MAX }), -ESRCH,
		     "thread 2147483647");
	assert_fails(try_with("cpu-clock", options), -ENXIO, "CPU 8000 does not exist");
	options.cpus = "zero";
	assert_fails(try_with("cpu-clock", options), -EINVAL, "malformed CPU list 'zero'");
}

static void bad_options_are_named(void **state)
{
	assert_fails(try_with("cs", (struct pmu_options){ .flags = 1U << 31 }), -EINVAL, "flags");
	assert_fails(try_with("cs", (struct pmu_options){ .levels = 4 }), -EINVAL, "levels");
	assert_fails(try_with("cs", (struct pmu_options){ .backend = 9 }), -EINVAL, "back end");
	assert_fails(try_with("cs", (struct pmu_options){ .pid = -1 }), -EINVAL, "-1");
	assert_fails(try_with("cs", (struct pmu_options){ .cpus = "0" }), -EINVAL, "system-wide");
	assert_fails(try_with("cs",
			      (struct pmu_options){ .flags = PMU_SESSION_SYSTEM_WIDE, .pid = 1 }),
		     -EINVAL, "system-wide");
}

static void options_may_come_from_a_later_release(void **state)
{
	struct {
		struct pmu_options known;
		uint64_t added;
	} options = { best_effort, 0 };
	struct pmu_session *session;

	assert_fails(pmu_session_open(&session, "cs", &options.known), -EINVAL,
		     "options.size is 0");
	options.known.size = sizeof(options);
	assert_ok(pmu_session_open(&session, "cs", &options.known));
	pmu_session_close(session);
	options.added = 1;
	assert_fails(pmu_session_open(&session, "cs", &options.known), -E2BIG, "upgrade");
	assert_null(session);
}

static void the_descriptor_limit_is_named(void **state)
{
	struct rlimit old, low;
	int next_fd = dup(0), err;

	need_root();
	close(next_fd);
	assert_int_equal(getrlimit(RLIMIT_NOFILE, &old), 0);
	low = (struct rlimit){ next_fd + 2, old.rlim_max };
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &low), 0);
	err = try_with("cs,cs,cs,cs", best_effort);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &old), 0);
	assert_fails(err, -EMFILE, "ulimit -n");
}

struct outcome {
	int err;
	char message[512];
};

/* A filter binds only the thread that installs it. */
static void *open_in_a_sandbox(void *data)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog program = { sizeof(filter) / sizeof(filter[0]), filter };
	struct outcome *outcome = data;

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		return NULL;
	outcome->err = try_session("page-faults");
	snprintf(outcome->message, sizeof(outcome->message), "%s", pmu_error_message());
	return outcome;
}

static void seccomp_is_named_to_its_own_thread(void **state)
{
	struct outcome outcome;
	pthread_t thread;
	void *filtered;

	assert_int_equal(try_session(""), -EINVAL);
	assert_int_equal(pthread_create(&thread, NULL, open_in_a_sandbox, &outcome), 0);
	assert_int_equal(pthread_join(thread, &filtered), 0);
	if (!filtered)
		skip_because("this kernel has no seccomp filters");
	assert_int_equal(outcome.err, -EACCES);
	assert_contains(outcome.message, "seccomp");
	assert_contains(pmu_error_message(), "empty");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(unknown_events_fail_even_at_best_effort),
		on_any_backend(a_machine_with_no_pmu_says_so),
		on_any_backend(an_event_that_the_pmu_lacks_is_refused),
		on_any_backend(an_absent_module_is_named),
		on_backend(the_option_overrides_the_environment, "nonsense"),
		on_any_backend(absent_targets_are_named),
		on_any_backend(bad_options_are_named),
		on_any_backend(options_may_come_from_a_later_release),
		on_any_backend(the_descriptor_limit_is_named),
		on_any_backend(seccomp_is_named_to_its_own_thread),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
