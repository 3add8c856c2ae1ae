/* SPDX-License-Identifier: MIT */
/* The length of an array. */
#ifndef PFMON_BASE_ARRAY_H
#define PFMON_BASE_ARRAY_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#endif /* PFMON_BASE_ARRAY_H */
