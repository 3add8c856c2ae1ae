// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "backend/perf_event/error.h"
#include "backend/perf_event/ring.h"
#include "backend/perf_event/spread.h"
#include "base/error.h"

struct copy {
	struct pmui_perf_group group;
	struct pmui_perf_stream *stream;
};

struct pmui_spread {
	struct pmui_sampler *sampler;
	const struct perf_event_attr *attrs;
	const uint32_t *events;
	struct pmui_perf_group *first;
	struct pmui_perf_stream *stream; /* the first's */
	uint64_t earlier_throttled_ns;
	size_t nr_copies;
	struct copy copies[];
};

static bool needs_copies(const struct pmui_target *target)
{
	return target->cpu < 0 && (target->tid || target->flags & PMU_SESSION_INHERIT);
}

struct pmui_target pmui_spread_target(const struct pmui_target *target,
				      const struct pmui_cpus *cpus)
{
	struct pmui_target first = *target;

	if (needs_copies(target)) {
		first.cpu = pmui_cpus_next(cpus, 0);
		first.tid = target->tid ? target->tid : gettid();
	}
	return first;
}

static int connect_group(const struct pmui_spread *spread, const struct pmui_perf_group *group,
			 struct pmui_perf_stream **stream)
{
	int err = pmui_perf_stream_open(stream, spread->sampler, group, spread->attrs,
					spread->events);

	for (size_t i = 0; !err && i < group->nr; i++)
		if (spread->attrs[i].sample_period)
			err = pmui_sampler_aim_signal(spread->sampler, group->fds[i],
						      group->target.tid);
	return err;
}

static int add_copy(struct pmui_spread *spread, const struct pmui_request *request, int cpu)
{
	struct copy *copy = &spread->copies[spread->nr_copies++];
	struct pmui_target target = spread->first->target;

	target.cpu = cpu;
	if (pmui_perf_group_init(&copy->group, &target,
				 spread->first->nr + !spread->first->is_alone))
		return pmui_fail_memory();
	for (size_t i = 0; i < spread->first->nr; i++) {
		int err = pmui_perf_group_add(&copy->group, &spread->attrs[i]);

		if (err)
			return pmui_perf_fail(err, &spread->attrs[i], &request->target);
	}
	return connect_group(spread, &copy->group, &copy->stream);
}

int pmui_spread_open(struct pmui_spread **spreadp, const struct pmui_request *request,
		     const struct pmui_cpus *cpus, struct pmui_perf_group *first,
		     const struct perf_event_attr *attrs, const uint32_t *events)
{
	size_t nr = needs_copies(&request->target) ? pmui_cpus_count(cpus) - 1 : 0;
	struct pmui_spread *spread = calloc(1, sizeof(*spread) + nr * sizeof(*spread->copies));
	int cpu = first->target.cpu, err;

	*spreadp = spread;
	if (!spread)
		return pmui_fail_memory();
	spread->sampler = request->sampler;
	spread->attrs = attrs;
	spread->events = events;
	spread->first = first;
	err = connect_group(spread, first, &spread->stream);
	while (!err && spread->nr_copies < nr) {
		cpu = pmui_cpus_next(cpus, cpu + 1);
		err = add_copy(spread, request, cpu);
	}
	return err;
}

void pmui_spread_release(struct pmui_spread *spread)
{
	for (size_t i = 0; spread && i < spread->nr_copies; i++)
		pmui_perf_group_release(&spread->copies[i].group);
	free(spread);
}

int pmui_spread_reconnect(struct pmui_spread *spread)
{
	const struct pmui_perf_stream *old = spread->stream;
	int err = connect_group(spread, spread->first, &spread->stream);

	if (spread->stream != old)
		spread->earlier_throttled_ns += old->throttled_ns;
	return err;
}

/* The first starts last, and stops and is read first, so its time lies within the others'. */
int pmui_spread_enable(const struct pmui_spread *spread, bool enable)
{
	int err = enable ? 0 : pmui_perf_group_enable(spread->first, false);

	for (size_t i = 0; !err && i < spread->nr_copies; i++)
		err = pmui_perf_group_enable(&spread->copies[i].group, enable);
	return err || !enable ? err : pmui_perf_group_enable(spread->first, true);
}

static int read_group(struct pmui_perf_group *group, struct pmui_perf_stream *stream)
{
	int err = pmui_perf_group_read(group);

	if (!err)
		pmui_perf_stream_update(stream, group);
	return err;
}

int pmui_spread_read(struct pmui_spread *spread)
{
	struct pmui_perf_values *sum = spread->first->latest;
	int err = read_group(spread->first, spread->stream);

	for (struct copy *copy = spread->copies; !err && copy < spread->copies + spread->nr_copies;
	     copy++) {
		err = read_group(&copy->group, copy->stream);
		sum->running_ns += copy->group.latest->running_ns;
		for (size_t i = 0; i < copy->group.nr; i++)
			sum->values[i] += copy->group.latest->values[i];
	}
	sum->enabled_ns = MAX(sum->enabled_ns, sum->running_ns);
	return err;
}

uint64_t pmui_spread_throttled_ns(const struct pmui_spread *spread)
{
	uint64_t ns = spread->earlier_throttled_ns + spread->stream->throttled_ns;

	for (size_t i = 0; i < spread->nr_copies; i++)
		ns += spread->copies[i].stream->throttled_ns;
	return ns;
}
