// SPDX-License-Identifier: MIT
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "machine.h"
#include "page.h"
#include "support/module.h"

#define MAX_PAGES 8

#ifdef __aarch64__
#define read_register(name)                                                 \
	({                                                                  \
		uint64_t value;                                             \
		__asm__ volatile("mrs %0, " #name : "=r"(value)::"memory"); \
		value;                                                      \
	})
#else
/* Built here only to be linted. */
#define read_register(name) 0ULL
#endif

static const struct perfmon_page *pages[MAX_PAGES];

int try_read_self(int context, unsigned int nr_values, struct totals *totals)
{
	return try_ioctl(context, PERFMON_IOC_READ_SELF(nr_values), totals);
}

int try_map(int context, size_t length, int protection, int flags, off_t offset)
{
	void *address = mmap(NULL, length, protection, flags, context, offset);

	return address == MAP_FAILED ? -errno : munmap(address, length);
}

static void replace_page(const struct perfmon_page *old, const struct perfmon_page *new)
{
	for (size_t i = 0; i < MAX_PAGES; i++) {
		if (pages[i] == old) {
			pages[i] = new;
			return;
		}
	}
	fail_msg("too many pages, or an unknown one");
}

const struct perfmon_page *map_page(int context)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, context, PERFMON_MMAP_PAGE);

	assert_ptr_not_equal(page, MAP_FAILED);
	replace_page(NULL, page);
	return page;
}

void unmap_page(const struct perfmon_page *page)
{
	replace_page(page, NULL);
	assert_return_code(munmap((void *)page, getpagesize()), errno);
}

uint64_t user_access(void)
{
	return read_register(pmuserenr_el0);
}

uint32_t read_counter(uint32_t counter)
{
	/* NOLINTBEGIN(bugprone-branch-clone) */
	switch (counter) {
	case 0:
		return read_register(pmevcntr0_el0);
	case 1:
		return read_register(pmevcntr1_el0);
	case 2:
		return read_register(pmevcntr2_el0);
	case 3:
		return read_register(pmevcntr3_el0);
	case 4:
		return read_register(pmevcntr4_el0);
	case 5:
		return read_register(pmevcntr5_el0);
	case PERFMON_PAGE_CYCLES:
		return read_register(pmccntr_el0);
	}
	/* NOLINTEND(bugprone-branch-clone) */
	assert_int_equal(counter, PERFMON_PAGE_STOPPED);
	return 0;
}

bool try_read_page(const volatile struct perfmon_page *page, struct totals *totals)
{
	uint32_t sequence;
	__uint128_t ticks;

	do {
		sequence = page->sequence;
		if (!user_access() || !page->nr_counts)
			return false;

		ticks = read_register(cntvct_el0) - page->clock_start;
		totals->enabled_ns = page->enabled_ns + (uint64_t)(ticks * page->clock_mult >> 32);
		for (uint32_t i = 0; i < page->nr_counts; i++) {
			const volatile struct perfmon_page_count *count = &page->counts[i];

			totals->values[i] = count->base +
					    (uint32_t)(read_counter(count->counter) - count->start);
		}
	} while (page->sequence != sequence);
	return true;
}

struct totals read_page(const struct perfmon_page *page)
{
	struct totals totals = { 0 };

	assert_true(try_read_page(page, &totals));
	return totals;
}

bool follows_own_perf_calls(void)
{
	return !access("/sys/kernel/tracing/events/csd/csd_function_exit", F_OK);
}

int allow_user_reads(void **state)
{
	return reload_module("user_reads=1") ?: set_up_machine(state);
}

int forbid_user_reads(void **state)
{
	return reload_module("");
}

int unmap_and_clean_up(void **state)
{
	for (size_t i = 0; i < MAX_PAGES; i++) {
		if (pages[i])
			unmap_page(pages[i]);
	}
	clean_up(state);
	assert_int_equal(user_access(), 0);
	return 0;
}
