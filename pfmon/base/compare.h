/* SPDX-License-Identifier: MIT */
/* For sorting. */
#ifndef PFMON_BASE_COMPARE_H
#define PFMON_BASE_COMPARE_H

/* -1, 0 or 1, for numbers of any one type.  A difference could overflow. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif /* PFMON_BASE_COMPARE_H */
