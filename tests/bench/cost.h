/* SPDX-License-Identifier: MIT */
/* What it costs to run a program. */
#ifndef TESTS_BENCH_COST_H
#define TESTS_BENCH_COST_H

#include <stddef.h>

struct cost {
	double us;
	double kib; /* the peak of the tool, or of its command if that is higher */
};

/* Discards its output.  If it fails, so does the benchmark. */
struct cost cost_of(const char *const *argv);

/* The run with the median time. */
struct cost median(struct cost *costs, size_t nr);

#endif
