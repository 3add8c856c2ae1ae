/* SPDX-License-Identifier: MIT */
#ifndef TESTS_BENCH_REPORT_H
#define TESTS_BENCH_REPORT_H

#include <stdbool.h>

double now_ns(void);

/*
 * Prints a row of the results, and whether @value meets its target, which may
 * be @relative to @peer.  @peer and @target are NAN if there is none.
 */
void report(const char *work, double value, double peer, double target, bool relative);

#endif
