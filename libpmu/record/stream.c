// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

#include "record/stream.h"

static bool may_retry(int fd, short events)
{
	if (errno == EAGAIN && poll(&(struct pollfd){ fd, .events = events }, 1, -1) > 0)
		return true;
	return errno == EINTR;
}

ssize_t pmui_stream_read(int fd, void *bytes, size_t size)
{
	size_t total = 0;

	while (total < size) {
		ssize_t done = read(fd, bytes + total, size - total);

		if (!done)
			break;
		if (done > 0)
			total += done;
		else if (!may_retry(fd, POLLIN))
			return -errno;
	}
	return total;
}

int pmui_stream_write(int fd, const void *bytes, size_t size)
{
	size_t total = 0;

	while (total < size) {
		ssize_t done = write(fd, bytes + total, size - total);

		if (done >= 0)
			total += done;
		else if (!may_retry(fd, POLLOUT))
			return -errno;
	}
	return 0;
}
