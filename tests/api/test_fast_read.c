// SPDX-License-Identifier: MIT
/*
 * A thread reads its own hardware events.  Where the module has user_reads=1,
 * perf_event is allowed the same; elsewhere all this must hold by system call.
 *
 * Machines: exact-fast (exact smp-fast mixed-fast)
 */
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/fixture.h"
#include "support/loop.h"

#define N	    UINT64_C(1000000)
#define NR_EVENTS   3
#define NR_READS    1000
#define USER_ACCESS "/proc/sys/kernel/perf_user_access"

/* The user instructions that a test adds around what it measures. */
#define MARGIN 5000

/* A session, and its latest counts. */
struct reader {
	struct pmu_session *session;
	struct pmu_count latest[NR_EVENTS];
};

static bool user_reads;
static long nr_cpus;

static int allow_perf_user_access(bool allow)
{
	FILE *file = fopen(USER_ACCESS, "we");

	return !file || fprintf(file, "%d\n", allow) < 0 || fclose(file);
}

static int set_up_group(void **state)
{
	/* NOLINTNEXTLINE(cert-env33-c) */
	user_reads = !system("grep -q user_reads=1 /etc/vm/module-args");
	nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	return allow_perf_user_access(user_reads);
}

static int tear_down_group(void **state)
{
	return allow_perf_user_access(false);
}

static bool has_icount(void)
{
	return !try_session("instructions");
}

static void need_exact_instructions(void)
{
	if (nr_cpus > 1)
		skip_because("only one CPU counts instructions exactly");
}

/* The cycle counter has the highest number, so the events are not in their registers' order. */
static struct reader start_reader(void)
{
	struct reader reader = { open_session(has_icount() ? "cycles,instructions,r00" :
							     "cycles,cycles,r00"),
				 { { 0 } } };

	assert_ok(pmu_session_start(reader.session));
	return reader;
}

/* A value from another counter, or a missed wrap, would be a leap. */
static bool follows(const struct pmu_count *now, const struct pmu_count *before)
{
	return now->status == PMU_STATUS_EXACT && now->value == now->raw &&
	       now->running_ns == now->enabled_ns && now->enabled_ns >= before->enabled_ns &&
	       now->value - before->value < UINT64_C(1) << 31;
}

static bool accept_counts(struct reader *reader, const struct pmu_count *counts)
{
	for (size_t i = 0; i < NR_EVENTS; i++) {
		if (!follows(&counts[i], &reader->latest[i])) {
			print_error("event %zu: %ju in %ju ns, then %ju in %ju ns, %s\n", i,
				    reader->latest[i].value, reader->latest[i].enabled_ns,
				    counts[i].value, counts[i].enabled_ns,
				    pmu_status_name(counts[i].status));
			return false;
		}
		reader->latest[i] = counts[i];
	}
	/* Nothing here makes a software increment. */
	return !counts[2].value;
}

static bool read_on(struct reader *reader, int times)
{
	struct pmu_count counts[NR_EVENTS];

	while (times--)
		if (pmu_session_read(reader->session, counts, NR_EVENTS) ||
		    !accept_counts(reader, counts))
			return false;
	return true;
}

/* A snapshot always asks the kernel, so this goes from one way of reading to the other and back. */
static bool read_both_ways(struct reader *reader)
{
	struct pmu_count counts[NR_EVENTS];
	struct pmu_snapshot *snapshot;
	int err = 0;

	if (!read_on(reader, 3) || pmu_snapshot_take(&snapshot, reader->session))
		return false;
	for (size_t i = 0; !err && i < NR_EVENTS; i++)
		err = pmu_snapshot_count(snapshot, PMU_TOTAL, i, PMU_TOTAL, &counts[i]);
	pmu_snapshot_free(snapshot);
	return !err && accept_counts(reader, counts) && read_on(reader, 3);
}

static uint64_t system_calls_of_reads(struct pmu_session *session)
{
	struct pmu_session *calls = open_session("raw_syscalls:sys_enter");
	struct pmu_count counts[NR_EVENTS];

	assert_ok(pmu_session_start(calls));
	for (int i = 0; i < NR_READS; i++)
		assert_ok(pmu_session_read(session, counts, NR_EVENTS));
	assert_ok(pmu_session_stop(calls));
	return read_exact(calls, 0);
}

/* Stopping the count of calls is one, and a read that is interrupted twice makes another. */
static void assert_calls_per_read(struct pmu_session *session, uint64_t with_registers)
{
	bool is_perf = pmu_session_backend(session) == PMU_BACKEND_PERF_EVENT;
	uint64_t expected = with_registers;

	/* That machine has two core types, and perf_event a group on each. */
	if (is_perf && nr_cpus == 4)
		expected += 2;
	else
		expected += !user_reads;
	assert_in_range(system_calls_of_reads(session), expected * NR_READS,
			expected * NR_READS + 10);
}

static void it_makes_no_system_call_where_allowed(void **state)
{
	struct reader reader = start_reader();

	assert_calls_per_read(reader.session, 0);
	assert_ok(pmu_session_reset(reader.session));
	move_to_cpu((int)nr_cpus - 1);
	assert_calls_per_read(reader.session, 0);
	assert_true(read_both_ways(&reader));
}

static void software_events_add_one_system_call(void **state)
{
	struct pmu_session *session = open_session("page-faults,cycles,task-clock");
	uint64_t faults;

	take_faults(1);
	assert_ok(pmu_session_start(session));
	assert_calls_per_read(session, 1);
	faults = read_exact(session, 0);
	take_faults(100);
	assert_int_equal(read_exact(session, 0) - faults, 100);
	assert_true(read_exact(session, 1) > NR_READS);
}

static void it_is_exact_beside_a_busy_task(void **state)
{
	struct pmu_session *session;
	uint64_t before, ns;
	pid_t busy;

	need_exact_instructions();
	session = start_reader().session;
	busy = fork();
	if (!busy)
		for (;;)
			loop_instructions(N);

	before = read_exact(session, 1);
	ns = read_count(session, 1).enabled_ns;
	for (int i = 0; i < 10; i++) {
		loop_instructions(N);
		usleep(5000);
	}
	kill(busy, SIGKILL);
	waitpid(busy, NULL, 0);
	assert_in_range(read_exact(session, 1) - before, 10 * N, 10 * N + 3 * MARGIN);
	assert_in_range(read_count(session, 1).enabled_ns - ns, 10 * N, 30 * N);
}

static void time_passes_between_switches(void **state)
{
	struct pmu_session *session;
	uint64_t ns;

	need_exact_instructions();
	session = start_reader().session;
	ns = read_count(session, 0).enabled_ns;
	loop_instructions(N / 10);
	assert_in_range(read_count(session, 0).enabled_ns - ns, N / 10, N);
}

static void it_never_decreases_through_migration(void **state)
{
	struct reader reader = start_reader();

	for (int i = 0; i < 200; i++) {
		move_to_cpu(i % (int)nr_cpus);
		assert_true(read_both_ways(&reader));
	}
	assert_true(reader.latest[1].value > 0);
}

static void it_goes_past_32_bits(void **state)
{
	struct reader reader;

	need_exact_instructions();
	reader = start_reader();
	for (int i = 0; i < 45; i++) {
		loop_instructions(100 * N);
		assert_true(read_on(&reader, 1));
	}
	assert_in_range(reader.latest[1].value, 4500 * N, 4500 * N + 45 * MARGIN);
	assert_true(read_both_ways(&reader));
}

static void it_follows_stop_and_reset(void **state)
{
	struct reader reader = start_reader();
	struct pmu_count stopped;

	assert_true(read_both_ways(&reader));
	assert_ok(pmu_session_stop(reader.session));
	stopped = read_count(reader.session, 1);
	loop_instructions(N);
	assert_true(read_both_ways(&reader));
	assert_memory_equal(&reader.latest[1], &stopped, sizeof(stopped));

	assert_ok(pmu_session_reset(reader.session));
	assert_int_equal(read_exact(reader.session, 1), 0);
	assert_int_equal(read_count(reader.session, 1).enabled_ns, 0);
	memset(reader.latest, 0, sizeof(reader.latest));
	assert_ok(pmu_session_start(reader.session));
	assert_true(read_both_ways(&reader));
	assert_true(reader.latest[1].value > 0);
}

static int open_pinned(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.pinned = 1,
	};

	return (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
}

static struct reader in_handler;
static volatile sig_atomic_t nr_signals, handler_failed;
static int pinned;

/* This makes perf place all counters anew, and take away access to them. */
static void disturb(int signal)
{
	struct pmu_count counts[NR_EVENTS];
	int err = pmu_session_read(in_handler.session, counts, NR_EVENTS);

	handler_failed |= err ? err != -EDEADLK : !accept_counts(&in_handler, counts);
	ioctl(pinned, nr_signals++ % 2 ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static void a_signal_handler_may_read_and_use_perf(void **state)
{
	static const struct itimerval never, soon = { .it_value.tv_usec = 50 };
	struct reader reader = start_reader();
	bool ok = true;

	move_to_cpu(0);
	in_handler = reader;
	nr_signals = handler_failed = 0;
	pinned = open_pinned();
	assert_true(pinned >= 0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = disturb }, NULL);
	for (int sent = 0; ok && sent < 400; sent++) {
		setitimer(ITIMER_REAL, &soon, NULL);
		/* Under icount, this walks the signal through the whole of a read. */
		for (int i = 0; i < sent; i++)
			__asm__ volatile("nop");
		while (ok && nr_signals == sent)
			ok = read_on(&reader, 1);
	}
	setitimer(ITIMER_REAL, &never, NULL);
	close(pinned);
	assert_true(ok && !handler_failed && read_both_ways(&reader));
}

static void keep_moving_counters(void)
{
	for (;;) {
		close(open_pinned());
		usleep(300);
	}
}

static int read_while_disturbed(void)
{
	struct reader reader = start_reader();
	pid_t rival = fork();
	bool ok = true;

	if (!rival)
		keep_moving_counters();
	for (int i = 0; ok && i < 40; i++) {
		move_to_cpu(i % (int)nr_cpus);
		ok = read_on(&reader, 1000) && read_both_ways(&reader);
	}
	kill(rival, SIGKILL);
	waitpid(rival, NULL, 0);
	return !ok;
}

static void it_holds_beside_perf_record(void **state)
{
	char command[128];

	if (!has_icount())
		skip_because("without icount, sampling corrupts the emulator's counters");
	snprintf(
		command, sizeof(command),
		"perf record -qBN --synth=no -a -e cycles -F 2000 -o /dev/null /proc/%d/exe disturbed",
		getpid());
	assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
}

/* It has access to the registers, which hold its own counts. */
static void *read_as_another(void *data)
{
	struct reader own = start_reader(), *reader = data;
	uint64_t before = reader->latest[1].value;

	loop_instructions(100 * N);
	if (!read_on(&own, 1) || !read_on(reader, 10))
		return NULL;
	return nr_cpus > 1 || reader->latest[1].value - before < MARGIN ? data : NULL;
}

static void another_thread_gets_the_openers_counts(void **state)
{
	struct reader reader = start_reader();
	pthread_t thread;
	void *result;

	/* Binds the symbols, which takes more than the margin. */
	run_in_threads(loop_instructions, 0, 1);
	assert_true(read_on(&reader, 1));
	assert_int_equal(pthread_create(&thread, NULL, read_as_another, &reader), 0);
	assert_int_equal(pthread_join(thread, &result), 0);
	assert_non_null(result);
	assert_true(read_both_ways(&reader));
}

static void *open_and_exit(void *data)
{
	*(struct reader *)data = start_reader();
	return read_on(data, 1) ? data : NULL;
}

/* The second thread gets the first one's stack, and with it the same thread pointer. */
static void a_later_thread_is_not_taken_for_the_opener(void **state)
{
	void *(*const steps[])(void *) = { open_and_exit, read_as_another };
	struct reader reader;

	for (size_t i = 0; i < 2; i++) {
		pthread_t thread;
		void *result;

		assert_int_equal(pthread_create(&thread, NULL, steps[i], &reader), 0);
		assert_int_equal(pthread_join(thread, &result), 0);
		assert_non_null(result);
		assert_true(read_on(&reader, 1));
	}
}

static void a_child_neither_traps_nor_disturbs(void **state)
{
	struct reader reader = start_reader();
	struct pmu_count counts[NR_EVENTS];
	int status;

	assert_true(read_on(&reader, 1));
	if (!fork())
		_exit(pmu_session_read(reader.session, counts, NR_EVENTS) != -ECHILD);
	/* No handler runs, so the library cannot tell: it gives the parent's counts. */
	if (!_Fork())
		_exit(!read_on(&reader, 1));
	for (int i = 0; i < 2; i++) {
		assert_true(wait(&status) > 0);
		assert_int_equal(status, 0);
	}
	assert_true(read_both_ways(&reader));
	assert_calls_per_read(reader.session, 0);
}

static void sets_that_take_turns_say_so(void **state)
{
	struct pmu_session *session = open_session("r11,r11,r11,r11,r11;r11,r11,r11,r11,r11");

	assert_ok(pmu_session_start(session));
	while (read_count(session, 0).enabled_ns < 50 * N)
		loop_instructions(N);
	assert_int_equal(read_count(session, 0).status, PMU_STATUS_ESTIMATED);
}

static void a_counter_that_is_taken_away_shows(void **state)
{
	struct pmu_session *session;
	int fds[7];

	need_exact_instructions();
	session = open_session("instructions");
	assert_ok(pmu_session_start(session));
	read_exact(session, 0);
	for (size_t i = 0; i < 7; i++)
		fds[i] = open_pinned();
	loop_instructions(N);
	for (size_t i = 0; i < 7; i++)
		close(fds[i]);
	usleep(1000); /* perf places the event at the next switch */
	loop_instructions(N);
	assert_int_equal(read_count(session, 0).status, PMU_STATUS_ESTIMATED);

	assert_ok(pmu_session_reset(session));
	loop_instructions(N);
	assert_in_range(read_exact(session, 0), N, N + MARGIN);
}

static void it_goes_on_when_access_is_withdrawn(void **state)
{
	struct reader reader = start_reader();
	bool ok = read_on(&reader, 1);

	assert_int_equal(allow_perf_user_access(false), 0);
	ok = ok && read_both_ways(&reader);
	assert_int_equal(allow_perf_user_access(user_reads), 0);
	assert_true(ok && read_both_ways(&reader));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(it_makes_no_system_call_where_allowed),
		on_both_backends(software_events_add_one_system_call),
		on_both_backends(it_is_exact_beside_a_busy_task),
		on_both_backends(time_passes_between_switches),
		on_both_backends(it_never_decreases_through_migration),
		on_both_backends(it_goes_past_32_bits),
		on_both_backends(it_follows_stop_and_reset),
		on_both_backends(a_signal_handler_may_read_and_use_perf),
		on_both_backends(it_holds_beside_perf_record),
		on_both_backends(another_thread_gets_the_openers_counts),
		on_both_backends(a_later_thread_is_not_taken_for_the_opener),
		on_both_backends(a_child_neither_traps_nor_disturbs),
		on_both_backends(sets_that_take_turns_say_so),
		on_backend(a_counter_that_is_taken_away_shows, "perf_event"),
		on_both_backends(it_goes_on_when_access_is_withdrawn),
	};

	if (argc > 1)
		return set_up_group(NULL) || read_while_disturbed();
	return cmocka_run_group_tests(tests, set_up_group, tear_down_group);
}
