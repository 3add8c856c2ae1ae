/* SPDX-License-Identifier: MIT */
/* Pairs traced calls with their returns, and keeps each track's open ones. */
#ifndef PFMON_VIEW_TRACED_FRAMES_H
#define PFMON_VIEW_TRACED_FRAMES_H

#include "model/recording.h"

#define NO_CALLS "no traced calls; pfmon record --calls records them"

enum ending {
	ENDING_RETURNED,
	ENDING_UNWOUND,
	ENDING_UNFINISHED, /* its track ended first */
};

/* A listener's own frame begins with this, and the rest of it starts as zeroes. */
struct frame {
	const struct function *function;
	uint64_t instance; /* an id, for part_instance() */
	uint64_t begin_ns;
	uint64_t end_ns; /* these two are known as it is left */
	enum ending ending;
};

/* Likewise. */
struct call_stack {
	const struct track *track;
	GArray *frames; /* the outermost first */
};

/* The frame that is entered or left is the innermost of @stack. */
struct frame_listener {
	size_t stack_size;
	size_t frame_size;
	void (*enter)(void *data, void *stack, void *frame); /* or NULL */
	/* @record is the return, or the track's end. */
	void (*leave)(void *data, void *stack, void *frame, const struct pmu_record *record);
	/* Frees what the listener's stack holds; or NULL. */
	void (*clear)(void *stack);
};

struct frames;

struct frames *frames_new(const struct frame_listener *listener, void *data);
void frames_free(struct frames *frames);

/* For a listener. */
void frames_hear(void *frames, const struct track *track, const struct pmu_record *record);

/* It lasts until the end of @track. */
void *frames_stack(struct frames *frames, const struct track *track);

/* The frame @levels above the innermost, or NULL.  It moves at the track's next call. */
static inline void *call_stack_frame(const struct call_stack *stack, guint levels)
{
	GArray *frames = stack->frames;

	if (levels >= frames->len)
		return NULL;
	return frames->data + (size_t)(frames->len - 1 - levels) * g_array_get_element_size(frames);
}

const char *ending_name(enum ending ending);

/* Whether any of a call that has ended lies within @filter's times. */
static inline bool frame_is_shown(const struct frame *frame, const struct filter *filter)
{
	return filter_passes_time(filter, CLAMP(filter->from_ns, frame->begin_ns, frame->end_ns));
}

/* How much of it does. */
static inline uint64_t frame_shown_ns(const struct frame *frame, const struct filter *filter)
{
	return filter_shown_ns(filter, frame->begin_ns, frame->end_ns);
}

#endif /* PFMON_VIEW_TRACED_FRAMES_H */
