/* SPDX-License-Identifier: MIT */
/* The one place where a measurement waits. */
#ifndef PFMON_COUNT_LOOP_H
#define PFMON_COUNT_LOOP_H

#include <poll.h>
#include <stdbool.h>

#define LOOP_MAX_SOURCES 16

/* Called when its descriptor is readable or hung up.  A failure ends the loop. */
typedef int loop_handler(void *data);

/* Starts as all zeroes.  It does not own the descriptors. */
struct loop {
	struct pollfd fds[LOOP_MAX_SOURCES];
	loop_handler *handlers[LOOP_MAX_SOURCES];
	nfds_t nr_sources;
	bool done; /* a handler sets this to end the loop */
};

void loop_add(struct loop *loop, int fd, loop_handler *handler);
void loop_remove(struct loop *loop, int fd);
int loop_run(struct loop *loop, void *data);

#endif /* PFMON_COUNT_LOOP_H */
