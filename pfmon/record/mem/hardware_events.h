/* SPDX-License-Identifier: MIT */
/* The events with which a processor samples data addresses: Intel's PEBS and AMD's IBS. */
#ifndef PFMON_RECORD_MEM_HARDWARE_EVENTS_H
#define PFMON_RECORD_MEM_HARDWARE_EVENTS_H

#include <stdbool.h>

#include "record/tap.h"

struct hardware_events {
	struct perf_event_attr attrs[6]; /* loads and stores, on up to three types of core */
	size_t nr;
	bool is_ibs;
};

/* @devices is sysfs's directory of PMUs.  Returns NULL, or why there are none. */
const char *hardware_events_find(struct hardware_events *events, const char *devices);

/* Asks for what an older kernel takes.  Returns false if there is nothing less to ask for. */
bool hardware_events_relax(struct hardware_events *events);

/* PERF_MEM_OP_LOAD or _STORE; or 0 if @sample is no access to the program's memory. */
unsigned int hardware_events_operation(const struct hardware_events *events,
				       const struct tap_sample *sample);

#endif /* PFMON_RECORD_MEM_HARDWARE_EVENTS_H */
