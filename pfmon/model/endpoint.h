/* SPDX-License-Identifier: MIT */
/* What the model keeps of each PMU_RECORD_MESSAGE, between its two passes. */
#ifndef PFMON_MODEL_ENDPOINT_H
#define PFMON_MODEL_ENDPOINT_H

#include "model/part.h"

struct endpoint {
	struct message_end end; /* with times since its part began */
	const struct communicator *communicator;
	struct endpoint *partner; /* if it is matched */
	uint64_t id;
	uint64_t tag;
	uint64_t order;
	int peer;
	uint8_t role;	 /* enum pmu_message_role */
	uint8_t state;	 /* enum message_state */
	bool is_reached; /* for causality.c */
};

/* @call has all but the bytes. */
struct endpoint endpoint_of(const struct part *part, const struct message_end *call,
			    const struct pmu_record *record);

/* With corrected times. */
struct message endpoint_message(const struct endpoint *endpoint);

static inline bool endpoint_sends(const struct endpoint *endpoint)
{
	return endpoint->role != PMU_MESSAGE_RECEIVE &&
	       endpoint->role != PMU_MESSAGE_RECEIVE_UNSEEN;
}

static inline struct endpoint *part_endpoint(const struct part *part, guint nth)
{
	return &g_array_index(part->endpoints, struct endpoint, nth);
}

#endif /* PFMON_MODEL_ENDPOINT_H */
