// SPDX-License-Identifier: MIT
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "request.h"

#define PAGE	     4096
#define ENTRIES_SIZE (4UL * PAGE)

/* Whatever a request says, the kernel meets the guard before any other memory of ours. */
static char *map_guarded(size_t size)
{
	char *area = mmap(NULL, size + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_int_equal(mprotect(area, size, PROT_READ | PROT_WRITE), 0);
	return area;
}

void request_init(struct request *request)
{
	request->page = map_guarded(PAGE);
	request->entries = map_guarded(ENTRIES_SIZE);
}

/* Now and then, puts a boundary value or noise in one 32-bit word. */
static void spoil(struct request *request, void *data, size_t size)
{
	uint32_t *word = (uint32_t *)data + below(request, size / sizeof(*word));

	if (!one_in(request, 5))
		return;

	*word = one_of(request, 0, 1, *word - 1, *word + 1, *word + 8, PAGE, PAGE + 1, 0xffff,
		       INT32_MAX, 1U << 31, UINT32_MAX, *word ^ 1U << below(request, 32),
		       below(request, 256), rand_r(&request->seed));
}

/* @good, which lies before @end; or else an address that is unmapped, cut short or read-only. */
static uintptr_t spoil_address(struct request *request, const void *good, const char *end)
{
	static const uint64_t read_only[8] = { sizeof(read_only) };

	if (!one_in(request, 16))
		return (uintptr_t)good;

	return one_of(request, 0, 1, (uintptr_t)end, (uintptr_t)end - below(request, 64),
		      (uintptr_t)read_only, UINTPTR_MAX, 0xffff800000000000);
}

static uintptr_t entries_address(struct request *request)
{
	return spoil_address(request, request->entries, request->entries + ENTRIES_SIZE);
}

static uint16_t pick_set(struct request *request)
{
	return one_in(request, 12) ? one_of(request, 1, 1, 2, below(request, 300)) : 0;
}

static uint16_t pick_reg(struct request *request)
{
	return one_in(request, 4) ? one_of(request, 1, 1, PERFMON_FIXED, below(request, 8)) : 0;
}

static void fill_pmc(struct request *request, void *entry)
{
	struct perfmon_pmc *pmc = entry;

	pmc->set = pick_set(request);
	pmc->reg = pick_reg(request);
	pmc->levels = one_in(request, 6) ? below(request, 4) : PERFMON_LEVEL_USER;
	pmc->event = one_in(request, 6) ? one_of(request, EVENT_SW_INCR, below(request, 64)) :
					  EVENT_CYCLES;
}

static void fill_pmd(struct request *request, void *entry)
{
	struct perfmon_pmd *pmd = entry;

	pmd->set = pick_set(request);
	pmd->reg = pick_reg(request);
	pmd->value = one_of(request, 0, UINT32_MAX, INT64_MAX, UINT64_MAX);
}

static void fill_period(struct request *request, void *entry)
{
	struct perfmon_period *period = entry;

	period->reg = pick_reg(request);
	period->random_mask = one_of(request, 0, 0xff, UINT32_MAX);
	period->events = one_of(request, PERFMON_MIN_PERIOD, PERFMON_MIN_KERNEL_PERIOD, 100000,
				1ULL << 32, (1ULL << 62) - 1);
}

/* Some are longer than today's, as a later program's would be. */
static struct perfmon_vector make_entries(struct request *request, size_t size,
					  void (*fill)(struct request *request, void *entry))
{
	struct perfmon_vector vector = {
		.size = sizeof(vector),
		.entry_size = size + one_of(request, 0, 0, 0, 8),
		.nr_entries = one_of(request, 1, 1, 1, 1, 2, 3, 1 + below(request, 64)),
	};
	size_t total = (size_t)vector.nr_entries * vector.entry_size;

	memset(request->entries, 0, total);
	for (size_t offset = 0; offset < total; offset += vector.entry_size)
		fill(request, request->entries + offset);
	spoil(request, request->entries, total);
	for (size_t offset = 0; offset < total; offset += vector.entry_size) {
		struct perfmon_pmc *pmc = (void *)(request->entries + offset);

		if (fill == fill_pmc && request->avoids_cycles && pmc->event == EVENT_CYCLES)
			pmc->event = EVENT_SW_INCR;
	}
	return vector;
}

static void make_vector(struct request *request, size_t size,
			void (*fill)(struct request *request, void *entry))
{
	struct perfmon_vector *vector = request->arg;

	*vector = make_entries(request, size, fill);
	spoil(request, vector, sizeof(*vector));
	vector->entries = entries_address(request);
}

static void make_sampling(struct request *request)
{
	struct perfmon_vector periods = make_entries(request, sizeof(struct perfmon_period),
						     fill_period);
	struct perfmon_sampling *sampling = request->arg;

	*sampling = (struct perfmon_sampling){
		.size = sizeof(*sampling),
		.flags = below(request, 8),
		.period_size = periods.entry_size,
		.nr_periods = periods.nr_entries,
		.ring_size = one_of(request, PAGE, 8UL * PAGE),
		.watermark = one_of(request, 0, 1, PAGE / 2),
		.stack_size = one_of(request, 0, 0, 8, PAGE),
		.signal = one_in(request, 4),
	};
	spoil(request, sampling, sizeof(*sampling));
	sampling->periods = entries_address(request);
	/* Any other valid signal would only end the test, and a huge ring fill the guest. */
	if (sampling->signal && sampling->signal < NSIG)
		sampling->signal = SIGURG;
	if (sampling->ring_size < PERFMON_MAX_RING && sampling->ring_size > 256 * PAGE)
		sampling->ring_size++;
}

static void pick_target(struct request *request, __u32 *kind, __s32 *target)
{
	*kind = one_in(request, 5) ? PERFMON_TARGET_CPU : PERFMON_TARGET_THREAD;
	if (*kind == PERFMON_TARGET_CPU)
		*target = (int)below(request, 3);
	else
		*target = one_in(request, 2) ? 0 : request->targets[below(request, NR_TARGETS)];
}

static void make_load(struct request *request)
{
	struct perfmon_load *load = request->arg;

	load->size = sizeof(*load);
	load->flags = one_in(request, 2) ? below(request, 4) : 0;
	load->switch_ns = one_of(request, 0, 0, 1, INT64_MAX, UINT64_MAX);
	pick_target(request, &load->target_kind, &load->target);
	spoil(request, load, sizeof(*load));
}

static void make_pmu(struct request *request)
{
	struct perfmon_pmu *pmu = request->arg;

	pmu->size = sizeof(*pmu);
	pick_target(request, &pmu->target_kind, &pmu->target);
	spoil(request, pmu, offsetof(struct perfmon_pmu, implemented));
}

static void make_info(struct request *request)
{
	struct perfmon_info *info = request->arg;

	info->size = sizeof(*info);
	spoil(request, info, offsetof(struct perfmon_info, abi_version));
}

static void make_argument(struct request *request)
{
	switch (request->command) {
	case PERFMON_IOC_GET_INFO:
		make_info(request);
		break;
	case PERFMON_IOC_GET_PMU:
		make_pmu(request);
		break;
	case PERFMON_IOC_WRITE_PMCS:
		make_vector(request, sizeof(struct perfmon_pmc), fill_pmc);
		break;
	case PERFMON_IOC_WRITE_PMDS:
	case PERFMON_IOC_READ_PMDS:
		make_vector(request, sizeof(struct perfmon_pmd), fill_pmd);
		break;
	case PERFMON_IOC_SAMPLE:
		make_sampling(request);
		break;
	case PERFMON_IOC_LOAD:
		make_load(request);
		break;
	default:
		request->arg = NULL;
	}
}

void request_make(struct request *request, unsigned int number)
{
	memset(request->page, 0, 256);
	request->arg = request->page;
	request->command = _IO(PERFMON_IOC_TYPE, number);
	if (number == _IOC_NR(PERFMON_IOC_READ_SELF(0)))
		request->command = PERFMON_IOC_READ_SELF(one_of(request, 1, 1, 2, 3));
	else
		make_argument(request);

	if (one_in(request, 32))
		request->command = _IOC(below(request, 4), PERFMON_IOC_TYPE, number,
					1 + below(request, _IOC_SIZEMASK));
	request->arg = (void *)spoil_address(request, request->arg, request->page + PAGE);
}
