/* SPDX-License-Identifier: MIT */
/* A point-to-point message, as its sender's file and its receiver's tell it together. */
#ifndef PFMON_MODEL_MESSAGE_H
#define PFMON_MODEL_MESSAGE_H

#include "model/communicator.h"

enum message_state {
	MESSAGE_MATCHED,
	MESSAGE_UNMATCHED,
	MESSAGE_HALF_SEEN, /* its other end passed while logging was off */
	MESSAGE_CANCELLED, /* a send that was taken back */
	MESSAGE_NONE,	   /* the record's role is neither a send nor a receive */
};

/* Of an end that was not seen, only @rank is known, and the rest is 0 or NULL. */
struct message_end {
	int rank; /* in MPI_COMM_WORLD, or NO_RANK */
	const struct thread *thread;
	const struct location *location; /* these three are of the call that it belongs to */
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t bytes;
};

/* It leaves at send.begin_ns, and has arrived at receive.end_ns, which is never earlier. */
struct message {
	enum message_state state;
	uint64_t id; /* from 1, and the same at both ends; 0 unless it is matched */
	const struct communicator *communicator;
	uint64_t tag;
	struct message_end send;
	struct message_end receive;
};

#endif /* PFMON_MODEL_MESSAGE_H */
