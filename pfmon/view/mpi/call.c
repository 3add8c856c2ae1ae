// SPDX-License-Identifier: MIT
#include "view/mpi/call.h"

struct mpi_call mpi_call_of(const struct track *track, const struct pmu_record *record)
{
	const struct part *part = track->thread->part;
	const uint64_t *fields = record->fields;
	uint64_t duration_ns = MIN(fields[PMU_MPI_DURATION_NS], UINT64_MAX - record->time_ns);

	return (struct mpi_call){
		.name = part_name(part, fields[PMU_MPI_NAME])->text,
		.location = part_location(part, fields[PMU_MPI_LOCATION]),
		.communicator = part_communicator(part, fields[PMU_MPI_COMMUNICATOR_ID]),
		.begin_ns = record->time_ns,
		.end_ns = record->time_ns + duration_ns,
		.sent = fields[PMU_MPI_SENT],
		.received = fields[PMU_MPI_RECEIVED],
		.class = fields[PMU_MPI_CLASS] <= PMU_MPI_FILE ? fields[PMU_MPI_CLASS] :
								 PMU_MPI_OTHER,
		.rank = part->rank,
		.root = fields[PMU_MPI_ROOT] <= MAX_RANKS ? (int)fields[PMU_MPI_ROOT] - 1 : NO_RANK,
		.is_unfinished = fields[PMU_MPI_IS_UNFINISHED],
	};
}

static bool passes(const struct filter *filter, const struct message_end *end)
{
	return end->thread && filter_passes_thread(filter, end->thread) &&
	       filter_passes_time(filter, end->begin_ns);
}

const struct message *message_to_count(const struct filter *filter, const struct track *track,
				       const struct pmu_record *record)
{
	const struct message *message = &track->thread->part->message;

	if (record->kind != PMU_RECORD_MESSAGE || message->state == MESSAGE_NONE ||
	    message->state == MESSAGE_CANCELLED)
		return NULL;
	if (record->fields[PMU_MESSAGE_ROLE] == PMU_MESSAGE_SEND)
		return passes(filter, &message->send) ? message : NULL;
	return passes(filter, &message->receive) && !passes(filter, &message->send) ? message :
										      NULL;
}
