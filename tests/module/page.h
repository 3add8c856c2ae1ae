/* SPDX-License-Identifier: MIT */
/* A thread's reads of its own context, done as include/uapi/perfmon.h describes. */
#ifndef TESTS_MODULE_PAGE_H
#define TESTS_MODULE_PAGE_H

#include <stdbool.h>

#include "context.h"

struct totals {
	uint64_t enabled_ns;
	uint64_t values[NR_GENERAL + 1];
};

int try_read_self(int context, unsigned int nr_values, struct totals *totals);

int try_map(int context, size_t length, int protection, int flags, off_t offset);
const struct perfmon_page *map_page(int context);
void unmap_page(const struct perfmon_page *page);

/* PMUSERENR_EL0. */
uint64_t user_access(void);
/* A hardware counter, by the number that a page gives it. */
uint32_t read_counter(uint32_t counter);
/* False if the page says to use the ioctl. */
bool try_read_page(const volatile struct perfmon_page *page, struct totals *totals);
struct totals read_page(const struct perfmon_page *page);

/* Whether the module hears of a thread's own calls to perf_event, as it does from Linux 6.5. */
bool follows_own_perf_calls(void);

/* Group fixtures: the module with user_reads=1, and as it was. */
int allow_user_reads(void **state);
int forbid_user_reads(void **state);

/* A page holds its context open, so a test's must go before clean_up() looks. */
int unmap_and_clean_up(void **state);
#define page_test(test) cmocka_unit_test_teardown(test, unmap_and_clean_up)

#endif
