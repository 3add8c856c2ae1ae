// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "inject.h"
#include "module/machine.h"
#include "support/skip.h"

#define FAILSLAB   "/sys/kernel/debug/failslab/"
#define FAIL_PAGES "/sys/kernel/debug/fail_page_alloc/"
#define FAIL_COPY  "/sys/kernel/debug/fail_usercopy/"

unsigned long read_setting(const char *path)
{
	FILE *file = fopen(path, "re");
	char text[32];

	assert_non_null(file);
	assert_non_null(fgets(text, sizeof(text), file));
	fclose(file);
	return strtoul(text, NULL, 0);
}

void write_setting(const char *path, unsigned long value)
{
	FILE *file = fopen(path, "we");

	assert_non_null(file);
	fprintf(file, "%lu\n", value);
	assert_int_equal(fclose(file), 0);
}

#define write_to_all(name, value)                      \
	do {                                           \
		write_setting(FAILSLAB name, value);   \
		write_setting(FAIL_PAGES name, value); \
		write_setting(FAIL_COPY name, value);  \
	} while (0)

static bool can_inject(void)
{
	return !access(FAILSLAB, F_OK);
}

static void require_caller(unsigned long start, unsigned long end)
{
	write_to_all("require-start", start);
	write_to_all("require-end", end);
}

void inject_anywhere(void)
{
	if (!can_inject())
		skip_because("only the debug kernel injects faults");

	write_to_all("verbose", 0);
	write_setting(FAILSLAB "ignore-gfp-wait", 0);
	write_setting(FAIL_PAGES "ignore-gfp-wait", 0);
	write_setting(FAIL_PAGES "ignore-gfp-highmem", 0);
	write_setting(FAIL_PAGES "min-order", 0);
}

void inject_under_module(void)
{
	unsigned long start;

	inject_anywhere();
	start = read_setting("/sys/module/perfmon/sections/.text");
	require_caller(start, start + read_setting("/sys/module/perfmon/coresize"));
}

void inject_under_initcalls(void)
{
	unsigned long start = 0;
	char line[256];
	FILE *symbols;

	inject_anywhere();
	symbols = fopen("/proc/kallsyms", "re");
	assert_non_null(symbols);
	while (fgets(line, sizeof(line), symbols) && !start) {
		if (strstr(line, " do_one_initcall\n"))
			start = strtoul(line, NULL, 16);
	}
	fclose(symbols);
	assert_int_not_equal(start, 0);
	/* The function ends where the next line's begins. */
	require_caller(start, strtoul(line, NULL, 16));
}

void inject_always(void)
{
	write_setting(FAILSLAB "times", INT_MAX);
	write_setting(FAILSLAB "probability", 100);
}

int stop_injecting(void **state)
{
	if (can_inject()) {
		write_setting(FAILSLAB "probability", 0);
		require_caller(0, ULONG_MAX);
	}
	return clean_up(state);
}

int open_countdown(pid_t tid)
{
	char path[32];
	int countdown;

	snprintf(path, sizeof(path), "/proc/%d/fail-nth", tid);
	countdown = open(path, O_RDWR | O_CLOEXEC);
	assert_return_code(countdown, errno);
	return countdown;
}

void start_countdown(int countdown, unsigned int nth)
{
	char text[16];
	int length = snprintf(text, sizeof(text), "%u", nth);

	assert_int_equal(write(countdown, text, length), length);
}

/* A thread's own read and write are chances to fail too, and either may end its countdown. */
unsigned int stop_countdown(int countdown)
{
	char text[16] = "";

	if (pread(countdown, text, sizeof(text) - 1, 0) < 0)
		return 1;
	if (write(countdown, "0", 1) < 0)
		assert_int_equal(errno, EFAULT);

	return strtoul(text, NULL, 10);
}
