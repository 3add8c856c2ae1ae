/* SPDX-License-Identifier: MIT */
/* Parts of a whole.  They are 0 if the whole is. */
#ifndef PFMON_BASE_PERCENT_H
#define PFMON_BASE_PERCENT_H

#include <stdint.h>

static inline double fraction_of(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole : 0;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}

#endif /* PFMON_BASE_PERCENT_H */
