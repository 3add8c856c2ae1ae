// SPDX-License-Identifier: MIT
#include "view/traced/frames.h"

struct frames {
	const struct frame_listener *listener;
	void *data;
	GPtrArray *stacks; /* by track */
};

struct frames *frames_new(const struct frame_listener *listener, void *data)
{
	struct frames *frames = g_new(struct frames, 1);

	*frames = (struct frames){ listener, data, g_ptr_array_new() };
	return frames;
}

void frames_free(struct frames *frames)
{
	g_ptr_array_unref(frames->stacks);
	g_free(frames);
}

void *frames_stack(struct frames *frames, const struct track *track)
{
	void **slot = track_slot(frames->stacks, track);
	struct call_stack *stack = *slot;

	if (!stack) {
		*slot = stack = g_malloc0(frames->listener->stack_size);
		stack->track = track;
		stack->frames = g_array_new(false, true, (guint)frames->listener->frame_size);
	}
	return stack;
}

static void enter(struct frames *frames, struct call_stack *stack, const struct pmu_record *record)
{
	struct frame *frame;

	g_array_set_size(stack->frames, stack->frames->len + 1);
	frame = call_stack_frame(stack, 0);
	frame->function = part_function(stack->track->thread->part,
					record->fields[PMU_CALL_FUNCTION]);
	frame->instance = record->fields[PMU_CALL_INSTANCE];
	frame->begin_ns = record->time_ns;
	if (frames->listener->enter)
		frames->listener->enter(frames->data, stack, frame);
}

/* A forked child returns from calls that its own track never made. */
static void leave(struct frames *frames, struct call_stack *stack, const struct pmu_record *record,
		  enum ending ending)
{
	struct frame *frame = call_stack_frame(stack, 0);

	if (!frame)
		return;
	frame->end_ns = MAX(record->time_ns, frame->begin_ns);
	frame->ending = ending;
	frames->listener->leave(frames->data, stack, frame, record);
	g_array_set_size(stack->frames, stack->frames->len - 1);
}

static void end_stack(struct frames *frames, const struct track *track,
		      const struct pmu_record *record)
{
	struct call_stack *stack = *track_slot(frames->stacks, track);

	if (!stack)
		return;
	while (stack->frames->len)
		leave(frames, stack, record, ENDING_UNFINISHED);
	if (frames->listener->clear)
		frames->listener->clear(stack);
	g_array_unref(stack->frames);
	g_clear_pointer(track_slot(frames->stacks, track), g_free);
}

void frames_hear(void *frames, const struct track *track, const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_CALL)
		enter(frames, frames_stack(frames, track), record);
	else if (record->kind == PMU_RECORD_RETURN)
		leave(frames, frames_stack(frames, track), record,
		      record->fields[PMU_RETURN_KIND] ? ENDING_UNWOUND : ENDING_RETURNED);
	else if (record->kind == PMU_RECORD_TRACK_END)
		end_stack(frames, track, record);
}

const char *ending_name(enum ending ending)
{
	static const char *const names[] = { "returned", "unwound", "unfinished" };

	return names[ending];
}
