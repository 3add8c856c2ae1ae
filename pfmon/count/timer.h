/* SPDX-License-Identifier: MIT */
/* A timer that the loop can wait for. */
#ifndef PFMON_COUNT_TIMER_H
#define PFMON_COUNT_TIMER_H

#include <stdint.h>

#include "count/loop.h"

/* Starts as all zeroes. */
struct timer {
	int fd;
};

/* Calls @handler after @first_ns, and then every @period_ns unless that is 0.  Replaces any earlier setting. */
int timer_set(struct timer *timer, struct loop *loop, loop_handler *handler, uint64_t first_ns,
	      uint64_t period_ns);

/* A handler calls this, or sets the timer again. */
void timer_acknowledge(const struct timer *timer);

void timer_close(struct timer *timer);

#endif /* PFMON_COUNT_TIMER_H */
