// SPDX-License-Identifier: MIT
#include "record/calls/arguments.h"
#include "record/calls/functions.h"
#include "record/calls/reader.h"
#include "record/instances/instances.h"
#include "tally/tally.h"

/* More open calls than any stack holds are taken for damage. */
#define MAX_OPEN_CALLS (1 << 27)

struct open_call {
	struct traced_function *function;
};

/* Of one ring. */
struct call_stream {
	struct calls *calls;
	struct instance_thread *instances; /* or NULL */
	struct open_call *open;		   /* the outermost first */
	struct tally *readings;		   /* at the entry of each, by event */
	size_t nr_open, room;
	size_t nr_events;
	size_t fixed_size; /* of a record, before what was fetched */
};

static struct call_stream *open_state(struct stream *stream)
{
	struct call_stream *state = stream->states[SOURCE_CALLS] = g_new0(struct call_stream, 1);

	/* A ring has no more events once it has a track. */
	stream_open_track(stream);
	state->calls = stream->capture->states[SOURCE_CALLS];
	if (state->calls->instances)
		state->instances = instance_thread_new(state->calls->instances, stream);
	state->nr_events = stream->event_ids->len;
	state->fixed_size = sizeof(struct pmui_call_record) +
			    state->nr_events * sizeof(struct pmui_ring_count);
	if (state->nr_events)
		journal_note(stream->capture->journal,
			     "a call's counts leave out the tracer's hooks and the usual cost of "
			     "reaching them, but not what they do to caches and predictors");
	return state;
}

static void grow(struct call_stream *state)
{
	state->room = 2 * state->room ?: 64;
	state->open = g_renew(struct open_call, state->open, state->room);
	state->readings = g_renew(struct tally, state->readings, state->room * state->nr_events);
}

static void parse_fetched(struct fetched *fetched, const struct call_stream *state,
			  const struct pmui_call_record *record, size_t size)
{
	fetched->nr = 0;
	if (size > state->fixed_size)
		fetched_parse(fetched, (const char *)record + state->fixed_size,
			      size - state->fixed_size);
}

/* Here and in a return, a last field that is 0 is left to the file's reader to fill in. */
static void add_call(struct stream *stream, uint64_t time_ns, uint32_t function, uint32_t instance)
{
	const uint64_t fields[] = {
		[PMU_CALL_FUNCTION] = function, [PMU_CALL_INSTANCE] = instance
	};

	journal_put_in_track(stream->capture->journal, &stream->track,
			     &(struct pmu_record){ PMU_RECORD_CALL, .time_ns = time_ns,
						   .fields = fields,
						   .nr_fields = G_N_ELEMENTS(fields) - !instance });
	stream->capture->amounts[SOURCE_CALLS]++;
}

static int read_call(struct stream *stream, struct call_stream *state, struct pmui_record header,
		     const struct pmui_call_record *record)
{
	struct traced_function *function = calls_function(state->calls, header.id);
	uint64_t time_ns = record->time_ns;
	struct fetched fetched;
	uint32_t instance = 0;

	if (!function || state->nr_open == MAX_OPEN_CALLS)
		return -EBADMSG;
	if (state->nr_open == state->room)
		grow(state);
	for (size_t i = 0; i < state->nr_events; i++)
		state->readings[state->nr_open * state->nr_events + i] =
			record_tally(&record->counts[i]);
	state->open[state->nr_open++] = (struct open_call){ function };

	parse_fetched(&fetched, state, record, header.nr_words * 8);
	if (state->instances &&
	    !instance_thread_call(state->instances,
				  &(struct instance_call){ function->probe, &fetched,
							   function->at_entry.nr,
							   function->is_silent },
				  &instance))
		return 0;
	if (function->arguments)
		arguments_record(function->arguments, stream, time_ns, &fetched);
	add_call(stream, time_ns, calls_record_id(state->calls, function), instance);
	return 0;
}

static void put_counts(uint64_t *values, const struct tally *before,
		       const struct pmui_ring_count *counts, size_t nr_events)
{
	for (size_t i = 0; i < nr_events; i++, values += PMU_READING_SIZE) {
		struct tally after = record_tally(&counts[i]), tally = { 0 };

		tally_add_stretch(&tally, &before[i], &after);
		stream_put_reading(values, tally);
	}
}

/* Ends the innermost call.  Only a normal return has a result, and @size covers it. */
static void close_call(struct stream *stream, struct call_stream *state, enum pmu_return_kind kind,
		       const struct pmui_call_record *record, size_t size)
{
	const struct open_call *call = &state->open[--state->nr_open];
	uint64_t values[RECORD_MAX_EVENTS * PMU_READING_SIZE];
	const uint64_t fields[] = { [PMU_RETURN_KIND] = kind };
	uint64_t time_ns = record->time_ns;
	struct fetched fetched;

	if (state->instances &&
	    !instance_thread_return(state->instances, kind == PMU_RETURN_UNWOUND))
		return;
	if (kind == PMU_RETURN_NORMAL && call->function->arguments) {
		parse_fetched(&fetched, state, record, size);
		arguments_record_result(call->function->arguments, stream, time_ns, &fetched);
	}
	if (state->nr_events)
		put_counts(values, &state->readings[state->nr_open * state->nr_events],
			   record->counts, state->nr_events);
	journal_put_in_track(stream->capture->journal, &stream->track,
			     &(struct pmu_record){
				     PMU_RECORD_RETURN, .time_ns = time_ns, .fields = fields,
				     .nr_fields = G_N_ELEMENTS(fields) - !kind, .values = values,
				     .nr_values = state->nr_events * PMU_READING_SIZE });
}

/* The levels differ if a signal handler has jumped out of a hook. */
static void read_return(struct stream *stream, struct call_stream *state, struct pmui_record header,
			const struct pmui_call_record *record)
{
	while (state->nr_open > header.id) {
		bool is_normal = header.kind == PMUI_RECORD_RETURN &&
				 state->nr_open - 1 == header.id;

		close_call(stream, state, is_normal ? PMU_RETURN_NORMAL : PMU_RETURN_UNWOUND,
			   record, header.nr_words * 8);
	}
}

uint64_t calls_stamp(struct pmui_record header, const void *record)
{
	const struct pmui_call_record *call = record;

	return header.nr_words * 8 < sizeof(*call) ? 0 : call->time_ns;
}

int calls_read(struct stream *stream, struct pmui_record header, const void *record)
{
	struct call_stream *state = stream->states[SOURCE_CALLS] ?: open_state(stream);
	const struct pmui_call_record *call = record;

	if (header.nr_words * 8 < state->fixed_size ||
	    !record_has_sound_counts(call->counts, state->nr_events))
		return -EBADMSG;
	if (header.kind == PMUI_RECORD_CALL)
		return read_call(stream, state, header, call);
	read_return(stream, state, header, call);
	return 0;
}

/* Calls that are still open stay so: the thread has ended or crashed within them. */
void calls_close(struct stream *stream)
{
	struct call_stream *state = stream->states[SOURCE_CALLS];

	if (!state)
		return;
	g_clear_pointer(&state->instances, instance_thread_free);
	g_free(state->open);
	g_free(state->readings);
	g_free(state);
}
