/* SPDX-License-Identifier: MIT */
/* Prints the plan, and measures nothing. */
#ifndef PFMON_CMD_CHECK_H
#define PFMON_CMD_CHECK_H

#include "cmd/request.h"

/* Returns pfmon's exit status. */
int check_events(const struct request *request);

#endif /* PFMON_CMD_CHECK_H */
