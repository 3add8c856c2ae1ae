// SPDX-License-Identifier: MIT
#include <string.h>

#include "base/array.h"
#include "base/strings.h"
#include "collect/regions.h"

#define OTHER_EVENTS "it asked for other events than the first thread"

struct stream {
	struct region_collection *collection;
	pid_t pid;
	pid_t tid;
	struct record_event *events; /* until the first name, which they all come before */
	size_t nr_events;
	struct region_thread *thread; /* from then on */
	struct tally *reading;
};

static int open_stream(void **result, void *collection, pid_t pid, pid_t tid)
{
	struct stream *stream = *result = malloc(sizeof(*stream));

	if (!stream)
		return fail_no_memory();
	*stream = (struct stream){ .collection = collection, .pid = pid, .tid = tid };
	return 0;
}

static int note_problem(struct region_collection *collection, const char *text)
{
	return collection->problem ? 0 : string_copy(&collection->problem, text);
}

static int add_event(struct stream *stream, struct pmui_record header, const void *record)
{
	if (stream->thread || stream->nr_events == RECORD_MAX_EVENTS)
		return -EBADMSG;
	if (array_make_room(&stream->events, stream->nr_events, sizeof(*stream->events)))
		return -ENOMEM;
	if (record_read_event(&stream->events[stream->nr_events], header, record))
		return -EBADMSG;
	stream->nr_events++;
	return 0;
}

static bool has_usual_events(const struct stream *stream)
{
	const struct region_collection *collection = stream->collection;

	if (stream->nr_events != collection->nr_events)
		return false;
	for (size_t i = 0; i < stream->nr_events; i++)
		if (strcmp(stream->events[i].name, collection->events[i].name) != 0)
			return false;
	return true;
}

/* A thread with other events than the first, as $PMU_EVENTS can give it, keeps only its times. */
static int settle_events(struct stream *stream)
{
	struct region_collection *collection = stream->collection;

	if (!collection->events) {
		collection->events = stream->events;
		collection->nr_events = stream->nr_events;
		stream->events = NULL;
	} else if (stream->nr_events && !has_usual_events(stream)) {
		stream->nr_events = 0;
		return note_problem(collection, OTHER_EVENTS);
	}
	return 0;
}

static int start_thread(struct stream *stream)
{
	int err = settle_events(stream);

	free(stream->events);
	stream->events = NULL;
	if (err)
		return err;
	stream->reading = calloc(stream->nr_events + 1, sizeof(*stream->reading));
	if (!stream->reading)
		return fail_no_memory();
	return region_thread_open(&stream->thread, stream->pid, stream->tid, stream->nr_events);
}

static int add_text(struct stream *stream, struct pmui_record header, const void *record)
{
	char text[RECORD_TEXT_SIZE];
	int err = record_read_text(text, header, record);

	if (err)
		return err;
	if (header.kind == PMUI_RECORD_PROBLEM)
		return note_problem(stream->collection, text);
	err = stream->thread ? 0 : start_thread(stream);
	return err ?: region_thread_add_name(stream->thread, text);
}

static int add_point(struct stream *stream, struct pmui_record header,
		     const struct pmui_point_record *point)
{
	if (!stream->thread || record_nr_counts(header) < (int)stream->nr_events ||
	    !record_has_sound_counts(point->counts, stream->nr_events))
		return -EBADMSG;
	if (header.kind == PMUI_RECORD_MARK)
		return region_thread_mark(stream->thread, header.id, point->time_ns, point->value);

	stream->reading[0].raw = point->time_ns;
	for (size_t i = 0; i < stream->nr_events; i++) {
		const struct pmui_ring_count *count = &point->counts[i];

		stream->reading[i + 1] = record_tally(count);
	}
	if (header.kind == PMUI_RECORD_BEGIN)
		return region_thread_begin(stream->thread, header.id, stream->reading);
	return region_thread_end(stream->thread, header.id, stream->reading);
}

static int read_record(void *stream, struct pmui_record header, const void *record)
{
	switch (header.kind) {
	case PMUI_RECORD_EVENT:
		return add_event(stream, header, record);
	case PMUI_RECORD_NAME:
	case PMUI_RECORD_PROBLEM:
		return add_text(stream, header, record);
	case PMUI_RECORD_BEGIN:
	case PMUI_RECORD_END:
	case PMUI_RECORD_MARK:
		return add_point(stream, header, record);
	default:
		return 0;
	}
}

static int close_stream(void *data, uint64_t dropped, bool is_damaged)
{
	struct stream *stream = data;
	int err = 0;

	stream->collection->dropped += dropped;
	if (is_damaged)
		region_table_note_loss(&stream->collection->table);
	if (stream->thread)
		err = region_thread_close(stream->thread, &stream->collection->table);
	free(stream->reading);
	free(stream->events);
	free(stream);
	return err;
}

struct ring_reader region_collection_reader(struct region_collection *collection)
{
	return (struct ring_reader){ open_stream, read_record, close_stream, .data = collection };
}

void region_collection_free(struct region_collection *collection)
{
	region_table_free(&collection->table);
	free(collection->events);
	free(collection->problem);
}
