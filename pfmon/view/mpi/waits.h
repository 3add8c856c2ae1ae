/* SPDX-License-Identifier: MIT */
/* Finds the calls that waited for a message which had not yet been sent. */
#ifndef PFMON_VIEW_MPI_WAITS_H
#define PFMON_VIEW_MPI_WAITS_H

#include "view/mpi/call.h"

/* A call that awaits several messages waits once, for the last of their senders. */
typedef void wait_handler(void *data, const struct mpi_call *call, int sender, uint64_t wait_ns);

struct waits *waits_new(const struct filter *filter, wait_handler *handle, void *data);
void waits_free(struct waits *waits);

void waits_hear(struct waits *waits, const struct track *track, const struct pmu_record *record);

#endif /* PFMON_VIEW_MPI_WAITS_H */
