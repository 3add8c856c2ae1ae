/* SPDX-License-Identifier: MIT */
/* The tracer can hold a thread whose memory is about to go, for a last look at it. */
#ifndef PFMON_RECORD_MEM_SOURCE_H
#define PFMON_RECORD_MEM_SOURCE_H

#include "record/capture.h"

bool mem_wants_farewells(void);

/* @length is PLAN_EVERYTHING before an exit or an exec. */
void mem_hear_farewell(struct capture *capture, pid_t pid, uint64_t start, uint64_t length);

#endif /* PFMON_RECORD_MEM_SOURCE_H */
