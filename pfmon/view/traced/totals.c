// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/compare.h"
#include "base/hash.h"
#include "model/reading.h"
#include "view/traced/totals.h"

struct summed_frame {
	struct frame frame;
	struct call_total *row;
	guint *nr_open; /* of its function, on its stack */
	uint64_t inner_ns;
};

struct summed_stack {
	struct call_stack stack;
	GHashTable *nr_open; /* by function, or by row */
	guint *places;	     /* of the track's events */
	GArray *inner;	     /* of struct tally: what each frame's callees counted, by event */
};

static guint hash_row(const void *row)
{
	return hash_words(row, offsetof(struct call_total, index));
}

static gboolean same_row(const void *one, const void *other)
{
	const struct call_total *a = one, *b = other;

	return a->function == b->function && a->with == b->with;
}

static void free_row(void *data)
{
	struct call_total *row = data;

	g_clear_pointer(&row->counts, g_array_unref);
	g_free(row);
}

static struct call_total *row_of(struct call_totals *totals, const struct function *function,
				 const void *with)
{
	struct call_total key = { function, with, .index = totals->rows->len };
	struct call_total *row = g_hash_table_lookup(totals->index, &key);

	if (!row) {
		row = g_memdup2(&key, sizeof(key));
		g_hash_table_add(totals->index, row);
		g_ptr_array_add(totals->rows, row);
	}
	return row;
}

static const void *distinction(enum calls_by by, const struct call_stack *stack,
			       const struct frame *frame)
{
	const struct summed_frame *caller = call_stack_frame(stack, 1);
	const struct thread *thread = stack->track->thread;

	switch (by) {
	case CALLS_BY_CLASS:
		return part_instance(thread->part, frame->instance)->class;
	case CALLS_BY_THREAD:
		return thread;
	case CALLS_BY_RANK:
		return thread->part;
	case CALLS_BY_CALLER:
		return caller ? caller->frame.function : NULL;
	case CALLS_BY_PATH:
		return caller ? caller->row : NULL;
	default:
		return NULL;
	}
}

static void set_up_stack(struct call_totals *totals, struct summed_stack *stack)
{
	const struct track *track = stack->stack.track;

	stack->nr_open = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	stack->inner = g_array_new(false, true, sizeof(struct tally));
	stack->places = g_new(guint, track->nr_events);
	for (guint i = 0; i < track->nr_events; i++) {
		if (g_ptr_array_find(totals->events, track->events[i], &stack->places[i]))
			continue;
		stack->places[i] = totals->events->len;
		g_ptr_array_add(totals->events, (void *)track->events[i]);
	}
}

static void clear_stack(void *data)
{
	struct summed_stack *stack = data;

	g_clear_pointer(&stack->nr_open, g_hash_table_unref);
	g_clear_pointer(&stack->inner, g_array_unref);
	g_free(stack->places);
}

static void enter(void *data, void *stack_data, void *frame_data)
{
	struct summed_stack *stack = stack_data;
	struct summed_frame *frame = frame_data;
	struct call_totals *totals = data;
	const void *key = frame->frame.function;

	if (!stack->nr_open)
		set_up_stack(totals, stack);
	frame->row = row_of(totals, frame->frame.function,
			    distinction(totals->by, &stack->stack, &frame->frame));
	/* The times of a function's callers add up to its own. */
	if (totals->by != CALLS_BY_CALLER)
		key = frame->row;
	frame->nr_open = g_hash_table_lookup(stack->nr_open, key);
	if (!frame->nr_open) {
		frame->nr_open = g_new0(guint, 1);
		g_hash_table_insert(stack->nr_open, (void *)key, frame->nr_open);
	}
	++*frame->nr_open;
	g_array_set_size(stack->inner, stack->inner->len + stack->stack.track->nr_events);
}

static struct call_counts *counts_of(struct call_total *row, guint place)
{
	if (!row->counts)
		row->counts = g_array_new(false, true, sizeof(struct call_counts));
	if (place >= row->counts->len)
		g_array_set_size(row->counts, place + 1);
	return &g_array_index(row->counts, struct call_counts, place);
}

static void add_counts(struct summed_stack *stack, const struct summed_frame *frame,
		       const struct pmu_record *record)
{
	guint nr = stack->stack.track->nr_events, first = stack->inner->len - nr;

	for (guint i = 0; i < nr; i++) {
		struct tally *inner = &g_array_index(stack->inner, struct tally, first + i);
		struct call_counts *counts = counts_of(frame->row, stack->places[i]);
		struct tally reading = *inner;

		/* What its callees counted is all that is known of such a call. */
		if (record->nr_values)
			reading = reading_of(record, i);
		else
			tally_degrade(&reading, PMU_STATUS_PARTIAL, PMU_REASON_NONE);
		tally_add_stretch(&counts->self, inner, &reading);
		tally_degrade(&counts->self, inner->status, inner->reason);
		if (!*frame->nr_open)
			tally_add_stretch(&counts->total, &(struct tally){ 0 }, &reading);
		if (first)
			tally_add_stretch(inner - nr, &(struct tally){ 0 }, &reading);
	}
}

static void leave(void *data, void *stack_data, void *frame_data, const struct pmu_record *record)
{
	struct summed_stack *stack = stack_data;
	struct summed_frame *frame = frame_data, *caller = call_stack_frame(&stack->stack, 1);
	struct call_totals *totals = data;
	struct call_total *row = frame->row;
	uint64_t ns = frame_shown_ns(&frame->frame, totals->filter);
	guint nr_events = stack->stack.track->nr_events;

	if (!--*frame->nr_open)
		row->total_ns += ns;
	row->self_ns += ns - MIN(ns, frame->inner_ns);
	if (caller)
		caller->inner_ns += ns;
	if (frame_is_shown(&frame->frame, totals->filter)) {
		row->calls++;
		row->unwound += frame->frame.ending == ENDING_UNWOUND;
		row->unfinished += frame->frame.ending == ENDING_UNFINISHED;
		totals->nr_uncounted += nr_events && !record->nr_values;
		add_counts(stack, frame, record);
	}
	g_array_set_size(stack->inner, stack->inner->len - nr_events);
}

static const struct frame_listener listener = { sizeof(struct summed_stack),
						sizeof(struct summed_frame), enter, leave,
						clear_stack };

struct call_totals *call_totals_new(const struct recording *recording, enum calls_by by)
{
	struct call_totals *totals = g_new(struct call_totals, 1);

	*totals = (struct call_totals){ .rows = g_ptr_array_new_with_free_func(free_row),
					.events = g_ptr_array_new(),
					.filter = &recording->filter,
					.by = by,
					.frames = frames_new(&listener, totals),
					.index = g_hash_table_new(hash_row, same_row) };
	return totals;
}

void call_totals_free(struct call_totals *totals)
{
	g_hash_table_unref(totals->index);
	frames_free(totals->frames);
	g_ptr_array_unref(totals->events);
	g_ptr_array_unref(totals->rows);
	g_free(totals);
}

void call_totals_hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct call_totals *totals = data;

	totals->nr_left_out += record->kind == PMU_RECORD_LEFT_OUT;
	frames_hear(totals->frames, track, record);
}

static int by_time(const void *one, const void *other, void *by_self)
{
	const struct call_total *a = *(void *const *)one, *b = *(void *const *)other;
	uint64_t a_ns = by_self ? a->self_ns : a->total_ns;
	uint64_t b_ns = by_self ? b->self_ns : b->total_ns;

	return COMPARE(b_ns, a_ns);
}

/* The sort is stable, so a tie goes to the one that was called first. */
void call_totals_sort(struct call_totals *totals, bool by_self)
{
	g_ptr_array_sort_with_data(totals->rows, by_time, GINT_TO_POINTER(by_self));
}

void call_totals_note(const struct call_totals *totals, struct notes *notes)
{
	uint64_t nr_unfinished = 0;

	for (guint i = 0; i < totals->rows->len; i++)
		nr_unfinished += ((const struct call_total *)totals->rows->pdata[i])->unfinished;
	if (nr_unfinished)
		notes_add(notes,
			  "calls that never returned, timed until their thread ended: %" PRIu64,
			  nr_unfinished);
	if (totals->nr_left_out)
		notes_add(notes,
			  "functions that could not be traced: %" PRIu64
			  "; --view=left-out lists them",
			  totals->nr_left_out);
}

struct call_counts call_total_counts(const struct call_total *total, guint nth)
{
	static const struct tally none = { .status = PMU_STATUS_UNAVAILABLE };

	if (!total->counts || nth >= total->counts->len)
		return (struct call_counts){ none, none };
	return g_array_index(total->counts, struct call_counts, nth);
}
