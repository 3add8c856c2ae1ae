// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/feed.h"
#include "base/error.h"

int pmui_area_map(struct pmui_area *area, size_t length, off_t offset)
{
	void *address = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, area->fd, offset);

	if (address == MAP_FAILED && (errno == EPERM || errno == ENOMEM))
		return pmui_fail_rings_too_large();
	if (address == MAP_FAILED)
		return pmui_fail_system(-errno, "map a ring for samples");

	*area = (struct pmui_area){ area->fd, getpid(), address, length };
	/* A child's copy would keep the counters taken. */
	if (madvise(address, length, MADV_DONTFORK))
		return pmui_fail_system(-errno, "keep a ring from children");
	return 0;
}

void pmui_area_release(struct pmui_area *area)
{
	if (area->process == getpid())
		munmap(area->address, area->length);
	if (area->fd >= 0)
		close(area->fd);
}

static uint64_t catch_up(uint64_t *told, uint64_t total)
{
	uint64_t more = total > *told ? total - *told : 0;

	*told += more;
	return more;
}

static bool find_untold(struct pmu_loss *untold, struct pmu_loss *told, struct pmu_loss total)
{
	untold->samples = catch_up(&told->samples, total.samples);
	untold->throttles = catch_up(&told->throttles, total.throttles);
	untold->missed = catch_up(&told->missed, total.missed);
	untold->tasks = catch_up(&told->tasks, total.tasks);
	return untold->samples || untold->throttles || untold->missed || untold->tasks;
}

int pmui_feed_tell_losses(struct pmui_feed *feed, struct pmu_loss total, uint64_t time_ns,
			  const struct pmui_visitor *visitor)
{
	struct pmu_entry entry = {
		.kind = PMU_ENTRY_LOSS,
		.cpu = feed->cpu,
		.pid = -1,
		.tid = -1,
		.time_ns = time_ns,
	};

	return find_untold(&entry.loss, &feed->told, total) ?
		       visitor->visit(&entry, visitor->data) :
		       0;
}

bool pmui_feed_is_spent(const struct pmui_feed *feed)
{
	struct pmu_loss untold, told = feed->told;

	return feed->has_ended && *feed->shared_head == feed->tail &&
	       !find_untold(&untold, &told, feed->ops->count_losses(feed));
}

const void *pmui_feed_unwrap(const struct pmui_feed *feed, size_t size, void *room)
{
	size_t first = feed->size - (feed->tail & (feed->size - 1));

	memcpy(mempcpy(room, pmui_feed_at(feed, feed->tail), first), feed->data, size - first);
	return room;
}
