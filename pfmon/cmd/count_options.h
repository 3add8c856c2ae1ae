/* SPDX-License-Identifier: MIT */
/* pfmon's own spelling of the options. */
#ifndef PFMON_CMD_COUNT_OPTIONS_H
#define PFMON_CMD_COUNT_OPTIONS_H

#include "cmd/options.h"

extern const struct option_spec count_options[];

/* The option that asks @query. */
const char *count_query_option(enum query query);

#endif /* PFMON_CMD_COUNT_OPTIONS_H */
