/* SPDX-License-Identifier: MIT */
/* A session as a stopwatch: switched on and off, and read whole or by intervals. */
#ifndef PFMON_COUNT_METER_H
#define PFMON_COUNT_METER_H

#include "count/parts.h"
#include "count/result.h"

struct meter {
	struct source source;
	bool is_on;
	bool was_ever_on;
	uint64_t begin_ns;	       /* of the measurement */
	uint64_t since_ns;	       /* while it is on: up to when elapsed_ns is counted */
	uint64_t elapsed_ns;	       /* its time on, since it was last read */
	struct pmu_snapshot *previous; /* the end of the last interval */
	unsigned int nr_intervals;
};

/* @meter is zeroed, and is closed whatever the result.  @launch is held, or all zeroes. */
int meter_open(struct meter *meter, const struct count_config *config, struct launch *launch,
	       unsigned int pass);
void meter_close(struct meter *meter);

/* Begins the measurement, and switches on unless that is to come later. */
int meter_begin(struct meter *meter);
int meter_switch(struct meter *meter, bool on);

/* Reads the session and keeps nothing, which makes it resume on CPUs that have come back. */
int meter_refresh(struct meter *meter);

/* What has been counted since the last call.  Free @result whatever the result. */
int meter_read(struct meter *meter, struct result *result);

#endif /* PFMON_COUNT_METER_H */
