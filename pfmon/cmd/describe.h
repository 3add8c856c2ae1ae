/* SPDX-License-Identifier: MIT */
/* All that is known of an event, laid out as pfmon 3 did. */
#ifndef PFMON_CMD_DESCRIBE_H
#define PFMON_CMD_DESCRIBE_H

#include <stdio.h>

#include "count/config.h"

/* @subject is an event's name, or else its code, or else a regular expression. */
int describe_events(FILE *out, const struct count_config *config, const char *subject);

#endif /* PFMON_CMD_DESCRIBE_H */
