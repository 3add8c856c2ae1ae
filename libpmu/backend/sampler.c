// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <unistd.h>

#include "backend/tally.h"
#include "backend/sampler.h"
#include "base/error.h"

#define MIN_DEEP_RING_SIZE (16 << 10)

static void set_ring_size(struct pmui_sampler *sampler, size_t size)
{
	sampler->settings.ring_size = size;
	sampler->settings.stack_size = MIN(sampler->wanted.stack_size, size / PMUI_STACKS_PER_RING);
}

/* Not calloc(): most of the room is never touched. */
struct pmui_sampler *pmui_sampler_create(const struct pmu_sampling *wanted, size_t nr_events)
{
	struct pmui_sampler *sampler = malloc(sizeof(*sampler) + nr_events * sizeof(uint64_t));

	if (!sampler)
		return NULL;
	memset(sampler, 0, offsetof(struct pmui_sampler, registers));
	sampler->settings = sampler->wanted = *wanted;
	sampler->poll_fd = -1;
	sampler->nr_events = nr_events;
	return sampler;
}

void pmui_sampler_reset(struct pmui_sampler *sampler)
{
	if (sampler->poll_fd >= 0)
		close(sampler->poll_fd);
	sampler->poll_fd = -1;
	for (size_t i = 0; i < sampler->nr_feeds; i++)
		sampler->feeds[i]->ops->release(sampler->feeds[i]);
	free(sampler->feeds);
	sampler->feeds = NULL;
	sampler->nr_feeds = 0;
	pmui_tallies_release(&sampler->tallies);
	sampler->settings.flags = sampler->wanted.flags;
	sampler->notice[0] = '\0';
}

size_t pmui_sampler_min_ring_size(const struct pmu_sampling *sampling)
{
	bool is_deep = sampling->flags & (PMU_SAMPLING_CHAINS | PMU_SAMPLING_STACKS);

	return MAX(getpagesize(), is_deep ? MIN_DEEP_RING_SIZE : 0);
}

bool pmui_sampler_shrink(struct pmui_sampler *sampler)
{
	if (sampler->settings.ring_size <= pmui_sampler_min_ring_size(&sampler->settings))
		return false;
	set_ring_size(sampler, sampler->settings.ring_size / 2);
	return true;
}

void pmui_sampler_note_shrinking(struct pmui_sampler *sampler)
{
	const struct pmu_sampling *settings = &sampler->settings, *wanted = &sampler->wanted;

	if (settings->ring_size < wanted->ring_size)
		pmui_sampler_note(
			sampler,
			"the limit on locked memory has shrunk each ring from %zu to %zu KiB, "
			"so samples are lost sooner%s; raise it with 'ulimit -l'",
			wanted->ring_size >> 10, settings->ring_size >> 10,
			settings->stack_size < wanted->stack_size ? " and hold less of the stack" :
								    "");
}

void pmui_sampler_note(struct pmui_sampler *sampler, const char *format, ...)
{
	size_t len = strlen(sampler->notice);
	char line[PMUI_MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	if (!strstr(sampler->notice, line))
		snprintf(sampler->notice + len, sizeof(sampler->notice) - len, "%s%s",
			 len ? "\n" : "", line);
}

int pmui_sampler_lacks(struct pmui_sampler *sampler, const char *why)
{
	if (!sampler->is_best_effort)
		return pmui_fail(-EOPNOTSUPP, "%s", why);
	pmui_sampler_note(sampler, "%s", why);
	return 0;
}

/* By edge, since a descriptor whose thread has exited is ready for ever. */
static int watch(int poll_fd, const struct pmui_feed *feed)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };

	if (feed->fd >= 0 && epoll_ctl(poll_fd, EPOLL_CTL_ADD, feed->fd, &event))
		return pmui_fail_system(-errno, "watch a ring");
	return 0;
}

int pmui_sampler_add(struct pmui_sampler *sampler, struct pmui_feed *feed)
{
	struct pmui_feed **feeds = reallocarray(sampler->feeds, sampler->nr_feeds + 1,
						sizeof(struct pmui_feed *));
	int err = feeds ? 0 : pmui_fail_memory();

	if (feeds)
		sampler->feeds = feeds;
	if (!err && sampler->poll_fd >= 0)
		err = watch(sampler->poll_fd, feed);
	if (err)
		feed->ops->release(feed);
	else
		feeds[sampler->nr_feeds++] = feed;
	return err;
}

void pmui_sampler_reap(struct pmui_sampler *sampler)
{
	for (size_t i = sampler->nr_feeds; i--;) {
		struct pmui_feed *feed = sampler->feeds[i];

		if (pmui_feed_is_spent(feed)) {
			sampler->feeds[i] = sampler->feeds[--sampler->nr_feeds];
			feed->ops->release(feed);
		}
	}
}

int pmui_sampler_poll_fd(struct pmui_sampler *sampler)
{
	int fd, err = 0;

	if (sampler->poll_fd >= 0)
		return sampler->poll_fd;
	fd = epoll_create1(EPOLL_CLOEXEC);
	if (fd < 0)
		return pmui_fail_system(-errno, "watch the rings");
	for (size_t i = 0; !err && i < sampler->nr_feeds; i++)
		err = watch(fd, sampler->feeds[i]);
	if (err) {
		close(fd);
		return err;
	}
	sampler->poll_fd = fd;
	return fd;
}

int pmui_sampler_aim_signal(const struct pmui_sampler *sampler, int fd, pid_t tid)
{
	struct f_owner_ex owner = { F_OWNER_TID, tid ? tid : gettid() };

	if (!sampler->settings.signal)
		return 0;
	if (fcntl(fd, F_SETOWN_EX, &owner) || fcntl(fd, F_SETSIG, sampler->settings.signal) ||
	    fcntl(fd, F_SETFL, O_ASYNC))
		return pmui_fail_system(-errno, "ask for a signal at each sample");
	return 0;
}
