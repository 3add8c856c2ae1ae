/* SPDX-License-Identifier: MIT */
/* Counts and prints: what a counting front end does once it has read its options. */
#ifndef PFMON_CMD_MEASURE_H
#define PFMON_CMD_MEASURE_H

#include "cmd/request.h"

/* Returns pfmon's exit status. */
int measure(const struct request *request);

/* Where results go if no file is named.  A command owns standard output. */
int measure_usual_fd(const struct request *request);

#endif /* PFMON_CMD_MEASURE_H */
