// SPDX-License-Identifier: MIT
#include "record/answer.h"
#include "record/source.h"
#include "record/stream.h"

/* A site is looked up again after so long, as other code may have been mapped there. */
#define SITE_LIFE_NS RINGS_DRAIN_NS

static void find_readers(struct stream *stream)
{
	for (int id = 0; id < NR_SOURCES; id++) {
		const struct record_source *source = source_get(stream->capture->config, id);
		uint64_t kinds = source ? source->ring_kinds : 0;

		if (source && source->more_ring_kinds)
			kinds |= source->more_ring_kinds(stream->capture);
		for (int kind = 0; kind < NR_RING_KINDS; kind++)
			if (kinds & RING_KIND(kind))
				stream->readers[kind] = source;
	}
}

static int open_stream(void **result, void *data, pid_t pid, pid_t tid)
{
	struct stream *stream = *result = g_new(struct stream, 1);
	struct capture *capture = data;

	*stream = (struct stream){ capture, pid, tid,
				   .name_ids = g_array_new(false, false, sizeof(uint32_t)),
				   .event_ids = g_array_new(false, false, sizeof(uint64_t)) };
	find_readers(stream);
	tasks_thread(capture->tasks, pid, tid);
	return 0;
}

uint32_t stream_name(const struct stream *stream, uint32_t id)
{
	return id < stream->name_ids->len ? g_array_index(stream->name_ids, uint32_t, id) : 0;
}

/* The process may be about to exit, so a library that it has just loaded cannot wait a round. */
static uint32_t look_up(struct tasks *tasks, pid_t pid, uint64_t address)
{
	struct process *process = tasks_process(tasks, pid);

	if (!space_find(&process->space, address))
		space_load(&process->space, true);
	return tasks_locate(tasks, process, address);
}

uint32_t stream_locate(struct stream *stream, uint64_t caller, uint64_t time_ns)
{
	struct known_caller *site = &stream->callers[caller % NR_CALLERS];

	if (!caller)
		return 0;
	if (site->address != caller || time_ns - site->found_ns > SITE_LIFE_NS)
		*site = (struct known_caller){
			caller, time_ns, look_up(stream->capture->tasks, stream->pid, caller - 1)
		};
	return site->location;
}

void stream_open_track(struct stream *stream)
{
	if (!stream->track.id)
		journal_open_track(stream->capture->journal, &stream->track, stream->pid,
				   stream->tid, stream->event_ids);
}

static int read_name(struct stream *stream, struct pmui_record header, const void *record)
{
	char text[RECORD_TEXT_SIZE];
	uint32_t id;

	if (record_read_text(text, header, record))
		return -EBADMSG;
	id = journal_name(stream->capture->journal, text);
	g_array_append_val(stream->name_ids, id);
	return 0;
}

static int read_event(struct stream *stream, struct pmui_record header, const void *record)
{
	struct record_event found;
	struct pmu_event event;
	uint64_t id;

	if (stream->track.id || stream->event_ids->len == RECORD_MAX_EVENTS ||
	    record_read_event(&found, header, record))
		return -EBADMSG;
	event = (struct pmu_event){
		.name = found.name, .unit = found.unit, .scale = found.scale, .levels = found.levels
	};
	id = journal_event(stream->capture->journal,
			   &(struct journal_event){ &event, .detail = found.detail });
	g_array_append_val(stream->event_ids, id);
	return 0;
}

static int read_problem(struct stream *stream, struct pmui_record header, const void *record)
{
	char text[RECORD_TEXT_SIZE];

	if (record_read_text(text, header, record))
		return -EBADMSG;
	if (header.id == PMUI_PROBLEM_NO_COUNTS)
		journal_warn(stream->capture->journal,
			     "a thread's regions have times but no counts: %s", text);
	else
		journal_warn_lines(stream->capture->journal, text);
	return 0;
}

static const struct record_source *source_of(const struct stream *stream, struct pmui_record header)
{
	return header.kind < NR_RING_KINDS ? stream->readers[header.kind] : NULL;
}

static int pass_to_source(struct stream *stream, struct pmui_record header, const void *record)
{
	const struct record_source *source = source_of(stream, header);

	return source ? source->read(stream, header, record) : 0;
}

static uint64_t stamp_record(void *stream, struct pmui_record header, const void *record)
{
	const struct record_source *source = source_of(stream, header);

	return source && source->stamp ? source->stamp(header, record) : 0;
}

static int read_record(void *stream, struct pmui_record header, const void *record)
{
	switch (header.kind) {
	case PMUI_RECORD_NAME:
		return read_name(stream, header, record);
	case PMUI_RECORD_EVENT:
		return read_event(stream, header, record);
	case PMUI_RECORD_PROBLEM:
		return read_problem(stream, header, record);
	default:
		return pass_to_source(stream, header, record);
	}
}

static int close_stream(void *data, uint64_t dropped, bool is_damaged)
{
	struct stream *stream = data;
	struct journal *journal = stream->capture->journal;

	for (int id = 0; id < NR_SOURCES; id++) {
		const struct record_source *source = source_get(stream->capture->config, id);

		if (source && source->close)
			source->close(stream);
	}
	stream->capture->nr_dropped += dropped;
	if (dropped || is_damaged)
		journal_add(journal,
			    (struct pmu_record){
				    .kind = PMU_RECORD_LOSS,
				    FIELDS([PMU_LOSS_RECORDS] = dropped, [PMU_LOSS_TRACKS] =
										 is_damaged) });
	journal_close_track(journal, &stream->track);
	g_array_unref(stream->name_ids);
	g_array_unref(stream->event_ids);
	g_free(stream);
	return 0;
}

struct ring_reader stream_reader(struct capture *capture)
{
	struct ring_reader reader = { open_stream, read_record, close_stream, .data = capture,
				      .answer = answer_tracer };

	for (int id = 0; id < NR_SOURCES; id++) {
		const struct record_source *source = source_get(capture->config, id);

		if (source && source->stamp)
			reader.stamp = stamp_record;
	}
	return reader;
}
