// SPDX-License-Identifier: MIT
#include "model/endpoint.h"
#include "model/input.h"
#include "model/survey.h"

static const struct pmu_record *next_record(struct part *part)
{
	const struct pmu_record *record;
	const char *problem;

	return input_next(part->input, &record, &problem) ? NULL : record;
}

void survey_rank(struct part *part, uint64_t nr_records)
{
	const struct pmu_record *record;

	if (!input_can_rest(part->input))
		return;
	while (!part->nr_ranks && nr_records-- && (record = next_record(part)))
		if (record->kind == PMU_RECORD_RANK)
			part_learn(part, record);
	input_rest(part->input);
}

static void see_clock(struct part *part, const struct pmu_record *record)
{
	struct comparison comparison = { part_elapsed(part, record),
					 record->fields[PMU_CLOCK_OFFSET_NS],
					 record->fields[PMU_CLOCK_ERROR_NS] };

	if (!timemap_compare(&part->timemap, &comparison))
		part->has_wild_clock = true;
}

static void see_call(struct part *part, struct message_end *call, const struct pmu_record *record)
{
	call->location = part_location(part, record->fields[PMU_MPI_LOCATION]);
	call->begin_ns = part_elapsed(part, record);
	call->end_ns = time_add(call->begin_ns, record->fields[PMU_MPI_DURATION_NS]);
	if (record->fields[PMU_MPI_IS_UNFINISHED])
		g_ptr_array_add(part->unfinished,
				(void *)part_name(part, record->fields[PMU_MPI_NAME])->text);
}

static void see_message(struct part *part, const struct message_end *call,
			const struct pmu_record *record)
{
	struct endpoint endpoint = endpoint_of(part, call, record);

	g_array_append_val(part->endpoints, endpoint);
}

static void add_track(struct part *part, GArray *calls, const struct thread *thread)
{
	struct message_end call = { part->rank, thread, .location = part_location(part, 0) };

	g_array_append_val(calls, call);
}

/* @calls has each track's latest. */
static void see(struct part *part, GArray *calls, const struct pmu_record *record)
{
	guint track = record->track < calls->len ? record->track : 0;
	struct message_end *call = &g_array_index(calls, struct message_end, track);

	switch (record->kind) {
	case PMU_RECORD_NAME:
	case PMU_RECORD_MODULE:
	case PMU_RECORD_FUNCTION:
	case PMU_RECORD_LOCATION:
	case PMU_RECORD_COMMUNICATOR:
		part_learn(part, record);
		break;
	case PMU_RECORD_TRACK:
		add_track(part, calls, part_thread(part, record));
		break;
	case PMU_RECORD_CLOCK:
		see_clock(part, record);
		break;
	case PMU_RECORD_MPI_CALL:
		see_call(part, call, record);
		break;
	case PMU_RECORD_MESSAGE:
		see_message(part, call, record);
		break;
	default:
		break;
	}
}

void survey_messages(struct part *part)
{
	g_autoptr(GArray) calls = g_array_new(false, false, sizeof(struct message_end));
	const struct pmu_record *record;

	part_begin(part);
	add_track(part, calls, part_track(part, 0)->thread);
	while ((record = next_record(part)))
		see(part, calls, record);
	part_end(part);
	input_rest(part->input);
}
