// SPDX-License-Identifier: MIT
/*
 * Sampling of hardware events, through both back ends.  They sample cycles, which in
 * the emulator are instructions, since only the cycle counter interrupts on time there.
 *
 * Machines: exact mixed
 */
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "api/samples.h"
#include "support/loop.h"

#define M      UINT64_C(1000000)
#define PLAIN  ((struct pmu_sampling){ 0 })
#define SELF   ((struct pmu_options){ 0 })
#define FAMILY ((struct pmu_options){ .flags = PMU_SESSION_INHERIT })

/* Each loop takes less than this many bytes. */
#define LOOP_SIZE (4 * LOOP_STEP + 64)

static __attribute__((noipa)) void first_loop(uint64_t n)
{
	loop_instructions(n);
}

static __attribute__((noipa)) void second_loop(uint64_t n)
{
	loop_instructions(n);
}

static bool is_in(void (*loop)(uint64_t), uint64_t address)
{
	uintptr_t other = (uintptr_t)(loop == first_loop ? second_loop : first_loop);

	return address - (uintptr_t)loop < LOOP_SIZE && address - (uintptr_t)loop < address - other;
}

static int nr_cpus(void)
{
	return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

static void need_one_cpu(void)
{
	if (nr_cpus() > 1)
		skip_because("the emulator counts other CPUs' instructions too");
}

static struct pmu_session *start(const char *events, uint64_t period, struct pmu_sampling sampling,
				 struct pmu_options options)
{
	struct pmu_session *session = open_sampling(events, period, sampling, options);

	assert_string_equal(pmu_backend_name(pmu_session_backend(session)), getenv("PMU_BACKEND"));
	assert_ok(pmu_session_start(session));
	return session;
}

struct places {
	int in_first, in_second, with_callers, with_stack;
};

static int place(const struct pmu_entry *entry, void *data)
{
	const struct pmu_sample *sample = &entry->sample;
	struct places *places = data;

	if (entry->kind != PMU_ENTRY_SAMPLE)
		return 0;
	places->in_first += is_in(first_loop, sample->addresses[0]);
	places->in_second += is_in(second_loop, sample->addresses[0]);
	places->with_callers += sample->nr_addresses > 1 && !sample->nr_kernel;
	places->with_stack += sample->registers && sample->stack_size >= 64 &&
			      sample->registers[sample->nr_registers - 1] == sample->addresses[0];
	return 0;
}

static void samples_fall_where_the_work_is(void **state)
{
	struct pmu_sampling deep = { .flags = PMU_SAMPLING_CHAINS | PMU_SAMPLING_STACKS,
				     .stack_size = 512 };
	struct places places = { 0 };
	struct pmu_session *session;

	need_one_cpu();
	session = start("cycles", M, deep, SELF);
	first_loop(7 * M + M / 2);
	second_loop(3 * M);
	assert_ok(pmu_session_stop(session));
	assert_ok(pmu_session_drain(session, place, &places, PMU_DRAIN_ALL));
	assert_memory_equal(&places, (&(struct places){ 7, 3, 10, 10 }), sizeof(places));
	assert_in_range(read_exact(session, 0), 10 * M + M / 2, 10 * M + M / 2 + 20000);
}

static void companions_add_up(void **state)
{
	struct pmu_session *session = start("cycles,instructions,faults", M, PLAIN, SELF);
	struct harvest harvest;

	first_loop(10 * M + M / 2);
	harvest = stop_and_reap(session);
	assert_true(harvest.samples[0] >= 10);
	assert_int_equal(harvest.nr_with_counts, harvest.samples[0]);
	assert_in_range(harvest.counts[0], 10 * M, read_exact(session, 0));
	assert_in_range(harvest.counts[1], 9 * M, read_exact(session, 1));
	assert_contains(pmu_session_notice(session), "no counts of 'faults'");
}

static void work_on_every_cpu(uint64_t amount)
{
	for (int cpu = 0; cpu < nr_cpus(); cpu++) {
		move_to_cpu(cpu);
		first_loop(amount);
	}
}

static void assert_every_cpu_is_sampled(struct pmu_options options)
{
	const struct pmu_period periods[] = { { .events = M }, { .events = 2 * M } };
	struct pmu_session *session =
		start("cycles,instructions", 0,
		      (struct pmu_sampling){ .periods = periods, .nr_periods = 2 }, options);
	struct harvest harvest;

	run_in_children(work_on_every_cpu, 5 * M, 1);
	harvest = stop_and_reap(session);
	assert_int_equal(harvest.cpus, (1 << nr_cpus()) - 1);
	assert_true(harvest.nr_of_others >= 5 * (uint64_t)nr_cpus());
	assert_in_range(harvest.samples[0], 4 * nr_cpus(), read_exact(session, 0) / M);
	assert_in_range(harvest.samples[1], 1, read_exact(session, 1) / (2 * M));
}

static void children_are_sampled_on_every_core_type(void **state)
{
	assert_every_cpu_is_sampled(FAMILY);
}

static void whole_cpus_are_sampled(void **state)
{
	assert_every_cpu_is_sampled((struct pmu_options){ .flags = PMU_SESSION_SYSTEM_WIDE });
}

static void a_cpu_that_comes_back_is_sampled_again(void **state)
{
	const struct pmu_options cpu = { .flags = PMU_SESSION_SYSTEM_WIDE, .cpus = "1" };
	struct pmu_session *session;
	struct harvest harvest;

	if (nr_cpus() < 2)
		skip_because("this needs a second CPU");
	session = start("cycles", M, PLAIN, cpu);
	move_to_cpu(1);
	first_loop(10 * M);
	move_to_cpu(0);
	set_cpu_online(1, false);
	set_cpu_online(1, true);
	/* perf_event's counters come back at the next read. */
	assert_inexact(session, 0, PMU_STATUS_PARTIAL, PMU_REASON_HOTPLUG, "offline");
	move_to_cpu(1);
	first_loop(30 * M);
	harvest = stop_and_reap(session);
	assert_int_equal(harvest.cpus, 1 << 1);
	assert_in_range(harvest.samples[0], 38, read_count(session, 0).value / M);
}

static void a_closed_row_keeps_its_samples_and_losses(void **state)
{
	struct pmu_session *session;
	struct harvest harvest;

	need_one_cpu();
	session = start("cycles", M / 10, (struct pmu_sampling){ .ring_size = 1 }, SELF);
	first_loop(20 * M + M / 20);
	assert_ok(pmu_session_close_row(session, 0));
	harvest = stop_and_reap(session);
	assert_true(harvest.samples[0] && harvest.loss.samples);
	assert_int_equal(harvest.samples[0] + harvest.loss.samples, 200);
	assert_int_equal(read_exact(session, 0) / (M / 10), 200);
}

static volatile sig_atomic_t nr_signals;

static void count_signal(int signal)
{
	nr_signals++;
}

static void each_sample_signals(void **state)
{
	struct pmu_session *session;

	need_one_cpu();
	nr_signals = 0;
	signal(SIGUSR1, count_signal);
	session = start("cycles", M, (struct pmu_sampling){ .signal = SIGUSR1 }, SELF);
	first_loop(5 * M + M / 2);
	assert_int_equal(stop_and_reap(session).samples[0], 5);
	assert_int_equal(nr_signals, 5);
}

static void periods_vary_at_random(void **state)
{
	const struct pmu_period period = { .events = M, .random_mask = 0xffff };
	struct pmu_session *session = start(
		"cycles", 0, (struct pmu_sampling){ .periods = &period, .nr_periods = 1 }, SELF);
	struct harvest harvest;

	first_loop(10 * M);
	harvest = stop_and_reap(session);
	assert_in_range(harvest.shortest_period, M, harvest.longest_period - 1);
	assert_true(harvest.longest_period <= M + 0xffff);
}

/* The count is judged before any drain has seen the kernel's word of it. */
static void a_throttled_count_says_so(void **state)
{
	struct pmu_session *session;

	need_one_cpu();
	/* The debug kernel is too slow to reach the usual limit. */
	set_max_sample_rate(2500);
	session = start("cycles", 200, (struct pmu_sampling){ .ring_size = 4 << 20 }, SELF);
	first_loop(2 * M);
	assert_ok(pmu_session_stop(session));
	if (pmu_session_backend(session) == PMU_BACKEND_PERF_EVENT)
		assert_inexact(session, 0, PMU_STATUS_PARTIAL, PMU_REASON_THROTTLED,
			       "longer period");
	else
		assert_true(read_exact(session, 0) >= 2 * M);
	assert_true(stop_and_reap(session).loss.throttles);
}

static int use_capabilities(bool use)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, sets))
		return -1;
	for (size_t i = 0; i < _LINUX_CAPABILITY_U32S_3; i++)
		sets[i].effective = use ? sets[i].permitted : 0;
	return (int)syscall(SYS_capset, &header, sets);
}

static void the_module_samples_without_perf_event(void **state)
{
	struct pmu_session *session;

	set_paranoid_level(3);
	assert_int_equal(use_capabilities(false), 0);
	session = start("cycles", M, (struct pmu_sampling){ .flags = PMU_SAMPLING_TASKS }, FAMILY);
	assert_int_equal(pmu_session_sampling(session)->flags, 0);
	assert_contains(pmu_session_notice(session), "will not tell of new threads");
	first_loop(3 * M);
	assert_true(stop_and_reap(session).samples[0] >= 3);
}

static void a_low_limit_shrinks_the_modules_rings(void **state)
{
	struct pmu_session *session;
	struct rlimit limit;

	getrlimit(RLIMIT_MEMLOCK, &limit);
	setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 1 << 20, limit.rlim_max });
	assert_int_equal(use_capabilities(false), 0);
	session = start("cycles", M, (struct pmu_sampling){ .ring_size = 16 << 20 }, SELF);
	setrlimit(RLIMIT_MEMLOCK, &limit);
	assert_contains(pmu_session_notice(session), "shrunk each ring from 16384 to 512");
	first_loop(3 * M);
	assert_true(stop_and_reap(session).samples[0] >= 3);
}

static int regain_capabilities(void **state)
{
	return use_capabilities(true) || fixture_tear_down(state);
}

static void the_impossible_is_refused(void **state)
{
	assert_fails(try_sampling("instructions;cycles", M, PLAIN, SELF), -EBUSY, "take turns");
	if (!strcmp(*state, "perf_event"))
		return;
	assert_fails(try_sampling("instructions", 99, PLAIN, SELF), -EDOM, "from 100 to");
	assert_fails(try_sampling("instructions:uk", 100, PLAIN, SELF), -EDOM, "from 5000 to");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(samples_fall_where_the_work_is),
		on_both_backends(companions_add_up),
		on_both_backends(children_are_sampled_on_every_core_type),
		on_both_backends(whole_cpus_are_sampled),
		on_both_backends(a_cpu_that_comes_back_is_sampled_again),
		on_both_backends(a_closed_row_keeps_its_samples_and_losses),
		on_both_backends(each_sample_signals),
		on_backend(periods_vary_at_random, "perfmon"),
		on_both_backends(a_throttled_count_says_so),
		cmocka_unit_test_prestate_setup_teardown(the_module_samples_without_perf_event,
							 fixture_set_up, regain_capabilities,
							 "perfmon"),
		cmocka_unit_test_prestate_setup_teardown(a_low_limit_shrinks_the_modules_rings,
							 fixture_set_up, regain_capabilities,
							 "perfmon"),
		on_both_backends(the_impossible_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
