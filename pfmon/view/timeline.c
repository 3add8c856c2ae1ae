// SPDX-License-Identifier: MIT
#include "model/reading.h"
#include "view/timeline.h"
#include "view/traced/frames.h"
#include "view/traced/label.h"

/* A slice that has begun. */
struct opening {
	GList link;
	struct opening *namesake; /* the next outer one of the same name */
	const struct name *name;
	uint64_t begin_ns;
	guint depth;
	struct tally reading[];
};

/* A track's open slices. */
struct lane {
	GQueue openings;       /* the innermost is the head */
	GHashTable *innermost; /* by name */
};

struct timeline {
	const struct filter *filter;
	const struct view_options *options;
	struct timeline_sink sink;
	GPtrArray *lanes; /* by track */
	struct frames *frames;
	GString *instance;
	struct wakeups *wakeups;
};

static struct lane *lane_of(struct timeline *timeline, const struct track *track)
{
	void **slot = track_slot(timeline->lanes, track);
	struct lane *lane = *slot;

	if (!lane) {
		*slot = lane = g_new0(struct lane, 1);
		lane->innermost = g_hash_table_new(NULL, NULL);
	}
	return lane;
}

static const struct name *name_of(const struct track *track, const struct pmu_record *point)
{
	return part_name(track->thread->part, point->fields[PMU_POINT_NAME]);
}

static void begin_slice(struct lane *lane, const struct track *track,
			const struct pmu_record *record)
{
	struct opening *opening =
		g_malloc(sizeof(*opening) + track->nr_events * sizeof(struct tally));
	const struct name *name = name_of(track, record);

	*opening = (struct opening){ .link.data = opening,
				     .namesake = g_hash_table_lookup(lane->innermost, name),
				     .name = name,
				     .begin_ns = record->time_ns,
				     .depth = lane->openings.length };
	for (guint i = 0; i < track->nr_events; i++)
		opening->reading[i] = reading_of(record, i);
	g_hash_table_insert(lane->innermost, (void *)name, opening);
	g_queue_push_head_link(&lane->openings, &opening->link);
}

static bool shows(const struct filter *filter, uint64_t begin_ns, uint64_t end_ns)
{
	return filter_passes_time(filter, CLAMP(filter->from_ns, begin_ns, end_ns));
}

/* @counts is NULL if the slice never ended. */
static void close_slice(struct timeline *timeline, const struct track *track,
			struct opening *opening, uint64_t end_ns, const struct pmu_count *counts)
{
	struct lane *lane = lane_of(timeline, track);
	struct slice slice = { .track = track,
			       .category = "region",
			       .name = opening->name->text,
			       .begin_ns = opening->begin_ns,
			       .end_ns = MAX(end_ns, opening->begin_ns),
			       .depth = opening->depth,
			       .is_unfinished = !counts,
			       .overlaps = lane->openings.head != &opening->link,
			       .counts = counts };

	if (shows(timeline->filter, slice.begin_ns, slice.end_ns))
		timeline->sink.slice(timeline->sink.data, &slice);
	g_hash_table_insert(lane->innermost, (void *)opening->name, opening->namesake);
	g_queue_unlink(&lane->openings, &opening->link);
	g_free(opening);
}

static struct pmu_count count_between(const struct tally *before, struct tally after)
{
	struct tally stretch = { 0 };

	tally_add_stretch(&stretch, before, &after);
	return tally_count(&stretch);
}

static void end_slice(struct timeline *timeline, const struct track *track,
		      const struct pmu_record *record)
{
	struct opening *opening = g_hash_table_lookup(lane_of(timeline, track)->innermost,
						      name_of(track, record));
	struct pmu_count counts[MAX_EVENTS];

	if (!opening)
		return;
	for (guint i = 0; i < track->nr_events; i++)
		counts[i] = count_between(&opening->reading[i], reading_of(record, i));
	close_slice(timeline, track, opening, record->time_ns, counts);
}

static void end_lane(struct timeline *timeline, const struct track *track, uint64_t time_ns)
{
	struct lane *lane = lane_of(timeline, track);

	while (!g_queue_is_empty(&lane->openings))
		close_slice(timeline, track, g_queue_peek_head(&lane->openings), time_ns, NULL);
	g_hash_table_unref(lane->innermost);
	g_clear_pointer(track_slot(timeline->lanes, track), g_free);
}

static void put_mark(struct timeline *timeline, const struct track *track,
		     const struct pmu_record *record)
{
	struct instant mark = { track, "mark", name_of(track, record)->text, record->time_ns,
				.value = (int64_t)record->fields[PMU_POINT_VALUE] };

	timeline->sink.instant(timeline->sink.data, &mark);
}

static void put_sample(struct timeline *timeline, const struct track *track,
		       const struct pmu_record *record)
{
	const struct part *part = track->thread->part;
	const struct stack *stack = part_stack(part, record->fields[PMU_SAMPLE_STACK]);
	struct instant sample = { .track = track,
				  .category = "sample",
				  .name = stack->location->function->name,
				  .time_ns = record->time_ns,
				  .stack = stack,
				  .event = part_event(part, record->fields[PMU_SAMPLE_EVENT]),
				  .cpu = record->fields[PMU_SAMPLE_CPU] };

	if (view_wants_event(timeline->options, sample.event))
		timeline->sink.instant(timeline->sink.data, &sample);
}

static void put_call(struct timeline *timeline, const struct track *track,
		     const struct pmu_record *record)
{
	struct mpi_call call = mpi_call_of(track, record);
	struct pmu_count counts[MAX_EVENTS];
	struct slice slice = { .track = track,
			       .category = "mpi",
			       .name = call.name,
			       .begin_ns = call.begin_ns,
			       .end_ns = call.end_ns,
			       .depth = lane_of(timeline, track)->openings.length,
			       .is_unfinished = call.is_unfinished,
			       .counts = call.is_unfinished ? NULL : counts,
			       .call = &call };

	for (guint i = 0; i < track->nr_events; i++)
		counts[i] = count_between(&(struct tally){ 0 }, reading_of(record, i));
	if (shows(timeline->filter, call.begin_ns, call.end_ns))
		timeline->sink.slice(timeline->sink.data, &slice);
}

static bool shows_end(const struct filter *filter, const struct message_end *end)
{
	return end->thread && filter_passes_thread(filter, end->thread) &&
	       shows(filter, end->begin_ns, end->end_ns);
}

static void put_flow(struct timeline *timeline, const struct track *track,
		     const struct pmu_record *record)
{
	const struct message *message = &track->thread->part->message;
	bool is_send = record->fields[PMU_MESSAGE_ROLE] == PMU_MESSAGE_SEND;
	bool shows_send, shows_receive;

	if (message->state == MESSAGE_NONE || message->state == MESSAGE_CANCELLED)
		return;
	shows_send = shows_end(timeline->filter, &message->send);
	shows_receive = shows_end(timeline->filter, &message->receive);
	if (is_send ? shows_send : shows_receive)
		timeline->sink.flow(timeline->sink.data,
				    &(struct flow){ track, message, is_send,
						    shows_send && shows_receive });
}

static void put_traced_call(void *data, void *stack_data, void *frame_data,
			    const struct pmu_record *record)
{
	const struct call_stack *stack = stack_data;
	const struct track *track = stack->track;
	const struct frame *frame = frame_data;
	struct pmu_count counts[MAX_EVENTS];
	struct timeline *timeline = data;
	struct slice slice = { .track = track,
			       .category = "call",
			       .name = frame->function->name,
			       .begin_ns = frame->begin_ns,
			       .end_ns = frame->end_ns,
			       .depth = stack->frames->len - 1,
			       .is_unfinished = frame->ending == ENDING_UNFINISHED,
			       .counts = frame->ending == ENDING_UNFINISHED ? NULL : counts,
			       .function = frame->function };

	if (!frame_is_shown(frame, timeline->filter))
		return;
	for (guint i = 0; i < track->nr_events; i++)
		counts[i] = count_between(&(struct tally){ 0 }, reading_of(record, i));
	g_string_truncate(timeline->instance, 0);
	label_append_instance(timeline->instance,
			      part_instance(track->thread->part, frame->instance));
	slice.instance = timeline->instance->len ? timeline->instance->str : NULL;
	timeline->sink.slice(timeline->sink.data, &slice);
}

static void put_wait(void *data, const struct wait *wait)
{
	struct timeline *timeline = data;
	struct slice slice = { .track = wait->track,
			       .category = "wait",
			       .name = wait->name,
			       .begin_ns = wait->begin_ns,
			       .end_ns = wait->end_ns,
			       .is_unfinished = wait->is_unfinished,
			       .wait = wait };

	if (shows(timeline->filter, wait->begin_ns, wait->end_ns))
		timeline->sink.slice(timeline->sink.data, &slice);
}

static void put_off_cpu(struct timeline *timeline, struct off_cpu off_cpu)
{
	if (timeline->sink.off_cpu && off_cpu.end_ns > off_cpu.begin_ns &&
	    shows(timeline->filter, off_cpu.begin_ns, off_cpu.end_ns))
		timeline->sink.off_cpu(timeline->sink.data, &off_cpu);
}

static const struct frame_listener listener = { sizeof(struct call_stack), sizeof(struct frame),
						.leave = put_traced_call };

struct timeline *timeline_new(const struct recording *recording, const struct view_options *options,
			      const struct timeline_sink *sink)
{
	struct timeline *timeline = g_new(struct timeline, 1);

	*timeline = (struct timeline){ &recording->filter,
				       options,
				       *sink,
				       g_ptr_array_new(),
				       frames_new(&listener, timeline),
				       g_string_new(NULL),
				       wakeups_new(recording, put_wait, timeline) };
	return timeline;
}

void timeline_free(struct timeline *timeline)
{
	g_ptr_array_unref(timeline->lanes);
	frames_free(timeline->frames);
	g_string_free(timeline->instance, true);
	wakeups_free(timeline->wakeups);
	g_free(timeline);
}

void timeline_hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct timeline *timeline = data;

	frames_hear(timeline->frames, track, record);
	wakeups_hear(timeline->wakeups, track, record);
	switch (record->kind) {
	case PMU_RECORD_BEGIN:
		begin_slice(lane_of(timeline, track), track, record);
		break;
	case PMU_RECORD_END:
		end_slice(timeline, track, record);
		break;
	case PMU_RECORD_TRACK_END:
		end_lane(timeline, track, record->time_ns);
		break;
	case PMU_RECORD_MARK:
		put_mark(timeline, track, record);
		break;
	case PMU_RECORD_SAMPLE:
		put_sample(timeline, track, record);
		break;
	case PMU_RECORD_MPI_CALL:
		put_call(timeline, track, record);
		break;
	case PMU_RECORD_MESSAGE:
		put_flow(timeline, track, record);
		break;
	case PMU_RECORD_OFF_CPU:
		put_off_cpu(timeline, off_cpu_of(track, record));
		break;
	default:
		break;
	}
}
