// SPDX-License-Identifier: MIT
#include <assert.h>

#include "base/message.h"
#include "count/loop.h"

void loop_add(struct loop *loop, int fd, loop_handler *handler)
{
	assert(loop->nr_sources < LOOP_MAX_SOURCES);
	loop->fds[loop->nr_sources] = (struct pollfd){ .fd = fd, .events = POLLIN };
	loop->handlers[loop->nr_sources++] = handler;
}

/* poll() passes over a negative descriptor. */
void loop_remove(struct loop *loop, int fd)
{
	for (nfds_t i = 0; i < loop->nr_sources; i++)
		if (loop->fds[i].fd == fd)
			loop->fds[i] = (struct pollfd){ .fd = -1 };
}

static int dispatch(struct loop *loop, void *data)
{
	int err = 0;

	for (nfds_t i = 0; i < loop->nr_sources && !err && !loop->done; i++)
		if (loop->fds[i].revents)
			err = loop->handlers[i](data);
	return err;
}

int loop_run(struct loop *loop, void *data)
{
	int err = 0;

	while (!err && !loop->done) {
		if (poll(loop->fds, loop->nr_sources, -1) >= 0)
			err = dispatch(loop, data);
		else if (errno != EINTR)
			err = fail_errno("cannot wait for the measurement to end");
	}
	return err;
}
