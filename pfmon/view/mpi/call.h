/* SPDX-License-Identifier: MIT */
/* MPI's records, as views see them. */
#ifndef PFMON_VIEW_MPI_CALL_H
#define PFMON_VIEW_MPI_CALL_H

#include "view/view.h"

#define NO_MPI_CALLS "no MPI calls; pfmon record --mpi logs them"
#define NO_MESSAGES  "no point-to-point messages; pfmon record --mpi logs them"

struct mpi_call {
	const char *name; /* equal names have the same address */
	const struct location *location;
	const struct communicator *communicator;
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t sent;
	uint64_t received;
	enum pmu_mpi_class class;
	int rank;
	int root; /* a world rank, or NO_RANK */
	bool is_unfinished;
};

struct mpi_call mpi_call_of(const struct track *track, const struct pmu_record *record);

/*
 * A message is heard at each end.  This gives it at just one of those that pass
 * @filter, and NULL for any other record.
 */
const struct message *message_to_count(const struct filter *filter, const struct track *track,
				       const struct pmu_record *record);

static inline uint64_t message_bytes(const struct message *message)
{
	return message->receive.thread ? message->receive.bytes : message->send.bytes;
}

#endif /* PFMON_VIEW_MPI_CALL_H */
