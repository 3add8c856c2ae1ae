/* SPDX-License-Identifier: MIT */
/* The values that options take, whichever front end spells the options. */
#ifndef PFMON_CMD_VALUES_H
#define PFMON_CMD_VALUES_H

#include <stdint.h>

#include <pmu/pmu.h>

#include "format/format.h"

/* A positive number of seconds, which may be a fraction. */
int value_parse_seconds(const char *text, uint64_t *ns);

/* The same, of milliseconds. */
int value_parse_milliseconds(const char *text, uint64_t *ns);

/* Seconds, where 0 is allowed. */
int value_parse_delay(const char *text, uint64_t *ns);

/* A decimal number of at least @least.  @what is its name in a message, such as "a process id". */
int value_parse_whole(const char *text, const char *what, unsigned int least, unsigned int *number);

/*
 * Calls @take for each item of a comma-separated list, without the blanks around
 * it.  Empty items are skipped.  Returns how many there were, or -errno.
 */
int value_parse_list(const char *text, int (*take)(void *data, const char *item), void *data);

/* Counters, as /proc/perfmon prints them: hexadecimal, here with or without "0x". */
int value_parse_mask(const char *text, uint64_t *mask);

int value_parse_backend(const char *text, enum pmu_backend *backend);
int value_parse_region_scope(const char *text, const char **scope);
int value_parse_format(const char *text, const struct format **format);

#endif /* PFMON_CMD_VALUES_H */
