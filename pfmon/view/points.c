// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/status.h"
#include "model/reading.h"
#include "view/points.h"

#define NR_RECENT 64

struct recent {
	const struct name *name;
	uint32_t id;
};

/* One track's way into the tally. */
struct feed {
	struct region_thread *thread;
	GHashTable *ids;		 /* the tally's, by name */
	struct recent recent[NR_RECENT]; /* a cache of those */
	guint *places;			 /* of the track's events in @reading */
	struct tally reading[];
};

/* The tally fails only for lack of memory, and has said so.  GLib would not go on either. */
static void check(int err)
{
	if (err)
		exit(STATUS_FAILED);
}

void *points_open(const struct recording *recording, const struct view_options *options)
{
	struct points *points = g_new0(struct points, 1);

	points->recording = recording;
	points->by_rank = !g_strcmp0(options->by, "rank");
	points->table.by_thread = points->by_rank || !g_strcmp0(options->by, "thread");
	points->events = g_ptr_array_new();
	points->feeds = g_ptr_array_new();
	return points;
}

void points_free(struct points *points)
{
	region_table_free(&points->table);
	g_ptr_array_unref(points->events);
	g_ptr_array_unref(points->feeds);
	g_free(points);
}

/* The time comes first. */
static guint place_event(struct points *points, const struct event *event)
{
	guint place = points->events->len;

	if (!g_ptr_array_find(points->events, event, &place))
		g_ptr_array_add(points->events, (void *)event);
	return place + 1;
}

static int owner_of(const struct points *points, const struct thread *thread)
{
	return points->by_rank ? thread->part->rank : (int)thread->index;
}

static struct feed *open_feed(struct points *points, const struct track *track)
{
	guint *places = g_new(guint, track->nr_events);
	struct feed *feed;

	for (guint i = 0; i < track->nr_events; i++)
		places[i] = place_event(points, track->events[i]);
	feed = g_malloc0(sizeof(*feed) + (points->events->len + 1) * sizeof(struct tally));
	feed->places = places;
	feed->ids = g_hash_table_new(NULL, NULL);
	/* This stands for the events that only other tracks have. */
	for (guint i = 1; i <= points->events->len; i++)
		tally_degrade(&feed->reading[i], PMU_STATUS_PARTIAL, PMU_REASON_LOST_THREADS);
	check(region_thread_open(&feed->thread, 0, owner_of(points, track->thread),
				 points->events->len));
	return feed;
}

static void close_feed(struct points *points, struct feed *feed)
{
	if (!feed)
		return;
	check(region_thread_close(feed->thread, &points->table));
	g_hash_table_unref(feed->ids);
	g_free(feed->places);
	g_free(feed);
}

static uint32_t look_up(struct feed *feed, const struct name *name)
{
	void *id;

	if (!g_hash_table_lookup_extended(feed->ids, name, NULL, &id)) {
		id = GUINT_TO_POINTER(g_hash_table_size(feed->ids));
		g_hash_table_insert(feed->ids, (void *)name, id);
		check(region_thread_add_name(feed->thread, name->text));
	}
	return GPOINTER_TO_UINT(id);
}

static uint32_t id_of(struct feed *feed, const struct name *name)
{
	struct recent *recent = &feed->recent[name->index % NR_RECENT];

	if (recent->name != name)
		*recent = (struct recent){ name, look_up(feed, name) };
	return recent->id;
}

static int add_point(struct feed *feed, const struct track *track, const struct pmu_record *record)
{
	uint32_t id = id_of(feed, part_name(track->thread->part, record->fields[PMU_POINT_NAME]));

	if (record->kind == PMU_RECORD_MARK)
		return region_thread_mark(feed->thread, id, record->time_ns,
					  (int64_t)record->fields[PMU_POINT_VALUE]);
	feed->reading[0].raw = record->time_ns;
	for (guint i = 0; i < track->nr_events; i++)
		feed->reading[feed->places[i]] = reading_of(record, i);
	if (record->kind == PMU_RECORD_BEGIN)
		return region_thread_begin(feed->thread, id, feed->reading);
	return region_thread_end(feed->thread, id, feed->reading);
}

void points_hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct points *points = data;
	void **slot;

	switch (record->kind) {
	case PMU_RECORD_BEGIN:
	case PMU_RECORD_END:
	case PMU_RECORD_MARK:
		if (!filter_passes_time(&points->recording->filter, record->time_ns))
			break;
		slot = track_slot(points->feeds, track);
		if (!*slot)
			*slot = open_feed(points, track);
		check(add_point(*slot, track, record));
		break;
	case PMU_RECORD_LOSS:
		if (record->fields[PMU_LOSS_TRACKS])
			region_table_note_loss(&points->table);
		break;
	case PMU_RECORD_TRACK_END:
		close_feed(points, g_steal_pointer(track_slot(points->feeds, track)));
		break;
	default:
		break;
	}
}
