// SPDX-License-Identifier: MIT
/*
 * Merges a sampler's rings by time, in place.
 *
 * A drain reads the clock before any ring's head, and takes nothing later.  What
 * led to such a record, as a mapping does to a sample in it, was complete by then.
 */
#include <sys/epoll.h>
#include <sys/param.h>

#include "backend/sampler.h"
#include "base/array.h"
#include "base/now.h"

static void clear_wake_ups(const struct pmui_sampler *sampler)
{
	struct epoll_event events[64];

	while (sampler->poll_fd >= 0 &&
	       epoll_wait(sampler->poll_fd, events, ARRAY_SIZE(events), 0) == ARRAY_SIZE(events))
		;
}

/* The earlier of @parent's children, or 0 if it has none. */
static size_t earlier_child(const struct pmui_sampler *sampler, size_t parent)
{
	struct pmui_feed *const *feeds = sampler->feeds;
	size_t child = 2 * parent + 1;

	if (child >= sampler->nr_feeds)
		return 0;
	return child +
	       (child + 1 < sampler->nr_feeds && feeds[child + 1]->next_ns < feeds[child]->next_ns);
}

static void sift_down(struct pmui_sampler *sampler, size_t at)
{
	struct pmui_feed **feeds = sampler->feeds, *feed = feeds[at];
	size_t child;

	while ((child = earlier_child(sampler, at)) && feeds[child]->next_ns < feed->next_ns) {
		feeds[at] = feeds[child];
		at = child;
	}
	feeds[at] = feed;
}

/* A ring with records counts as earliest, until its first turn shows their time. */
static void build_heap(struct pmui_sampler *sampler)
{
	for (size_t i = sampler->nr_feeds; i--;) {
		struct pmui_feed *feed = sampler->feeds[i];

		feed->head = __atomic_load_n(feed->shared_head, __ATOMIC_ACQUIRE);
		feed->next_ns = feed->head == feed->tail ? PMUI_NEVER : 0;
		sift_down(sampler, i);
	}
}

/* The earliest ring goes on until it passes the next, so a lone busy one costs no merging. */
static int merge(struct pmui_sampler *sampler, uint64_t horizon_ns,
		 const struct pmui_visitor *visitor)
{
	struct pmui_feed **feeds = sampler->feeds;
	int ret = 0;

	build_heap(sampler);
	while (!ret && sampler->nr_feeds && feeds[0]->next_ns <= horizon_ns) {
		size_t next = earlier_child(sampler, 0);
		uint64_t until_ns = next ? MIN(feeds[next]->next_ns, horizon_ns) : horizon_ns;

		ret = feeds[0]->ops->drain(feeds[0], until_ns, visitor);
		sift_down(sampler, 0);
	}
	return ret;
}

/* The kernel tells of a loss with the next record that fits, and none may come. */
static int tell_last_losses(struct pmui_sampler *sampler, const struct pmui_visitor *visitor)
{
	uint64_t time_ns = pmui_now_ns();
	int ret = 0;

	for (size_t i = 0; !ret && i < sampler->nr_feeds; i++) {
		struct pmui_feed *feed = sampler->feeds[i];

		ret = pmui_feed_tell_losses(feed, feed->ops->count_losses(feed), time_ns, visitor);
	}
	return ret;
}

int pmui_sampler_drain(struct pmui_sampler *sampler, const struct pmui_visitor *visitor, bool all)
{
	int ret;

	clear_wake_ups(sampler);
	ret = merge(sampler, all ? PMUI_NEVER - 1 : pmui_now_ns(), visitor);
	if (!ret && all)
		ret = tell_last_losses(sampler, visitor);
	pmui_sampler_reap(sampler);
	return ret;
}
