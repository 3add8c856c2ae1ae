// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "runtime/mpi/clock.h"
#include "runtime/mpi/job.h"

#define VERSION_SIZE 128

/* MPICH's goes on for a page. */
static void put_version(char text[VERSION_SIZE])
{
	char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
	int length;

	PMPI_Get_library_version(version, &length);
	snprintf(text, VERSION_SIZE, "%.*s", (int)strcspn(version, ",\n"), version);
	while ((text = strchr(text, '\t')))
		*text = ' ';
}

static void write_rank(struct runtime_thread *thread, const struct communicator *world)
{
	struct pmui_rank_record *record;

	record = runtime_reserve(thread, PMUI_RECORD_RANK, 0, sizeof(*record) + VERSION_SIZE);
	if (!record)
		return;
	record->rank = world->rank;
	record->nr_ranks = world->nr_local;
	put_version(record->text);
	runtime_commit(thread, &record->record);
}

/* The collector must see where the program's code is while the process still exists. */
void job_begin(struct call *call)
{
	int level;

	call_expect_threads(PMPI_Query_thread(&level) || level == MPI_THREAD_MULTIPLE);
	communicator_open_world();
	if (!communicator_world)
		return;
	write_rank(call->thread, communicator_world);
	call_flush(call);
	clock_synchronize(call->thread);
}

void job_end(struct call *call)
{
	call_flush(call);
}
