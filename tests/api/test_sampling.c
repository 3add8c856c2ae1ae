// SPDX-License-Identifier: MIT
/*
 * Sampling of software events, which need no PMU.
 *
 * Machines: host smp
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/samples.h"

#define FAULTS 1000
#define PLAIN  ((struct pmu_sampling){ 0 })
#define SELF   ((struct pmu_options){ 0 })
#define FAMILY ((struct pmu_options){ .flags = PMU_SESSION_INHERIT })

static struct pmu_session *start(const char *events, uint64_t period, struct pmu_sampling sampling,
				 struct pmu_options options)
{
	struct pmu_session *session;

	if (geteuid() && paranoid_level() > 2)
		skip_because("perf_event_paranoid forbids all counting without root");
	session = open_sampling(events, period, sampling, options);
	assert_ok(pmu_session_start(session));
	return session;
}

static void each_period_gives_a_sample(void **state)
{
	const struct pmu_period periods[] = { { .events = 10 }, { .events = 7 } };
	struct pmu_session *session =
		start("page-faults:u,minor-faults:u", 0,
		      (struct pmu_sampling){ .periods = periods, .nr_periods = 2 }, SELF);
	struct harvest harvest;

	take_faults(FAULTS);
	harvest = stop_and_reap(session);
	assert_true(harvest.samples[0] >= FAULTS / 10);
	assert_int_equal(harvest.samples[0], read_exact(session, 0) / 10);
	assert_int_equal(harvest.samples[1], read_exact(session, 1) / 7);
	assert_int_equal(harvest.nr_of_others + harvest.nr_in_kernel + harvest.nr_with_counts, 0);
	assert_null(pmu_session_notice(session));
}

static void threads_and_children_come_in_order(void **state)
{
	struct pmu_session *session =
		start("page-faults:u", 1,
		      (struct pmu_sampling){ .flags = PMU_SAMPLING_TASKS, .ring_size = 1 << 20 },
		      FAMILY);
	struct harvest harvest;

	run_in_threads(take_faults, FAULTS, 2);
	run_in_children(take_faults, FAULTS, 2);
	harvest = stop_and_reap(session);
	assert_true(harvest.nr_of_others + harvest.loss.samples >= 4 * FAULTS);
	assert_int_equal(harvest.samples[0] + harvest.loss.samples, read_exact(session, 0));
	assert_true(harvest.kinds[PMU_ENTRY_FORK] >= 4);
	assert_true(harvest.kinds[PMU_ENTRY_EXIT] >= 2);
}

/* The first loss is told by a later record, and the second by none. */
static void a_full_ring_loses_samples_but_no_count(void **state)
{
	struct pmu_session *session = start("page-faults:u", 1,
					    (struct pmu_sampling){ .ring_size = 1 }, SELF);
	struct harvest first = { 0 }, rest;

	take_faults(4 * FAULTS);
	assert_ok(pmu_session_drain(session, reap, &first, 0));
	take_faults(4 * FAULTS);
	rest = stop_and_reap(session);
	assert_true(rest.loss.samples > 4 * FAULTS);
	assert_int_equal(first.samples[0] + first.loss.samples + rest.samples[0] +
				 rest.loss.samples,
			 read_exact(session, 0));
	assert_int_equal(stop_and_reap(session).kinds[PMU_ENTRY_LOSS], 0);
}

static void companions_are_read_or_the_notice_says_not(void **state)
{
	struct pmu_session *session = start("page-faults:u,task-clock", 10, PLAIN, FAMILY);
	struct harvest harvest;

	run_in_threads(take_faults, FAULTS, 3);
	harvest = stop_and_reap(session);
	if (!harvest.nr_with_counts) {
		assert_contains(pmu_session_notice(session), "before Linux 6.12");
		return;
	}
	assert_true(harvest.samples[0] >= 2 * FAULTS / 10);
	assert_int_equal(harvest.counts[0], 10 * harvest.samples[0]);
	assert_in_range(harvest.counts[1], 1, read_exact(session, 1));
}

struct sighting {
	const char *code;
	int nr_mappings, nr_names, nr_execs;
};

static int look_at_tasks(const struct pmu_entry *entry, void *data)
{
	struct sighting *sighting = data;

	if (entry->kind == PMU_ENTRY_MAPPING && entry->mapping.start == (uintptr_t)sighting->code)
		sighting->nr_mappings += entry->pid == getpid() &&
					 strstr(entry->mapping.path, "test_sampling") &&
					 entry->mapping.protection & PROT_EXEC;
	sighting->nr_names += entry->kind == PMU_ENTRY_NAME && !strcmp(entry->name, "renamed");
	sighting->nr_execs += entry->kind == PMU_ENTRY_EXEC && !strcmp(entry->name, "sh");
	return 0;
}

static void rename_and_exec(uint64_t unused)
{
	prctl(PR_SET_NAME, "renamed");
	execl("/bin/sh", "sh", "-c", "", NULL);
}

static void tasks_are_told_of_while_stopped_too(void **state)
{
	struct pmu_session *session = start("cpu-clock:u", 1000000,
					    (struct pmu_sampling){ .flags = PMU_SAMPLING_TASKS },
					    FAMILY);
	int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
	struct sighting sighting = { 0 };

	assert_ok(pmu_session_stop(session));
	sighting.code = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
	close(fd);
	run_in_children(rename_and_exec, 0, 1);
	assert_ok(pmu_session_drain(session, look_at_tasks, &sighting, PMU_DRAIN_ALL));
	assert_int_equal(sighting.nr_mappings, 1);
	assert_int_equal(sighting.nr_names, 1);
	assert_int_equal(sighting.nr_execs, 1);
}

static void a_process_is_attached_to(void **state)
{
	struct pmu_session *session;
	struct harvest harvest;
	pid_t child = fork();

	if (!child) {
		raise(SIGSTOP);
		run_in_threads(take_faults, FAULTS, 1);
		_exit(0);
	}
	waitpid(child, NULL, WUNTRACED);
	session = start("page-faults:u", 10, PLAIN,
			(struct pmu_options){ .flags = PMU_SESSION_PROCESS | PMU_SESSION_INHERIT,
					      .pid = child });
	kill(child, SIGCONT);
	waitpid(child, NULL, 0);
	assert_ok(pmu_session_close_row(session, 0));
	harvest = stop_and_reap(session);
	assert_in_range(harvest.nr_of_others, FAULTS / 20, read_exact(session, 0) / 10);
}

static volatile sig_atomic_t nr_signals;

static void count_signal(int signal)
{
	nr_signals++;
}

static void a_sample_signals_and_wakes(void **state)
{
	struct pmu_session *session;
	struct pollfd ready = { .events = POLLIN };

	signal(SIGUSR1, count_signal);
	session = start("page-faults:u", FAULTS,
			(struct pmu_sampling){ .flags = PMU_SAMPLING_PROMPT, .signal = SIGUSR1 },
			SELF);
	ready.fd = pmu_session_poll_fd(session);
	assert_int_equal(poll(&ready, 1, 0), 0);
	take_faults(FAULTS);
	while (poll(&ready, 1, 60000) < 0 && errno == EINTR)
		;
	assert_int_equal(ready.revents, POLLIN);
	assert_true(stop_and_reap(session).samples[0] >= 1);
	assert_true(nr_signals >= 1);
	assert_int_equal(poll(&ready, 1, 0), 0);
}

static int stop_at_once(const struct pmu_entry *entry, void *session)
{
	return pmu_session_stop(session);
}

static void a_visitor_can_stop_a_drain(void **state)
{
	struct pmu_session *session = start("page-faults:u", 10, PLAIN, SELF);

	take_faults(FAULTS);
	assert_int_equal(pmu_session_drain(session, stop_at_once, session, 0), -EDEADLK);
	assert_ok(pmu_session_stop(session));
	assert_int_equal(stop_and_reap(session).samples[0] + 1, read_exact(session, 0) / 10);
}

/* Each user also has an allowance of perf_event_mlock_kb for each CPU. */
static void a_low_limit_shrinks_the_rings(void **state)
{
	struct pmu_session *session;
	struct rlimit limit;

	if (paranoid_level() > 2)
		skip_because("perf_event_paranoid forbids all counting without root");
	getrlimit(RLIMIT_MEMLOCK, &limit);
	setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, limit.rlim_max });
	if (!geteuid())
		become_nobody();
	session = start("page-faults:u", 10, (struct pmu_sampling){ .ring_size = 64 << 20 },
			FAMILY);
	setrlimit(RLIMIT_MEMLOCK, &limit);
	if (paranoid_level() < 0)
		skip_because("perf_event_paranoid lifts the limit");
	assert_contains(pmu_session_notice(session), "shrunk each ring from 65536 to");
	assert_in_range(pmu_session_sampling(session)->ring_size, 4096, 32 << 20);
	take_faults(FAULTS);
	assert_true(stop_and_reap(session).samples[0] >= FAULTS / 20);
}

static void the_impossible_is_refused(void **state)
{
	const struct pmu_period two[] = { { .events = 10, .random_mask = 7 }, { .events = 1 } };
	const struct pmu_sampling random = { .periods = two, .nr_periods = 1 };
	const struct pmu_sampling block = { .flags = PMU_SAMPLING_BLOCK };
	const struct pmu_options lenient = { .flags = PMU_SESSION_BEST_EFFORT };
	struct pmu_session *session = start("faults:u", 1, block, lenient);

	assert_contains(pmu_session_notice(session), "cannot make a thread wait");
	assert_int_equal(pmu_session_sampling(session)->flags, 0);
	assert_fails(try_sampling("faults:u", 1, block, SELF), -EOPNOTSUPP, "wait for room");
	assert_fails(try_sampling("faults:u", 0, random, SELF), -EOPNOTSUPP, "at random");
	assert_fails(try_sampling("faults", 0, PLAIN, SELF), -EDOM, "from 1 to");
	assert_fails(try_sampling("faults", UINT64_MAX, PLAIN, SELF), -EDOM, "from 1 to");
	assert_fails(try_sampling("cpu-clock", 9999, PLAIN, SELF), -EDOM, "from 10000 to");
	assert_fails(try_sampling("faults", 0,
				  (struct pmu_sampling){ .periods = two, .nr_periods = 2 }, SELF),
		     -EINVAL, "more periods");
	assert_fails(try_sampling("faults", 1, (struct pmu_sampling){ .flags = 1U << 31 }, SELF),
		     -EINVAL, "flags");
	assert_fails(try_sampling("faults", 1, (struct pmu_sampling){ .signal = SIGIO }, FAMILY),
		     -EINVAL, "poll instead");
	assert_fails(try_with("faults", (struct pmu_options){ .sampling = &random }), -EINVAL,
		     "sampling.size");
	assert_fails(pmu_session_drain(session, NULL, NULL, 0), -EFAULT, "visitor");
	assert_fails(pmu_session_poll_fd(open_session("faults:u")), -ENOTCONN, "options.sampling");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(each_period_gives_a_sample),
		on_any_backend(threads_and_children_come_in_order),
		on_any_backend(a_full_ring_loses_samples_but_no_count),
		on_any_backend(companions_are_read_or_the_notice_says_not),
		on_any_backend(tasks_are_told_of_while_stopped_too),
		on_any_backend(a_process_is_attached_to),
		on_any_backend(a_sample_signals_and_wakes),
		on_any_backend(a_visitor_can_stop_a_drain),
		on_any_backend(a_low_limit_shrinks_the_rings),
		on_any_backend(the_impossible_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
