// SPDX-License-Identifier: MIT
#include "model/endpoint.h"

struct endpoint endpoint_of(const struct part *part, const struct message_end *call,
			    const struct pmu_record *record)
{
	const uint64_t *fields = record->fields;
	uint64_t role = fields[PMU_MESSAGE_ROLE], peer = fields[PMU_MESSAGE_PEER];
	struct endpoint endpoint = {
		.end = *call,
		.communicator = part_communicator(part, fields[PMU_MESSAGE_COMMUNICATOR]),
		.tag = fields[PMU_MESSAGE_TAG],
		.order = fields[PMU_MESSAGE_ORDER],
		.peer = peer < part->nr_ranks ? (int)peer : NO_RANK,
		.role = MIN(role, UINT8_MAX),
		.state = role <= PMU_MESSAGE_RECEIVE ? MESSAGE_UNMATCHED : MESSAGE_NONE,
	};

	endpoint.end.bytes = fields[PMU_MESSAGE_BYTES];
	return endpoint;
}

static struct message_end corrected(struct message_end end)
{
	const struct timemap *map = &end.thread->part->timemap;

	end.begin_ns = timemap_apply(map, end.begin_ns);
	end.end_ns = timemap_apply(map, end.end_ns);
	return end;
}

struct message endpoint_message(const struct endpoint *endpoint)
{
	struct message_end own = corrected(endpoint->end), other = { .rank = endpoint->peer };

	if (endpoint->partner)
		other = corrected(endpoint->partner->end);
	return (struct message){
		.state = endpoint->state,
		.id = endpoint->id,
		.communicator = endpoint->communicator,
		.tag = endpoint->tag,
		.send = endpoint_sends(endpoint) ? own : other,
		.receive = endpoint_sends(endpoint) ? other : own,
	};
}
