/* SPDX-License-Identifier: MIT */
/* Decides what is traced in each module, and tells the user what is not, and why. */
#ifndef PFMON_RECORD_CALLS_PLANNER_H
#define PFMON_RECORD_CALLS_PLANNER_H

#include "protocol/plan.h"
#include "record/calls/functions.h"

/* Reports a bad group or pattern. */
int planner_new(struct planner **planner, struct calls *calls);
void planner_free(struct planner *planner);

/* @pid has loaded @binary.  Returns the room that its plan needs; 0 if it has none. */
size_t planner_meet(struct planner *planner, pid_t pid, struct binary *binary,
		    const struct plan_request *request);

/* For the request's room.  NULL, after a warning, if that will not do. */
GByteArray *planner_make(struct planner *planner, struct binary *binary,
			 const struct plan_request *request);

/* The command has ended: warns of whatever has matched nothing. */
void planner_conclude(struct planner *planner);

/* Adds the engines that were used, and how many functions were left out. */
void planner_summarize(const struct planner *planner, GString *line);

#endif /* PFMON_RECORD_CALLS_PLANNER_H */
