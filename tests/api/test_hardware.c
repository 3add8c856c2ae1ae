// SPDX-License-Identifier: MIT
/*
 * Loops of known length.  What a loop of N adds to a loop of 0 must be N.
 *
 * Machines: exact
 */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/fixture.h"
#include "support/loop.h"

#define N	   UINT64_C(1000000)
/* Joining and waiting take a different path if the other side has already finished. */
#define JOIN_SLACK 2000

static void loop(uint64_t n)
{
	loop_instructions(n);
}

static void in_threads(uint64_t n)
{
	run_in_threads(loop, n, 4);
}

static void in_children(uint64_t n)
{
	run_in_children(loop, n, 4);
}

static __attribute__((noinline)) uint64_t measure(struct pmu_session *session,
						  void (*work)(uint64_t), uint64_t n)
{
	assert_ok(pmu_session_reset(session));
	assert_ok(pmu_session_start(session));
	work(n);
	assert_ok(pmu_session_stop(session));
	return read_exact(session, 0);
}

/* The first round binds symbols and takes page faults. */
static uint64_t added_by(struct pmu_session *session, void (*work)(uint64_t), uint64_t n)
{
	uint64_t base;

	measure(session, work, 0);
	base = measure(session, work, 0);
	return measure(session, work, n) - base;
}

static void a_loop_is_counted_exactly(void **state)
{
	struct pmu_session *session = open_session("instructions,cycles,page-faults");

	assert_string_equal(pmu_backend_name(pmu_session_backend(session)), *state);
	assert_int_equal(added_by(session, loop, N), N);
	assert_true(read_exact(session, 1) >= N);
	assert_int_equal(read_exact(session, 2), 0);
}

static void counts_pass_32_bits(void **state)
{
	assert_int_equal(added_by(open_session("instructions"), loop, 5000 * N), 5000 * N);
}

static void every_spelling_counts_the_same(void **state)
{
	struct pmu_session *session = open_session(
		"INST_RETIRED,r08,armv8_pmuv3/event=8/u,PERF_COUNT_HW_INSTRUCTIONS,sw_incr");

	assert_int_equal(added_by(session, loop, N), N);
	for (size_t i = 1; i < 4; i++)
		assert_int_equal(read_exact(session, i), read_exact(session, 0));
	assert_int_equal(read_exact(session, 4), 0);
}

static void call_the_kernel(uint64_t n)
{
	while (n--)
		getppid();
}

static void the_levels_add_up(void **state)
{
	struct pmu_session *session = open_session("instructions:u,instructions:k,instructions:uk");
	uint64_t user = measure(session, call_the_kernel, 10000), kernel = read_exact(session, 1);

	assert_true(kernel > 10 * user);
	/* Counters start one after another, in the kernel. */
	assert_in_range(read_exact(session, 2), user + kernel - 2000, user + kernel + 2000);
}

static void threads_and_children_are_summed(void **state)
{
	struct pmu_session *session =
		open_with("instructions", (struct pmu_options){ .flags = PMU_SESSION_INHERIT });

	assert_in_range(added_by(session, in_threads, N), 4 * N - JOIN_SLACK, 4 * N + JOIN_SLACK);
	assert_in_range(added_by(session, in_children, N), 4 * N - JOIN_SLACK, 4 * N + JOIN_SLACK);
}

static void by_default_they_are_not(void **state)
{
	assert_true(measure(open_session("instructions"), in_threads, N) < N / 10);
}

static void it_reads_while_running(void **state)
{
	struct pmu_session *session = open_session("instructions");
	uint64_t values[4];

	assert_ok(pmu_session_start(session));
	for (uint64_t i = 0; i < 4; i++) {
		loop(i * N);
		values[i] = read_exact(session, 0);
	}
	assert_int_equal((values[3] - values[2]) - (values[2] - values[1]), N);
}

static void two_sessions_share_a_thread(void **state)
{
	struct pmu_session *outer = open_session("instructions,cycles");
	struct pmu_session *inner = open_session("instructions,cycles");

	assert_ok(pmu_session_start(outer));
	loop(N);
	assert_int_equal(added_by(inner, loop, N), N);
	assert_ok(pmu_session_stop(outer));
	assert_in_range(read_exact(outer, 0), 2 * N, 2 * N + N / 50);
}

/* A child that waits on @gate, works, and then runs this program again as a shorter loop. */
static pid_t spawn_waiting(int gate[2])
{
	pid_t child;
	char byte;

	assert_int_equal(pipe(gate), 0);
	child = fork();
	if (child)
		return child;
	close(gate[1]);
	if (read(gate[0], &byte, 1) == 0) {
		loop(1000 * N);
		execl("/proc/self/exe", "loop", "loop", NULL);
	}
	_exit(1);
}

static void counting_can_start_at_exec(void **state)
{
	int gate[2], status;
	pid_t child = spawn_waiting(gate);
	struct pmu_session *session =
		open_with("instructions",
			  (struct pmu_options){ .pid = child, .flags = PMU_SESSION_START_ON_EXEC });

	assert_int_equal(read_exact(session, 0), 0);
	close(gate[0]);
	close(gate[1]);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
	assert_in_range(read_exact(session, 0), 100 * N, 101 * N);
}

static void a_sleeping_thread_is_an_exact_zero(void **state)
{
	int gate[2];
	pid_t child = spawn_waiting(gate);
	struct pmu_session *session;

	usleep(20000);
	session = open_with("cycles:uk", (struct pmu_options){ .pid = child });
	assert_ok(pmu_session_start(session));
	usleep(20000);
	assert_int_equal(read_exact(session, 0), 0);
	kill(child, SIGKILL);
	assert_int_equal(waitpid(child, NULL, 0), child);
	close(gate[0]);
	close(gate[1]);
}

static void a_cpu_counts_whatever_runs_on_it(void **state)
{
	struct pmu_session *session =
		open_with("instructions", (struct pmu_options){ .flags = PMU_SESSION_SYSTEM_WIDE });

	assert_int_equal(added_by(session, loop, N), N);
	assert_in_range(added_by(session, in_children, N), 4 * N - JOIN_SLACK, 4 * N + JOIN_SLACK);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(a_loop_is_counted_exactly),
		on_both_backends(counts_pass_32_bits),
		on_both_backends(every_spelling_counts_the_same),
		on_both_backends(the_levels_add_up),
		on_both_backends(threads_and_children_are_summed),
		on_both_backends(by_default_they_are_not),
		on_both_backends(it_reads_while_running),
		on_both_backends(two_sessions_share_a_thread),
		on_both_backends(counting_can_start_at_exec),
		on_both_backends(a_sleeping_thread_is_an_exact_zero),
		on_both_backends(a_cpu_counts_whatever_runs_on_it),
	};

	if (argc > 1) {
		loop(100 * N);
		return 0;
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
