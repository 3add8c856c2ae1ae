// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "backend/perf_event/error.h"
#include "backend/perf_event/ring.h"
#include "base/error.h"

#define TASK_RING_SIZE ((size_t)128 << 10)

static struct pmu_loss count_losses(const struct pmui_feed *feed)
{
	const struct pmui_perf_ring *ring = (const struct pmui_perf_ring *)feed;
	uint64_t lost = 0;

	for (size_t i = 0; i < ring->nr_streams; i++)
		lost += ring->streams[i]->lost;
	return pmui_perf_ring_loss(ring, lost);
}

static void release_ring(struct pmui_feed *feed)
{
	struct pmui_perf_ring *ring = (struct pmui_perf_ring *)feed;

	for (size_t i = 0; i < ring->nr_streams; i++)
		free(ring->streams[i]);
	pmui_area_release(&ring->area);
	free(ring->streams);
	free(ring);
}

static const struct pmui_feed_ops ring_ops = {
	.drain = pmui_perf_ring_drain,
	.count_losses = count_losses,
	.release = release_ring,
};

/* Linux 6.0 added the count of lost records. */
static bool kernel_tells_losses(void)
{
	struct perf_event_attr attr = pmui_perf_dummy;

	attr.read_format = PERF_FORMAT_LOST;
	return pmui_perf_try_alone(&attr, &(struct pmui_target){ .cpu = -1 }) != -EINVAL;
}

void pmui_perf_ring_prepare(struct perf_event_attr *attr)
{
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	attr->sample_id_all = 1;
	attr->sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			    PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	attr->read_format = kernel_tells_losses() ? PERF_FORMAT_LOST : 0;
}

/* Tasks have rings of their own, so that a flood of samples cannot lose a mapping. */
static size_t size_for(const struct pmui_sampler *sampler, bool is_of_tasks)
{
	size_t size = sampler->settings.ring_size;

	if (!is_of_tasks)
		return size;
	return size < sampler->wanted.ring_size ? MIN(size, TASK_RING_SIZE) : TASK_RING_SIZE;
}

static int map_ring(struct pmui_perf_ring *ring)
{
	struct pmui_feed *feed = &ring->feed;
	const struct pmui_target self = { .cpu = -1 };
	size_t size = size_for(feed->sampler, ring->is_of_tasks);
	struct perf_event_attr owner = pmui_perf_dummy;
	struct perf_event_mmap_page *page;
	int err;

	owner.use_clockid = owner.watermark = 1;
	owner.clockid = CLOCK_MONOTONIC;
	owner.wakeup_watermark = pmui_sampler_watermark(feed->sampler, size);
	feed->fd = ring->area.fd = pmui_perf_open_own(&owner, feed->cpu);
	if (feed->fd < 0)
		return pmui_perf_fail(feed->fd, &owner, &self);
	err = pmui_area_map(&ring->area, getpagesize() + size, 0);
	if (err)
		return err;
	page = ring->area.address;
	feed->data = (unsigned char *)page + getpagesize();
	feed->size = size;
	feed->shared_head = (const uint64_t *)&page->data_head;
	feed->shared_tail = (uint64_t *)&page->data_tail;
	return 0;
}

static struct pmui_perf_ring *find_ring(const struct pmui_sampler *sampler, int cpu,
					bool is_of_tasks)
{
	for (size_t i = 0; cpu >= 0 && i < sampler->nr_feeds; i++) {
		struct pmui_perf_ring *ring = (struct pmui_perf_ring *)sampler->feeds[i];

		if (ring->feed.ops == &ring_ops && ring->feed.cpu == cpu &&
		    ring->is_of_tasks == is_of_tasks)
			return ring;
	}
	return NULL;
}

static int get_ring(struct pmui_perf_ring **ringp, struct pmui_sampler *sampler, int cpu,
		    bool is_of_tasks)
{
	struct pmui_perf_ring *ring;
	int err;

	*ringp = find_ring(sampler, cpu, is_of_tasks);
	if (*ringp)
		return 0;
	*ringp = ring = calloc(1, sizeof(*ring));
	if (!ring)
		return pmui_fail_memory();
	ring->feed = (struct pmui_feed){ .ops = &ring_ops, .sampler = sampler, .cpu = cpu };
	ring->is_of_tasks = is_of_tasks;
	err = map_ring(ring);
	if (err)
		release_ring(&ring->feed);
	return err ? err : pmui_sampler_add(sampler, &ring->feed);
}

static int append(struct pmui_perf_ring *ring, struct pmui_perf_stream *stream)
{
	struct pmui_perf_stream **streams = reallocarray(ring->streams, ring->nr_streams + 1,
							 sizeof(struct pmui_perf_stream *));

	if (!streams)
		return pmui_fail_memory();
	ring->streams = streams;
	streams[ring->nr_streams++] = stream;
	return 0;
}

/* Companions too: a throttled group speaks through its leader. */
static int connect_members(struct pmui_perf_stream *stream, const struct pmui_perf_group *group,
			   const struct perf_event_attr *attrs, const uint32_t *events)
{
	for (size_t i = 0; i < group->nr; i++) {
		struct pmui_perf_member *member = &stream->members[i];

		member->period = attrs[i].sample_period;
		member->event = events ? events[i] : PMUI_NO_EVENT;
		if (ioctl(group->fds[i], PERF_EVENT_IOC_ID, &member->id) ||
		    ioctl(group->fds[i], PERF_EVENT_IOC_SET_OUTPUT, stream->ring->feed.fd))
			return pmui_fail_system(-errno, "send samples to their ring");
	}
	return 0;
}

int pmui_perf_stream_open(struct pmui_perf_stream **streamp, struct pmui_sampler *sampler,
			  const struct pmui_perf_group *group, const struct perf_event_attr *attrs,
			  const uint32_t *events)
{
	struct pmui_perf_stream *stream;
	struct pmui_perf_ring *ring;
	int err = get_ring(&ring, sampler, group->target.cpu, !events);

	if (err)
		return err;
	stream = calloc(1, sizeof(*stream) + group->nr * sizeof(*stream->members));
	if (!stream)
		return pmui_fail_memory();
	stream->ring = ring;
	stream->sample_type = attrs->sample_type;
	stream->tells_losses = group->tells_losses;
	stream->is_inherited = group->target.flags & PMU_SESSION_INHERIT;
	stream->nr_members = group->nr;

	err = connect_members(stream, group, attrs, events) ?: append(stream->ring, stream);
	if (err)
		free(stream);
	else
		*streamp = stream;
	return err;
}

/* While it has live children, the kernel gives a group's losses as 0. */
void pmui_perf_stream_update(struct pmui_perf_stream *stream, const struct pmui_perf_group *group)
{
	stream->lost = MAX(stream->lost, group->lost);
	if (!stream->ring->is_of_tasks)
		pmui_perf_ring_scan(stream->ring);
}
