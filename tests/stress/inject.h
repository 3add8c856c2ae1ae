/* SPDX-License-Identifier: MIT */
/* The debug kernel's fault injection: of slab and page allocations, and of copies to and from users. */
#ifndef TESTS_STRESS_INJECT_H
#define TESTS_STRESS_INJECT_H

#include <sys/types.h>

/* A file of /sys or /proc that holds one number. */
unsigned long read_setting(const char *path);
void write_setting(const char *path, unsigned long value);

/* These choose which callers can meet a failure.  On other kernels they skip the test. */
void inject_anywhere(void);
void inject_under_module(void);
void inject_under_initcalls(void);

/* Every slab allocation that can fail does, in interrupts too. */
void inject_always(void);
/* A cmocka teardown, which includes clean_up(). */
int stop_injecting(void **state);

/* The fail-nth of a thread. */
int open_countdown(pid_t tid);
/* Its @nth chance to fail from now on will; none, if that is 0. */
void start_countdown(int countdown, unsigned int nth);
/* What is left of it: 0 if the failure has come. */
unsigned int stop_countdown(int countdown);

#endif
