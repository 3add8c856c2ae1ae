/* SPDX-License-Identifier: MIT */
/* Binary search for a place, where bsearch() finds only an equal. */
#ifndef PFMON_BASE_SEARCH_H
#define PFMON_BASE_SEARCH_H

#include <stddef.h>

/*
 * How many of the @nr @items meet @condition, in which @item points to one.  They must
 * be sorted so that all those come first.
 */
#define COUNT_LEADING(item, items, nr, condition)                     \
	({                                                            \
		size_t low_ = 0, high_ = (nr);                        \
                                                                      \
		while (low_ < high_) {                                \
			size_t middle_ = low_ + (high_ - low_) / 2;   \
			typeof(&(items)[0]) item = &(items)[middle_]; \
                                                                      \
			if (condition)                                \
				low_ = middle_ + 1;                   \
			else                                          \
				high_ = middle_;                      \
		}                                                     \
		low_;                                                 \
	})

#endif /* PFMON_BASE_SEARCH_H */
