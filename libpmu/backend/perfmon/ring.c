// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "backend/perfmon/device.h"
#include "backend/perfmon/ring.h"
#include "backend/sampler.h"
#include "base/error.h"

struct ring {
	struct pmui_feed feed;
	struct pmui_rings *rings;
	const struct perfmon_ring *header;
};

struct pmui_rings {
	struct pmui_area area;
	size_t nr_users; /* the context, and each ring that the sampler has */
	bool has_companions;
	uint32_t event_of_register[PMUI_NR_PMCS];
	uint32_t event_of_count[PMUI_NR_PMCS];
	size_t nr_rings;
	struct ring all[];
};

static void put(struct pmui_rings *rings)
{
	if (--rings->nr_users)
		return;
	pmui_area_release(&rings->area);
	free(rings);
}

static void release_ring(struct pmui_feed *feed)
{
	put(((struct ring *)feed)->rings);
}

static struct pmu_loss count_losses(const struct pmui_feed *feed)
{
	const struct perfmon_ring *header = ((const struct ring *)feed)->header;

	return (struct pmu_loss){
		.samples = __atomic_load_n(&header->lost, __ATOMIC_RELAXED),
		.throttles = __atomic_load_n(&header->throttles, __ATOMIC_RELAXED),
		.missed = __atomic_load_n(&header->missed, __ATOMIC_RELAXED),
	};
}

static const uint64_t *spread_counts(const struct ring *ring, const struct perfmon_sample *record)
{
	struct pmui_sampler *sampler = ring->feed.sampler;

	memset(sampler->counts, 0, sampler->nr_events * sizeof(*sampler->counts));
	for (size_t i = 0; i < record->nr_counts; i++)
		sampler->counts[ring->rings->event_of_count[i]] += record->data[i];
	return sampler->counts;
}

/* The entry points into the ring, where no record wraps. */
static void take_sample(struct pmu_entry *entry, const struct ring *ring,
			const struct perfmon_sample *record)
{
	struct pmu_sample *sample = &entry->sample;

	entry->cpu = (int)record->cpu;
	entry->pid = (pid_t)record->pid;
	entry->tid = (pid_t)record->tid;
	entry->time_ns = record->time_ns;
	sample->event = ring->rings->event_of_register[record->reg];
	sample->level = record->level == PERFMON_LEVEL_USER ? PMU_LEVEL_USER : PMU_LEVEL_KERNEL;
	sample->period = record->period;
	sample->addresses = (const uint64_t *)record->data + record->nr_counts;
	sample->nr_addresses = record->nr_addresses;
	sample->nr_kernel = record->nr_kernel;
	if (ring->rings->has_companions)
		sample->counts = spread_counts(ring, record);
	sample->nr_registers = record->nr_registers;
	sample->stack_size = record->stack_size;
	sample->registers = record->nr_registers ? sample->addresses + record->nr_addresses : NULL;
	sample->stack = record->nr_registers ? sample->registers + record->nr_registers : NULL;
}

/* Losses are only totals, so they follow the last sample, which is where a full ring has them. */
static int drain_ring(struct pmui_feed *feed, uint64_t until_ns, const struct pmui_visitor *visitor)
{
	struct pmu_entry entry = { .kind = PMU_ENTRY_SAMPLE };
	int ret = 0;

	while (!ret && feed->tail != feed->head) {
		const struct perfmon_sample *record = pmui_feed_at(feed, feed->tail);

		if (record->kind == PERFMON_RECORD_SAMPLE) {
			feed->next_ns = record->time_ns;
			if (record->time_ns > until_ns)
				return 0;
			take_sample(&entry, (struct ring *)feed, record);
			ret = visitor->visit(&entry, visitor->data);
		}
		pmui_feed_consume(feed, record->size);
	}
	feed->next_ns = PMUI_NEVER;
	if (ret || !entry.time_ns)
		return ret;
	return pmui_feed_tell_losses(feed, count_losses(feed), entry.time_ns, visitor);
}

static const struct pmui_feed_ops ring_ops = {
	.drain = drain_ring,
	.count_losses = count_losses,
	.release = release_ring,
};

static int check_period(const struct pmui_event *event)
{
	bool in_kernel = event->levels & PMU_LEVEL_KERNEL;
	unsigned int least = in_kernel ? PERFMON_MIN_KERNEL_PERIOD : PERFMON_MIN_PERIOD;

	if (event->period >= least)
		return 0;
	return pmui_fail(-EDOM,
			 "through the perfmon module, the period of '%s'%s must be from %u to %llu",
			 event->info.name, in_kernel ? " at kernel level" : "", least,
			 PMUI_MAX_PERIOD);
}

static int fail_to_sample(int err)
{
	switch (err) {
	case -ENOTTY:
		return pmui_fail(PMUI_NOT_TAKEN, "this release of the module cannot sample");
	case -EDQUOT:
	case -ENOMEM:
		return pmui_fail_rings_too_large();
	case -EPERM:
		return pmui_fail(-EACCES, "the kernel is locked down, and hides its addresses; "
					  "sample at user level");
	default:
		return pmui_fail_system(err, "sample through the perfmon module");
	}
}

static uint32_t module_flags(const struct pmui_request *request)
{
	uint32_t flags = request->sampler->settings.flags;

	return (request->target.flags & PMU_SESSION_INHERIT ? PERFMON_SAMPLING_PER_CPU : 0) |
	       (flags & PMU_SAMPLING_CHAINS ? PERFMON_SAMPLING_CHAINS : 0) |
	       (flags & PMU_SAMPLING_BLOCK ? PERFMON_SAMPLING_BLOCK : 0);
}

/* Returns how many rings the context has: none if no register has a period. */
static int configure(int fd, const struct pmui_request *request,
		     const struct pmui_item *const *items)
{
	const struct pmu_sampling *settings = &request->sampler->settings;
	struct perfmon_period periods[PMUI_NR_PMCS];
	struct perfmon_sampling sampling = {
		.size = sizeof(sampling),
		.flags = module_flags(request),
		.periods = (uintptr_t)periods,
		.period_size = sizeof(*periods),
		.ring_size = settings->ring_size,
		.watermark = pmui_sampler_watermark(request->sampler, settings->ring_size),
		.stack_size = settings->stack_size,
		.signal = settings->signal,
	};

	for (size_t reg = 0; reg < PMUI_NR_PMCS; reg++) {
		if (!items[reg] || !items[reg]->event->period)
			continue;
		if (check_period(items[reg]->event))
			return -EDOM;
		periods[sampling.nr_periods++] = (struct perfmon_period){
			.reg = reg,
			.random_mask = items[reg]->event->random_mask,
			.events = items[reg]->event->period,
		};
	}
	if (sampling.nr_periods && ioctl(fd, PERFMON_IOC_SAMPLE, &sampling))
		return fail_to_sample(-errno);
	return (int)sampling.nr_rings;
}

static void name_events(struct pmui_rings *rings, const struct pmui_item *const *items)
{
	size_t nr = 0;

	for (size_t reg = 0; reg < PMUI_NR_PMCS; reg++) {
		if (!items[reg])
			continue;
		rings->event_of_register[reg] = rings->event_of_count[nr++] = items[reg]->index;
		rings->has_companions |= !items[reg]->event->period;
	}
}

static int add_ring(struct pmui_rings *rings, const struct pmui_request *request, size_t index)
{
	size_t size = request->sampler->settings.ring_size, page = getpagesize();
	unsigned char *start = (unsigned char *)rings->area.address + index * (page + size);
	struct perfmon_ring *header = (struct perfmon_ring *)start;

	rings->all[index] = (struct ring){
		.feed = {
			.ops = &ring_ops,
			.sampler = request->sampler,
			.fd = index ? -1 : rings->area.fd,
			.cpu = rings->nr_rings > 1 ? (int)index : request->target.cpu,
			.data = start + page,
			.size = size,
			.shared_head = (const uint64_t *)&header->head,
			.shared_tail = (uint64_t *)&header->tail,
		},
		.rings = rings,
		.header = header,
	};
	rings->nr_users++;
	return pmui_sampler_add(request->sampler, &rings->all[index].feed);
}

static int map_rings(struct pmui_rings *rings, int fd, const struct pmui_request *request)
{
	size_t length = rings->nr_rings * (getpagesize() + request->sampler->settings.ring_size);
	int err;

	rings->area.fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (rings->area.fd < 0)
		return pmui_fail_system(-errno, "map a ring for samples");
	err = pmui_area_map(&rings->area, length, PERFMON_MMAP_RINGS);
	for (size_t i = 0; !err && i < rings->nr_rings; i++)
		err = add_ring(rings, request, i);
	return err;
}

int pmui_rings_open(struct pmui_rings **rings, int fd, const struct pmui_request *request,
		    const struct pmui_item *const items[PMUI_NR_PMCS])
{
	int nr = configure(fd, request, items);

	if (nr <= 0)
		return nr;
	*rings = calloc(1, sizeof(**rings) + nr * sizeof(struct ring));
	if (!*rings)
		return pmui_fail_memory();
	(*rings)->nr_users = 1;
	(*rings)->nr_rings = nr;
	name_events(*rings, items);
	return map_rings(*rings, fd, request);
}

void pmui_rings_close(struct pmui_rings *rings)
{
	if (!rings)
		return;
	/* A child of fork() shares the context with its parent. */
	if (rings->area.process == getpid())
		ioctl(rings->area.fd, PERFMON_IOC_UNLOAD, 0);
	for (size_t i = 0; i < rings->nr_rings; i++)
		rings->all[i].feed.has_ended = true;
	if (rings->area.process == getpid() && rings->all->feed.sampler)
		pmui_sampler_reap(rings->all->feed.sampler);
	put(rings);
}
