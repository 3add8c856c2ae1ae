// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/message.h"
#include "base/strings.h"
#include "count/regions.h"
#include "count/rows.h"
#include "count/session.h"

#define NOTHING_SEEN \
	"the program used no region or mark; it must call pmu_region_begin(), and not be set-user-ID"

int regions_turn_on(struct rings **rings, const struct ring_reader *reader,
		    const struct count_config *config)
{
	struct pmu_options options = { .levels = config->levels,
				       .unavailable = config->unavailable,
				       .switch_ns = config->switch_ns };

	if (setenv("PMU_REGIONS", config->regions, true) ||
	    setenv("PMU_EVENTS", session_events(config) ?: "", true) ||
	    (config->backend && setenv("PMU_BACKEND", pmu_backend_name(config->backend), true)))
		return fail_no_memory();
	return rings_open(rings, reader, &options);
}

int regions_open(struct regions *regions, const struct count_config *config)
{
	struct ring_reader reader = region_collection_reader(&regions->collection);

	regions->config = config;
	regions->collection.table.by_thread = config->follow.kinds && !config->aggregate;
	return regions_turn_on(&regions->rings, &reader, config);
}

int regions_adopt(struct regions *regions, int socket_fd, uint64_t key)
{
	struct ring_reader reader = region_collection_reader(&regions->collection);

	return rings_adopt(&regions->rings, &reader, socket_fd, key);
}

void regions_close(struct regions *regions)
{
	rings_close(regions->rings);
	region_collection_free(&regions->collection);
	*regions = (struct regions){ 0 };
}

static int fill_row(struct result_row *row, const struct record_event *event,
		    struct pmu_count count, const struct place *where)
{
	const struct pmu_event info = { .name = event->name,
					.unit = *event->unit ? event->unit : NULL,
					.scale = event->scale,
					.levels = event->levels };
	const char *detail = tally_detail(count.reason) ?: event->detail;

	row->count = count;
	return row_describe(row, &info, where, count.status == PMU_STATUS_EXACT ? NULL : detail);
}

static int read_counts(struct result_region *out, const struct region *region,
		       const struct region_collection *collection, bool are_default_events)
{
	int err = 0;

	out->totals = calloc(collection->nr_events + 1, sizeof(*out->totals));
	out->selves = calloc(collection->nr_events + 1, sizeof(*out->selves));
	if (!out->totals || !out->selves)
		return fail_no_memory();
	for (size_t i = 0; !err && region->calls && i < collection->nr_events; i++) {
		struct pmu_count total = region_count(region, region->total, i);
		size_t row = out->nr_rows;

		if (are_default_events && count_is_beyond_machine(&total))
			continue;
		out->nr_rows++;
		err = fill_row(&out->totals[row], &collection->events[i], total, &out->where);
		if (!err)
			err = fill_row(&out->selves[row], &collection->events[i],
				       region_count(region, region->self, i), &out->where);
	}
	return err;
}

static int read_region(struct result_region *out, const struct region *region)
{
	*out = (struct result_region){
		.where = place_everywhere,
		.calls = region->calls,
		.nr_threads = region->nr_threads,
		.total_ns = region->total->raw,
		.self_ns = region->self->raw,
		.unfinished = region->unfinished,
		.stray_ends = region->stray_ends,
		.overlaps = region->overlaps,
		.marks = region->marks,
		.last_mark = region->last_mark,
	};
	out->where.pid = region->pid;
	out->where.tid = region->tid;
	return string_copy(&out->name, region->name);
}

static int note_troubles(const struct regions *regions, struct result *result)
{
	const struct region_collection *collection = &regions->collection;
	int err = result_add_note(result, rings_trouble(regions->rings));

	if (!err && !collection->table.nr && !collection->table.has_lost_calls)
		err = result_add_note(result, NOTHING_SEEN);
	if (!err && collection->problem)
		err = result_add_notef(result, "a thread's regions have times but no counts: %s",
				       collection->problem);
	if (!err && collection->dropped)
		err = result_add_notef(result,
				       "%" PRIu64 " calls on regions failed, for a bad name, in a "
				       "signal handler, or for lack of memory",
				       collection->dropped);
	return err;
}

int regions_read(struct regions *regions, const struct count_config *config, struct result *result)
{
	struct region_table *table = &regions->collection.table;
	int err = rings_finish(regions->rings);

	if (err)
		return err;
	region_table_sort(table);
	result->regions = calloc(table->nr + 1, sizeof(*result->regions));
	if (!result->regions)
		return fail_no_memory();
	for (size_t i = 0; !err && i < table->nr; i++) {
		result->nr_regions++;
		err = read_region(&result->regions[i], table->regions[i]);
		if (!err)
			err = read_counts(&result->regions[i], table->regions[i],
					  &regions->collection,
					  count_config_has_default_events(config));
	}
	return err ?: note_troubles(regions, result);
}

static int attend(void *data)
{
	struct regions *regions = data;

	return rings_drain(regions->rings);
}

static int conclude(void *data, struct result *result)
{
	struct regions *regions = data;

	return regions_read(regions, regions->config, result);
}

struct observer regions_observer(struct regions *regions)
{
	if (!regions->rings)
		return (struct observer){ 0 };
	return (struct observer){
		attend,	    conclude, regions, RINGS_DRAIN_NS, .fds = { rings_fd(regions->rings) },
		.nr_fds = 1
	};
}
