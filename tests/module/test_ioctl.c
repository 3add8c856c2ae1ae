// SPDX-License-Identifier: MIT
/*
 * A malformed call gets its errno and changes nothing.
 *
 * Machines: exact exact-hosted
 */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"
#include "support/module.h"

#define expect_errno(call, number) assert_int_equal(call, -(number))

static int try_read(int context, struct perfmon_pmd pmd)
{
	return try_vector(context, PERFMON_IOC_READ_PMDS, &pmd, sizeof(pmd), 1);
}

static void test_info_describes_the_module(void **state)
{
	struct perfmon_info info = { .size = sizeof(info) };

	assert_int_equal(try_ioctl(open_context(), PERFMON_IOC_GET_INFO, &info), 0);
	assert_int_equal(info.abi_version, PERFMON_ABI_VERSION);
	assert_int_equal(info.nr_core_types, 1);
	assert_int_equal(get_pmu(PERFMON_TARGET_THREAD, 0).available, ALL_COUNTERS);
	assert_int_equal(get_pmu(PERFMON_TARGET_CPU, 0).implemented, ALL_COUNTERS);
}

static void open_as_user(void *unused)
{
	assert_return_code(setuid(1000), errno);
	assert_int_equal(open(PERFMON_DEVICE, O_RDWR), -1);
	assert_int_equal(errno, EACCES);
}

static void test_device_is_for_root_by_default(void **state)
{
	expect_success(spawn(open_as_user, NULL));
}

static void test_unknown_commands_and_bad_addresses(void **state)
{
	static const unsigned long with_argument[] = {
		PERFMON_IOC_GET_INFO,	PERFMON_IOC_GET_PMU,   PERFMON_IOC_WRITE_PMCS,
		PERFMON_IOC_WRITE_PMDS, PERFMON_IOC_READ_PMDS, PERFMON_IOC_LOAD,
	};
	int context = open_context();
	uint32_t sizes[][64] = { { 0 }, { 8 }, { 1 << 20 }, { 256, [63] = 1 } };

	expect_errno(try_ioctl(context, _IO(PERFMON_IOC_TYPE, 99), NULL), ENOTTY);
	expect_errno(try_ioctl(context, PERFMON_IOC_START, &context), EINVAL);
	expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMCS, NULL, 32, 1), EFAULT);
	for (size_t i = 0; i < sizeof(with_argument) / sizeof(*with_argument); i++) {
		expect_errno(try_ioctl(context, with_argument[i], NULL), EFAULT);
		expect_errno(try_ioctl(context, with_argument[i], sizes[0]), EINVAL);
		expect_errno(try_ioctl(context, with_argument[i], sizes[1]), EINVAL);
		expect_errno(try_ioctl(context, with_argument[i], sizes[2]), E2BIG);
		expect_errno(try_ioctl(context, with_argument[i], sizes[3]), E2BIG);
	}
}

static void test_bad_vectors(void **state)
{
	struct perfmon_pmc pmc = pmc_for(0, EVENT_CYCLES);
	struct perfmon_vector flagged = { sizeof(flagged), 1, (uintptr_t)&pmc, sizeof(pmc), 1 };
	int context = open_context();

	expect_errno(try_ioctl(context, PERFMON_IOC_WRITE_PMCS, &flagged), EINVAL);
	expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMCS, &pmc, sizeof(pmc), 0), EINVAL);
	expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMCS, &pmc, 8, 1), EINVAL);
	expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMCS, &pmc, sizeof(pmc), ~0U), E2BIG);
}

static void test_entries_of_a_later_release(void **state)
{
	struct {
		struct perfmon_pmd pmd;
		uint64_t new_field;
	} pmds[] = { { .pmd.reg = 1 }, { .pmd.reg = 0 } };
	int context = open_counting(EVENT_CYCLES, 2);

	write_pmd(context, 0, 10);
	write_pmd(context, 1, 11);
	assert_int_equal(try_vector(context, PERFMON_IOC_READ_PMDS, pmds, sizeof(*pmds), 2), 0);
	assert_int_equal(pmds[0].pmd.value, 11);
	assert_int_equal(pmds[1].pmd.value, 10);

	pmds[1].new_field = 1;
	expect_errno(try_vector(context, PERFMON_IOC_READ_PMDS, pmds, sizeof(*pmds), 2), E2BIG);
}

static void test_bad_pmcs(void **state)
{
	static const struct {
		struct perfmon_pmc pmc;
		int error;
	} cases[] = {
		{ { .levels = 0 }, EINVAL },
		{ { .levels = 4 }, EINVAL },
		{ { .levels = 1, .flags = 1U << 31 }, EINVAL },
		{ { .levels = 1, .reserved = 1 }, EINVAL },
		{ { .levels = 1, .event = 0x1e /* CHAIN */ }, EINVAL },
		{ { .levels = 1, .event = EVENT_CYCLES | 1 << 27 /* a filter bit */ }, EINVAL },
		{ { .levels = 1, .reg = NR_GENERAL }, ERANGE },
		{ { .levels = 1, .reg = PERFMON_FIXED + 1 }, ERANGE },
		{ { .levels = 1, .reg = 0xffff }, ERANGE },
		{ { .levels = 1, .set = 0xffff }, ERANGE },
		{ { .levels = 1, .core_types = 2 }, ERANGE },
		{ { .levels = 1, .event = 0x03 /* not emulated */ }, EOPNOTSUPP },
		{ { .levels = 1, .reg = PERFMON_FIXED, .event = EVENT_INSTRUCTIONS }, EOPNOTSUPP },
	};
	int context = open_context();

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct perfmon_pmc pmcs[] = { pmc_for(1, EVENT_CYCLES), cases[i].pmc };

		expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMCS, pmcs, sizeof(*pmcs), 2),
			     cases[i].error);
		/* Not even the good entry took effect. */
		expect_errno(try_read(context, (struct perfmon_pmd){ .reg = 1 }), ENOENT);
	}
}

static void test_bad_pmds(void **state)
{
	struct perfmon_pmd pmds[] = { { .reg = 0, .value = 5 }, { .reg = 1, .value = 5 } };
	int context = open_counting(EVENT_CYCLES, 1);

	expect_errno(try_read(context, (struct perfmon_pmd){ .set = 1 }), ENOENT);
	expect_errno(try_read(context, (struct perfmon_pmd){ .core_types = 2 }), ERANGE);
	expect_errno(try_read(context, (struct perfmon_pmd){ .flags = 1 }), EINVAL);

	expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMDS, pmds, sizeof(*pmds), 2), ENOENT);
	pmds[1] = (struct perfmon_pmd){ .enabled_ns = 1 };
	expect_errno(try_vector(context, PERFMON_IOC_WRITE_PMDS, pmds, sizeof(*pmds), 2), EINVAL);
	assert_int_equal(read_exact(context, 0), 0);
}

static void test_bad_targets(void **state)
{
	const pid_t kthreadd = 2;
	int context = open_counting(EVENT_CYCLES, 1);

	expect_errno(try_load(context, 7, 0, 0), EINVAL);
	expect_errno(try_load(context, PERFMON_TARGET_THREAD, 0, 1U << 31), EINVAL);
	expect_errno(try_load(context, PERFMON_TARGET_THREAD, 4000000, 0), ESRCH);
	expect_errno(try_load(context, PERFMON_TARGET_THREAD, -1, 0), ESRCH);
	expect_errno(try_load(context, PERFMON_TARGET_THREAD, kthreadd, 0), EPERM);
	expect_errno(try_load(context, PERFMON_TARGET_CPU, 0, PERFMON_LOAD_INHERIT), EINVAL);
	expect_errno(try_load(context, PERFMON_TARGET_CPU, nr_cpus(), 0), ENXIO);
	expect_errno(try_load(context, PERFMON_TARGET_CPU, -1, 0), ENXIO);
	assert_int_equal(proc_value("proc_sessions") + proc_value("sys_sessions"), 0);
}

static void test_calls_in_the_wrong_state(void **state)
{
	int context = open_context();

	expect_errno(try_load(context, PERFMON_TARGET_THREAD, 0, 0), ENODATA);
	expect_errno(try_ioctl(context, PERFMON_IOC_START, NULL), ENOTCONN);
	expect_errno(try_ioctl(context, PERFMON_IOC_STOP, NULL), ENOTCONN);
	expect_errno(try_ioctl(context, PERFMON_IOC_UNLOAD, NULL), ENOTCONN);

	write_pmc(context, pmc_for(0, EVENT_CYCLES));
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	expect_errno(try_load(context, PERFMON_TARGET_CPU, 0, 0), EEXIST);
	expect_errno(try_write_pmc(context, pmc_for(1, EVENT_CYCLES)), EBUSY);
}

static void test_values_outlive_unloading_and_reprogramming(void **state)
{
	int context = open_context();

	write_pmc(context, pmc_for(3, EVENT_SW_INCR));
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	increment(100);
	control(context, PERFMON_IOC_UNLOAD);
	increment(1);
	assert_int_equal(read_exact(context, 3), 100);

	write_pmc(context, pmc_for(0, EVENT_SW_INCR));
	/* The new counter was not there for the time that has passed. */
	assert_int_equal(read_pmd(context, (struct perfmon_pmd){ .reg = 0 }).running_ns, 0);
	load(context, PERFMON_TARGET_CPU, 0, 0);
	increment(1);
	control(context, PERFMON_IOC_START);
	increment(20);
	assert_int_equal(read_exact(context, 0), 20);
	assert_int_equal(read_exact(context, 3), 120);
}

static void test_a_failed_self_test_refuses_contexts(void **state)
{
	int context, err;

	assert_int_equal(reload_module("test_miscount=1"), 0);
	context = open_counting(EVENT_CYCLES, 1);
	err = try_load(context, PERFMON_TARGET_THREAD, 0, 0);
	close(context);
	assert_int_equal(reload_module(""), 0);
	expect_errno(err, EIO);
}

static void test_the_self_test_waits_for_free_counters(void **state)
{
	int holders[NR_GENERAL - 1], context;

	for (int i = 0; i < NR_GENERAL - 1; i++)
		holders[i] = open_perf(EVENT_SW_INCR, -1, 0, true);
	assert_int_equal(reload_module(""), 0);
	context = open_counting(EVENT_CYCLES, 1);
	expect_errno(try_load(context, PERFMON_TARGET_THREAD, 0, 0), EIO);
	close(holders[0]);
	load(context, PERFMON_TARGET_THREAD, 0, 0);
}

static void test_pmds_are_64_bits_wide(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	increment(7);
	write_pmd(context, 0, 0x1234ffffffffULL);
	increment(2);
	assert_int_equal(read_exact(context, 0), 0x123500000001ULL);
	write_pmd(context, 0, UINT64_MAX);
	increment(2);
	assert_int_equal(read_exact(context, 0), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_info_describes_the_module),
		module_test(test_device_is_for_root_by_default),
		module_test(test_unknown_commands_and_bad_addresses),
		module_test(test_bad_vectors),
		module_test(test_entries_of_a_later_release),
		module_test(test_bad_pmcs),
		module_test(test_bad_pmds),
		module_test(test_bad_targets),
		module_test(test_calls_in_the_wrong_state),
		module_test(test_values_outlive_unloading_and_reprogramming),
		module_test(test_a_failed_self_test_refuses_contexts),
		module_test(test_the_self_test_waits_for_free_counters),
		module_test(test_pmds_are_64_bits_wide),
		user_test(test_unknown_commands_and_bad_addresses),
		user_test(test_bad_vectors),
		user_test(test_entries_of_a_later_release),
		user_test(test_bad_pmcs),
		user_test(test_bad_pmds),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
