/* SPDX-License-Identifier: MIT */
/* --priv-levels: a level for each event of a list, by position. */
#ifndef PFMON_CMD_PRIV_LEVELS_H
#define PFMON_CMD_PRIV_LEVELS_H

#include "count/config.h"

/* @events must be the list that was last added to @config. */
int priv_levels_apply(struct count_config *config, const char *events, const char *levels);

#endif /* PFMON_CMD_PRIV_LEVELS_H */
