/* SPDX-License-Identifier: MIT */
#ifndef PMUI_BASE_NOW_H
#define PMUI_BASE_NOW_H

#include <stdint.h>
#include <time.h>

/* The clock of every record and sample. */
static inline uint64_t pmui_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

#endif
