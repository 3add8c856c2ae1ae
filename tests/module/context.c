// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "context.h"

int try_ioctl(int context, unsigned long command, void *arg)
{
	return ioctl(context, command, arg) ? -errno : 0;
}

int try_vector(int context, unsigned long command, void *entries, size_t size, size_t count)
{
	struct perfmon_vector vector = {
		.size = sizeof(vector),
		.entries = (uintptr_t)entries,
		.entry_size = size,
		.nr_entries = count,
	};

	return try_ioctl(context, command, &vector);
}

int try_write_pmc(int context, struct perfmon_pmc pmc)
{
	return try_vector(context, PERFMON_IOC_WRITE_PMCS, &pmc, sizeof(pmc), 1);
}

int try_load(int context, uint32_t kind, int target, uint32_t flags)
{
	struct perfmon_load request = {
		.size = sizeof(request),
		.flags = flags,
		.target_kind = kind,
		.target = target,
	};

	return try_ioctl(context, PERFMON_IOC_LOAD, &request);
}

int open_context(void)
{
	int context = open(PERFMON_DEVICE, O_RDWR | O_CLOEXEC);

	assert_return_code(context, errno);
	return context;
}

struct perfmon_pmc pmc_for(unsigned int reg, uint64_t event)
{
	return (struct perfmon_pmc){
		.reg = reg,
		.event = event,
		.levels = event == EVENT_SW_INCR ? PERFMON_LEVEL_KERNEL : PERFMON_LEVEL_USER,
	};
}

int open_counting(uint64_t event, unsigned int count)
{
	int context = open_context();

	for (unsigned int reg = 0; reg < count; reg++)
		write_pmc(context, pmc_for(reg, event));
	return context;
}

void write_pmc(int context, struct perfmon_pmc pmc)
{
	assert_int_equal(try_write_pmc(context, pmc), 0);
}

void load(int context, uint32_t kind, int target, uint32_t flags)
{
	assert_int_equal(try_load(context, kind, target, flags), 0);
}

void control(int context, unsigned long command)
{
	assert_int_equal(try_ioctl(context, command, NULL), 0);
}

int start_counting(uint64_t event, uint32_t kind, int target, uint32_t flags)
{
	int context = open_counting(event, 1);

	load(context, kind, target, flags);
	control(context, PERFMON_IOC_START);
	return context;
}

struct perfmon_pmd read_pmd(int context, struct perfmon_pmd which)
{
	assert_int_equal(try_vector(context, PERFMON_IOC_READ_PMDS, &which, sizeof(which), 1), 0);
	return which;
}

void write_pmd(int context, unsigned int reg, uint64_t value)
{
	struct perfmon_pmd pmd = { .reg = reg, .value = value };

	assert_int_equal(try_vector(context, PERFMON_IOC_WRITE_PMDS, &pmd, sizeof(pmd), 1), 0);
}

uint64_t read_exact(int context, unsigned int reg)
{
	struct perfmon_pmd pmd = read_pmd(context, (struct perfmon_pmd){ .reg = reg });

	assert_int_equal(pmd.running_ns, pmd.enabled_ns);
	assert_int_equal(pmd.lost_ns, 0);
	assert_int_equal(pmd.lost_threads, 0);
	return pmd.value;
}

struct perfmon_pmu get_pmu(uint32_t kind, int target)
{
	struct perfmon_pmu pmu = { .size = sizeof(pmu), .target_kind = kind, .target = target };
	int context = open_context();

	assert_int_equal(try_ioctl(context, PERFMON_IOC_GET_PMU, &pmu), 0);
	close(context);
	return pmu;
}
