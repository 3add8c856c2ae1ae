// SPDX-License-Identifier: MIT
/*
 * Samples of loops of known length, and who may have which.
 *
 * QEMU 7.2 looks for a general counter's overflow one event too early, and then
 * not until something else happens.  So most tests sample the cycle counter,
 * which here counts one for each instruction.
 *
 * Machines: exact exact-hosted exact-fast (exact-max)
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "rings.h"
#include "support/loop.h"

#define MILLION 1000000ULL
#define PLAIN	((struct perfmon_sampling){})

#define every(n)	((struct perfmon_period){ .reg = PERFMON_FIXED, .events = (n) })
#define with(...)	((struct perfmon_sampling){ __VA_ARGS__ })
#define is_kernel(addr) ((int64_t)(addr) < 0)

/* Each is one loop and a few instructions more. */
#define LOOP_BYTES ((LOOP_STEP + 4) * 4)

static __attribute__((noipa)) void seventy(void)
{
	loop_instructions(70 * MILLION);
}

static __attribute__((noipa)) void thirty(void)
{
	loop_instructions(30 * MILLION);
}

static bool is_in(uint64_t address, void (*function)(void))
{
	return address - (uintptr_t)function < LOOP_BYTES;
}

/* Cycles, with instructions as their companion. */
static int open_cycles(void)
{
	int context = open_counting(EVENT_INSTRUCTIONS, 1);

	write_pmc(context, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	return context;
}

static struct rings sample_self(struct perfmon_sampling request, struct perfmon_period period)
{
	struct rings rings = open_rings(open_cycles(), request, period);

	load(rings.context, PERFMON_TARGET_THREAD, 0, 0);
	return rings;
}

static __attribute__((noipa)) void run(int context, uint64_t length)
{
	control(context, PERFMON_IOC_START);
	loop_instructions(length);
	control(context, PERFMON_IOC_STOP);
}

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MILLION + time.tv_nsec;
}

struct profile {
	unsigned int seventy, thirty;
	uint64_t time;
	uint64_t skid;
};

static void add_to_profile(const struct perfmon_sample *sample, void *arg)
{
	struct profile *profile = arg;

	profile->seventy += is_in(sample_addresses(sample)[0], seventy);
	profile->thirty += is_in(sample_addresses(sample)[0], thirty);
	assert_int_equal(sample->pid, getpid());
	assert_int_equal(sample->tid, gettid());
	assert_int_equal(sample->level, PERFMON_LEVEL_USER);
	assert_int_equal(sample->period, MILLION);
	assert_int_equal(sample->nr_counts, 2);
	assert_in_range(sample->data[0], MILLION - profile->skid, MILLION + profile->skid);
	assert_int_equal(sample->data[1], sample->data[0]);
	assert_in_range(sample->time_ns, profile->time, now());
	profile->time = sample->time_ns;
}

static void expect_seventy_and_thirty(int context, uint16_t reg, uint32_t kind, uint64_t skid)
{
	struct perfmon_period period = { .reg = reg, .events = MILLION };
	struct rings rings = open_rings(context, PLAIN, period);
	struct profile profile = { .time = now(), .skid = skid };

	load(rings.context, kind, 0, 0);
	control(rings.context, PERFMON_IOC_START);
	/* Half a period, so that no sample falls on the edge of a function. */
	loop_instructions(MILLION / 2);
	seventy();
	thirty();
	control(rings.context, PERFMON_IOC_STOP);
	drain(&rings, add_to_profile, &profile);
	assert_int_equal(profile.seventy, 70);
	assert_int_equal(profile.thirty, 30);
	assert_int_equal(rings.samples, 100);
	close_rings(&rings);
}

static void test_seventy_and_thirty(void **state)
{
	expect_seventy_and_thirty(open_cycles(), PERFMON_FIXED, PERFMON_TARGET_THREAD, 10);
}

/* Perf's interrupts make the emulator look at our counter. */
static void test_seventy_and_thirty_instructions_beside_perf(void **state)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 50000,
		.exclude_kernel = 1,
	};

	assert_return_code(syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0), errno);
	expect_seventy_and_thirty(open_counting(EVENT_INSTRUCTIONS, 2), 0, PERFMON_TARGET_THREAD,
				  2 * attr.sample_period);
}

static void test_seventy_and_thirty_on_a_cpu(void **state)
{
	expect_seventy_and_thirty(open_cycles(), PERFMON_FIXED, PERFMON_TARGET_CPU, 10);
}

/* Every period is accounted for, and the count is what a context that does not sample has. */
static struct rings expect_exact(struct perfmon_sampling request, uint64_t period)
{
	int counting = open_counting(EVENT_INSTRUCTIONS, 1);
	struct rings rings = sample_self(request, every(period));
	uint64_t count;

	load(counting, PERFMON_TARGET_THREAD, 0, 0);
	run(counting, 20 * MILLION);
	run(rings.context, 20 * MILLION);
	count = read_exact(rings.context, 0);
	assert_int_equal(count, read_exact(counting, 0));
	drain(&rings, NULL, NULL);
	assert_in_range(rings.samples + rings.lost + rings.missed, count / period - 1,
			count / period);
	close_rings(&rings);
	return rings;
}

static void test_a_full_ring_loses_no_count(void **state)
{
	struct rings rings = expect_exact(with(.ring_size = 4096), 100000);

	assert_int_equal(rings.samples, 4096 / (sizeof(struct perfmon_sample) + 3 * 8));
	assert_int_equal(rings.lost, 200 - rings.samples);
}

#define OUR_RATE     "/sys/module/perfmon/parameters/max_sample_rate"
#define PERF_RATE    "/proc/sys/kernel/perf_event_max_sample_rate"
#define PERF_PERCENT "/proc/sys/kernel/perf_cpu_time_max_percent"

/* Returns the old value. */
static long set_tunable(const char *path, long value)
{
	FILE *file = fopen(path, "r+e");
	char old[32];

	assert_non_null(file);
	assert_non_null(fgets(old, sizeof(old), file));
	rewind(file);
	fprintf(file, "%ld\n", value);
	assert_int_equal(fclose(file), 0);
	return strtol(old, NULL, 10);
}

static void test_throttling_loses_no_count(void **state)
{
	/* The debug kernel is too slow to reach the default. */
	long rate = set_tunable(OUR_RATE, 2500);
	struct rings rings = expect_exact(with(.ring_size = 1 << 20), 1000);

	set_tunable(OUR_RATE, rate);
	assert_true(rings.throttles > 1);
	assert_true(rings.missed > 0);
	assert_int_equal(rings.lost, 0);
}

static void check_random_period(const struct perfmon_sample *sample, void *bits)
{
	*(uint64_t *)bits |= sample->period - 100000;
	assert_in_range(sample->data[0], sample->period - 1000, sample->period + 1000);
}

static void test_random_periods(void **state)
{
	struct perfmon_period period = { .reg = PERFMON_FIXED,
					 .events = 100000,
					 .random_mask = 0xff00 };
	struct rings rings = sample_self(PLAIN, period);
	uint64_t bits = 0;

	run(rings.context, 20 * MILLION);
	drain(&rings, check_random_period, &bits);
	assert_int_equal(bits, 0xff00);
	close_rings(&rings);
}

static void test_a_period_beyond_the_counter(void **state)
{
	struct rings rings = sample_self(PLAIN, every(4400 * MILLION));

	run(rings.context, 4500 * MILLION);
	drain(&rings, NULL, NULL);
	assert_int_equal(rings.samples, 1);
	assert_in_range(rings.counts, 4400 * MILLION, 4400 * MILLION + 1000);
	close_rings(&rings);
}

static void loop_and_yield(void *unused)
{
	for (int i = 0; i < 35; i++) {
		loop_instructions(300000);
		sched_yield();
	}
}

static void count_for_child(const struct perfmon_sample *sample, void *arg)
{
	int *child = arg;

	child[1] += (int)sample->tid == child[0];
}

static void test_each_thread_has_its_own_period(void **state)
{
	struct rings rings = open_rings(open_cycles(), with(.flags = PERFMON_SAMPLING_PER_CPU),
					every(MILLION));
	int child[2] = {};

	load(rings.context, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	control(rings.context, PERFMON_IOC_START);
	child[0] = spawn(loop_and_yield, NULL);
	loop_and_yield(NULL);
	expect_success(child[0]);
	control(rings.context, PERFMON_IOC_STOP);
	drain(&rings, count_for_child, child);
	assert_int_equal(child[1], 10);
	assert_int_equal(rings.samples, 20);
	close_rings(&rings);
}

static bool has_word(const __u64 *words, size_t count, const void *word)
{
	while (count && words[count - 1] != (uintptr_t)word)
		count--;
	return count;
}

static void check_chain_and_stack(const struct perfmon_sample *sample, void *caller)
{
	const __u64 *addresses = sample_addresses(sample);
	const __u64 *registers = addresses + sample->nr_addresses;

	assert_true(has_word(addresses, sample->nr_addresses, caller));
	assert_int_equal(sample->nr_registers, 33);
	assert_int_equal(registers[32], addresses[0]);
	assert_true(has_word(registers + 33, sample->stack_size / 8, caller));
	/* The stack ends first. */
	assert_in_range(sample->stack_size, 8, PERFMON_MAX_STACK - 1);
}

static void test_chains_and_stacks(void **state)
{
	struct rings rings = sample_self(with(.flags = PERFMON_SAMPLING_CHAINS,
					      .ring_size = 1 << 19,
					      .stack_size = PERFMON_MAX_STACK),
					 every(MILLION));

	run(rings.context, 3 * MILLION + MILLION / 2);
	drain(&rings, check_chain_and_stack, __builtin_return_address(0));
	assert_int_equal(rings.samples, 3);
	close_rings(&rings);
}

static void check_kernel_chain(const struct perfmon_sample *sample, void *deepest)
{
	assert_true(sample->nr_addresses > sample->nr_kernel);
	assert_int_equal(sample->level,
			 sample->nr_kernel ? PERFMON_LEVEL_KERNEL : PERFMON_LEVEL_USER);
	for (unsigned int i = 0; i < sample->nr_addresses; i++)
		assert_int_equal(is_kernel(sample_addresses(sample)[i]), i < sample->nr_kernel);
	if (sample->nr_kernel > *(unsigned int *)deepest)
		*(unsigned int *)deepest = sample->nr_kernel;
}

static unsigned int deepest_kernel_chain(uint32_t levels, uint64_t period)
{
	struct perfmon_pmc pmc = { .reg = PERFMON_FIXED, .event = EVENT_CYCLES, .levels = levels };
	int context = open_context();
	unsigned int deepest = 0;
	struct rings rings;

	write_pmc(context, pmc);
	rings = open_rings(context, with(.flags = PERFMON_SAMPLING_CHAINS), every(period));
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	for (int i = 0; i < 5000; i++)
		getppid();
	control(context, PERFMON_IOC_STOP);
	drain(&rings, check_kernel_chain, &deepest);
	assert_true(rings.samples > 10);
	close_rings(&rings);
	return deepest;
}

static void test_kernel_chains(void **state)
{
	assert_true(deepest_kernel_chain(PERFMON_LEVEL_KERNEL, 20011) > 3);
}

static void test_user_level_has_no_kernel_address(void **state)
{
	assert_int_equal(deepest_kernel_chain(PERFMON_LEVEL_USER, 101), 0);
}

static volatile sig_atomic_t nr_signals;

static void count_signal(int signal)
{
	nr_signals++;
}

static void test_signals_and_poll(void **state)
{
	struct rings rings = sample_self(with(.signal = SIGUSR1, .watermark = 400), every(MILLION));
	struct pollfd ready = { .fd = rings.context, .events = POLLIN };

	signal(SIGUSR1, count_signal);
	run(rings.context, 4 * MILLION + MILLION / 2);
	assert_int_equal(poll(&ready, 1, 0), 0);
	run(rings.context, MILLION);
	assert_int_equal(poll(&ready, 1, 0), 1);
	assert_int_equal(nr_signals, 5);
	drain(&rings, NULL, NULL);
	assert_int_equal(poll(&ready, 1, 0), 0);
	close_rings(&rings);
}

static void thirty_when_told(void *unused)
{
	raise(SIGSTOP);
	thirty();
}

static pid_t start_blocking_child(struct rings *rings)
{
	pid_t child = spawn(thirty_when_told, NULL);

	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
	*rings = open_rings(open_cycles(), with(.flags = PERFMON_SAMPLING_BLOCK, .ring_size = 4096),
			    every(100000));
	load(rings->context, PERFMON_TARGET_THREAD, child, 0);
	control(rings->context, PERFMON_IOC_START);
	kill(child, SIGCONT);
	return child;
}

static void test_blocking_loses_nothing(void **state)
{
	struct rings rings;
	pid_t child = start_blocking_child(&rings);
	struct pollfd ready = { .fd = rings.context, .events = POLLIN };

	assert_int_equal(poll(&ready, 1, 5000), 1);
	do {
		usleep(100000);
		drain(&rings, NULL, NULL);
	} while (!waitpid(child, NULL, WNOHANG));
	drain(&rings, NULL, NULL);
	assert_int_equal(rings.samples, 300);
	close_rings(&rings);
}

static void test_closing_frees_a_blocked_thread(void **state)
{
	struct rings rings;
	pid_t child = start_blocking_child(&rings);

	usleep(500000);
	assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
	close_rings(&rings);
	expect_success(child);
}

static void test_a_wild_tail_only_loses_samples(void **state)
{
	struct rings rings = sample_self(PLAIN, every(MILLION));

	ring_header(&rings, 0)->tail = 12345;
	run(rings.context, 3 * MILLION);
	assert_int_equal(ring_header(&rings, 0)->lost, 3);
	close_rings(&rings);
}

static void check_ids(const struct perfmon_sample *sample, void *unused)
{
	assert_int_equal(sample->pid, 1);
	assert_int_equal(sample->tid, 1);
}

static void sample_as_init(void *unused)
{
	struct rings rings = sample_self(PLAIN, every(MILLION));

	run(rings.context, MILLION);
	drain(&rings, check_ids, NULL);
	assert_int_equal(rings.samples, 1);
}

static void sample_in_new_namespace(void *unused)
{
	assert_return_code(unshare(CLONE_NEWPID), errno);
	expect_success(spawn(sample_as_init, NULL));
}

static void test_ids_are_the_openers(void **state)
{
	expect_success(spawn(sample_in_new_namespace, NULL));
}

/* Only some kernels throttle at a tick's first interrupt.  The count then goes on, and says so. */
static void test_perfs_lowest_limit(void **state)
{
	struct rings rings = sample_self(PLAIN, every(100000));
	/* The rate cannot be set while the percentage is 0. */
	long percent = set_tunable(PERF_PERCENT, 99);
	long rate = set_tunable(PERF_RATE, 1);
	struct perfmon_pmd pmd;

	run(rings.context, 20 * MILLION);
	set_tunable(PERF_RATE, rate);
	set_tunable(PERF_PERCENT, percent);
	pmd = read_pmd(rings.context, (struct perfmon_pmd){ .reg = PERFMON_FIXED });
	drain(&rings, NULL, NULL);
	close_rings(&rings);
	assert_in_range(pmd.value, 20 * MILLION, 20 * MILLION + 1000);
	assert_in_range(rings.samples + rings.missed, 199, 200);
	assert_int_equal(pmd.losses, rings.throttles ? PERFMON_LOSS_STALLED : 0);
	assert_int_equal(pmd.lost_ns > 0, rings.throttles > 0);
}

static void test_bad_requests(void **state)
{
	struct perfmon_period other = { .reg = 1, .events = MILLION };
	int context = open_cycles();

	assert_int_equal(try_sample(context, &PLAIN, other), -ENOENT);
	assert_int_equal(try_sample(context, &PLAIN, every(PERFMON_MIN_PERIOD - 1)), -EDOM);
	assert_int_equal(try_sample(context, &PLAIN, every(1ULL << 62)), -EDOM);
	assert_int_equal(try_sample(context, &with(.ring_size = 5000), every(MILLION)), -EINVAL);
	assert_int_equal(try_sample(context, &with(.signal = 65), every(MILLION)), -EINVAL);
	assert_int_equal(try_sample(context, &with(.stack_size = 65536), every(MILLION)), -ENOBUFS);
	assert_int_equal(try_sample(context, &with(.signal = SIGUSR1), every(MILLION)), 0);
	assert_int_equal(try_sample(context, &PLAIN, every(MILLION)), -EBUSY);
	assert_int_equal(try_write_pmc(context, pmc_for(1, EVENT_INSTRUCTIONS)), -EBUSY);
	assert_int_equal(try_load(context, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT),
			 -EINVAL);
	assert_int_equal(try_load(context, PERFMON_TARGET_CPU, 0, 0), -EINVAL);
	assert_int_equal(try_load(context, PERFMON_TARGET_THREAD, getppid(), 0), -EPERM);
	assert_ptr_equal(mmap(NULL, 2UL * RING_SIZE, PROT_READ, MAP_SHARED, context,
			      PERFMON_MMAP_RINGS),
			 MAP_FAILED);
}

static void test_rings_are_locked_memory(void **state)
{
	struct rlimit limit = { RING_SIZE * 3 / 2, RING_SIZE * 3 / 2 };
	int first, second;

	assert_return_code(setrlimit(RLIMIT_MEMLOCK, &limit), errno);
	first = open_cycles();
	second = open_cycles();
	assert_int_equal(try_sample(first, &PLAIN, every(MILLION)), 0);
	assert_int_equal(try_sample(second, &PLAIN, every(MILLION)), -EDQUOT);
	close(first);
	assert_int_equal(try_sample(second, &PLAIN, every(MILLION)), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_seventy_and_thirty),
		user_test(test_seventy_and_thirty),
		module_test(test_seventy_and_thirty_instructions_beside_perf),
		module_test(test_seventy_and_thirty_on_a_cpu),
		module_test(test_a_full_ring_loses_no_count),
		module_test(test_throttling_loses_no_count),
		module_test(test_random_periods),
		module_test(test_a_period_beyond_the_counter),
		module_test(test_each_thread_has_its_own_period),
		module_test(test_chains_and_stacks),
		module_test(test_kernel_chains),
		user_test(test_user_level_has_no_kernel_address),
		module_test(test_signals_and_poll),
		user_test(test_blocking_loses_nothing),
		module_test(test_closing_frees_a_blocked_thread),
		user_test(test_a_wild_tail_only_loses_samples),
		module_test(test_ids_are_the_openers),
		module_test(test_perfs_lowest_limit),
		module_test(test_bad_requests),
		user_test(test_rings_are_locked_memory),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
