// SPDX-License-Identifier: MIT
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "count/timer.h"

static struct timespec timespec_of(uint64_t ns)
{
	return (struct timespec){ (time_t)(ns / NSEC_PER_SEC), (long)(ns % NSEC_PER_SEC) };
}

/* The standard descriptors are always taken, so 0 can mean none. */
int timer_set(struct timer *timer, struct loop *loop, loop_handler *handler, uint64_t first_ns,
	      uint64_t period_ns)
{
	const struct itimerspec when = { timespec_of(period_ns), timespec_of(first_ns) };

	if (!timer->fd) {
		int fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);

		if (fd < 0)
			return fail_errno("cannot create a timer");
		timer->fd = fd;
		loop_add(loop, fd, handler);
	}
	return timerfd_settime(timer->fd, 0, &when, NULL) ? fail_errno("cannot set a timer") : 0;
}

void timer_acknowledge(const struct timer *timer)
{
	uint64_t nr_expiries;

	if (read(timer->fd, &nr_expiries, sizeof(nr_expiries)) < 0 && errno != EAGAIN)
		message("cannot read a timer: %m");
}

void timer_close(struct timer *timer)
{
	if (timer->fd)
		close(timer->fd);
}
