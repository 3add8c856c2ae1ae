/* SPDX-License-Identifier: MIT */
/* Counts and prints: what a counting front end does once it has read its options. */
#ifndef PFMON_CMD_MEASURE_H
#define PFMON_CMD_MEASURE_H

#include "cmd/request.h"

/* Returns pfmon's exit status. */
int measure(const struct request *request);

#endif /* PFMON_CMD_MEASURE_H */
