/* SPDX-License-Identifier: MIT */
/* What counters are called. */
#ifndef PFMON_BASE_COUNTER_H
#define PFMON_BASE_COUNTER_H

#include <stdio.h>

#include <pmu/pmu.h>

struct counter_name {
	char text[16];
};

/* "pmc2" or "fixed0", for a bit of a mask of counters. */
static inline struct counter_name counter_name(unsigned int bit)
{
	struct counter_name name;

	snprintf(name.text, sizeof(name.text), "%s%u", bit < PMU_COUNTER_FIXED ? "pmc" : "fixed",
		 bit % PMU_COUNTER_FIXED);
	return name;
}

#endif /* PFMON_BASE_COUNTER_H */
