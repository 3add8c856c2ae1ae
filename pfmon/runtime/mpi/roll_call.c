// SPDX-License-Identifier: MIT
/*
 * A message to a rank that does not log would end up in the program's hands, and a
 * collective would hang.  So ranks meet at the launcher's name service:
 *
 *   1. Rank 0 publishes itself as the leader.  If it does not, the others take their turns.
 *   2. Each of the others publishes that it has joined.
 *   3. The leader waits for them for a while, and publishes its verdict on who is in.
 *
 * As one rank decides, no time limit can leave two of them in disagreement.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "base/clock.h"
#include "runtime/base/thread.h"
#include "runtime/mpi/roll_call.h"

/* Ranks leave MPI_Init together, so only a job in which some do not log waits this long. */
#define PATIENCE_NS (2 * NSEC_PER_SEC)

/* A leader lets nobody in after half of this, as they may be about to give up. */
#define VERDICT_NS (60 * NSEC_PER_SEC)

#define MIN_PAUSE_NS 100000
#define MAX_PAUSE_NS 100000000

#define TAG 0

struct roll {
	int rank, size;
	int leader;
	uint64_t job; /* chosen by the leader, for the names that follow */
	int *members; /* the leader first; not filled in if they are the whole world */
	int nr_members;
};

struct key {
	char text[256];
};

static struct key key_of(uint64_t job, const char *what, int rank)
{
	struct key key;

	/* One name service may have several jobs. */
	snprintf(key.text, sizeof(key.text), "pfmon-%.128s-%" PRIx64 "-%s-%d",
		 getenv("PMIX_NAMESPACE") ?: "", job, what, rank);
	return key;
}

static bool publish(struct key key, const char *value)
{
	return PMPI_Publish_name(key.text, MPI_INFO_NULL, value) == MPI_SUCCESS;
}

/* Asks at least once.  @value has room for MPI_MAX_PORT_NAME. */
static bool await(struct key key, char *value, uint64_t deadline_ns)
{
	uint64_t start_ns = runtime_now(), now_ns;

	while (PMPI_Lookup_name(key.text, MPI_INFO_NULL, value) != MPI_SUCCESS) {
		long pause_ns;

		now_ns = runtime_now();
		if (now_ns >= deadline_ns)
			return false;
		pause_ns = MIN_PAUSE_NS + (long)((now_ns - start_ns) / 4 % MAX_PAUSE_NS);
		nanosleep(&(struct timespec){ .tv_nsec = pause_ns }, NULL);
	}
	return true;
}

static bool await_leader(struct roll *roll, uint64_t deadline_ns)
{
	char value[MPI_MAX_PORT_NAME], *end;

	if (!await(key_of(0, "leader", roll->size), value, deadline_ns))
		return false;
	roll->leader = (int)strtol(value, &end, 10);
	roll->job = *end == ':' ? strtoull(end + 1, NULL, 16) : 0;
	return roll->job && roll->leader >= 0 && roll->leader < roll->size;
}

/* Several may stand at once.  Each follows whomever the name service then names. */
static bool find_leader(struct roll *roll, char *bid, size_t size)
{
	uint64_t turn_ns = PATIENCE_NS + PATIENCE_NS / (uint64_t)roll->size * (uint64_t)roll->rank;
	uint64_t job;

	if (roll->rank && await_leader(roll, runtime_now() + turn_ns))
		return roll->leader != roll->rank;
	if (getrandom(&job, sizeof(job), GRND_NONBLOCK) < 0)
		job = runtime_now();
	job |= 1;
	snprintf(bid, size, "%d:%" PRIx64, roll->rank, job);
	publish(key_of(0, "leader", roll->size), bid);
	return await_leader(roll, 0) && (roll->leader != roll->rank || roll->job == job);
}

static void call_roll(struct roll *roll, uint64_t deadline_ns)
{
	char value[MPI_MAX_PORT_NAME];

	roll->members[roll->nr_members++] = roll->rank;
	for (int rank = 0; rank < roll->size; rank++)
		if (rank != roll->rank &&
		    await(key_of(roll->job, "joined", rank), value, deadline_ns))
			roll->members[roll->nr_members++] = rank;
}

static void admit_members(struct roll *roll)
{
	int nr = 1;

	for (int i = 1; i < roll->nr_members; i++)
		if (publish(key_of(roll->job, "in", roll->members[i]), "yes"))
			roll->members[nr++] = roll->members[i];
	roll->nr_members = nr;
}

static bool lead(struct roll *roll)
{
	struct key verdict = key_of(roll->job, "verdict", 0);
	uint64_t start_ns = runtime_now();
	bool is_everyone;

	call_roll(roll, start_ns + PATIENCE_NS);
	is_everyone = roll->nr_members == roll->size;
	if (!is_everyone)
		admit_members(roll);
	if (roll->nr_members == 1 || runtime_now() - start_ns > VERDICT_NS / 2) {
		publish(verdict, "none");
		return false;
	}
	if (!publish(verdict, is_everyone ? "all" : "some"))
		return false;

	/* They are waiting for this, before their programs can post any receive. */
	for (int i = 1; !is_everyone && i < roll->nr_members; i++)
		PMPI_Send(roll->members, roll->nr_members, MPI_INT, roll->members[i], TAG,
			  MPI_COMM_WORLD);
	return true;
}

static bool follow(struct roll *roll)
{
	char value[MPI_MAX_PORT_NAME];
	MPI_Status status;

	if (!publish(key_of(roll->job, "joined", roll->rank), "yes") ||
	    !await(key_of(roll->job, "verdict", 0), value, runtime_now() + VERDICT_NS))
		return false;
	if (!strcmp(value, "all")) {
		roll->nr_members = roll->size;
		return true;
	}
	return !strcmp(value, "some") && await(key_of(roll->job, "in", roll->rank), value, 0) &&
	       PMPI_Recv(roll->members, roll->size, MPI_INT, roll->leader, TAG, MPI_COMM_WORLD,
			 &status) == MPI_SUCCESS &&
	       PMPI_Get_count(&status, MPI_INT, &roll->nr_members) == MPI_SUCCESS;
}

/* Unlike MPI_Comm_dup, this copies no attributes, and involves no other rank. */
static MPI_Comm create_communicator(const struct roll *roll)
{
	MPI_Group world, group;
	MPI_Comm comm;

	PMPI_Comm_group(MPI_COMM_WORLD, &world);
	if (roll->nr_members < roll->size)
		PMPI_Group_incl(world, roll->nr_members, roll->members, &group);
	else
		PMPI_Comm_group(MPI_COMM_WORLD, &group);
	if (PMPI_Comm_create_group(MPI_COMM_WORLD, group, TAG, &comm) != MPI_SUCCESS)
		comm = MPI_COMM_NULL;
	PMPI_Group_free(&group);
	PMPI_Group_free(&world);
	return comm;
}

static MPI_Comm meet(struct roll *roll)
{
	MPI_Comm comm = MPI_COMM_NULL;
	char bid[64];

	if (!find_leader(roll, bid, sizeof(bid)))
		return comm;
	if (roll->leader == roll->rank ? lead(roll) : follow(roll))
		comm = create_communicator(roll);
	if (roll->leader == roll->rank)
		PMPI_Unpublish_name(key_of(0, "leader", roll->size).text, MPI_INFO_NULL, bid);
	return comm;
}

static MPI_Errhandler tolerate_errors(MPI_Comm comm)
{
	MPI_Errhandler handler;

	PMPI_Comm_get_errhandler(comm, &handler);
	PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
	return handler;
}

static void restore_errors(MPI_Comm comm, MPI_Errhandler handler)
{
	PMPI_Comm_set_errhandler(comm, handler);
	PMPI_Errhandler_free(&handler);
}

MPI_Comm roll_call(void)
{
	MPI_Errhandler of_world, of_self;
	struct roll roll = { 0 };
	MPI_Comm parent, comm;

	PMPI_Comm_rank(MPI_COMM_WORLD, &roll.rank);
	PMPI_Comm_size(MPI_COMM_WORLD, &roll.size);
	PMPI_Comm_get_parent(&parent);

	/* A spawned world would share its parent's names. */
	if (roll.size == 1 || parent != MPI_COMM_NULL)
		return MPI_COMM_NULL;
	roll.members = calloc((size_t)roll.size, sizeof(*roll.members));
	if (!roll.members)
		return MPI_COMM_NULL;

	/* A name that is not there is an error.  Versions of MPI differ on whose. */
	of_world = tolerate_errors(MPI_COMM_WORLD);
	of_self = tolerate_errors(MPI_COMM_SELF);
	comm = meet(&roll);
	restore_errors(MPI_COMM_SELF, of_self);
	restore_errors(MPI_COMM_WORLD, of_world);
	free(roll.members);
	return comm;
}
