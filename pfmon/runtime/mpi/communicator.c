// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/mpi/communicator.h"

#define WORLD_KEY 1

struct binding {
	struct handle handle;
	struct communicator *comm;
};

/* How often some processes have made a communicator among themselves. */
struct meetings {
	struct handle handle;
	uint64_t count;
};

struct handles communicators = HANDLES_INIT;
struct communicator *communicator_world;

static struct handles meetings = HANDLES_INIT;

/* The mixing is SplitMix64's. */
static uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = hash * UINT64_C(0x9e3779b97f4a7c15) + value + 1;
	hash = (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
	return hash ^ hash >> 31;
}

struct communicator *communicator_hold(struct communicator *comm)
{
	if (comm && comm != communicator_world)
		__atomic_fetch_add(&comm->references, 1, __ATOMIC_RELAXED);
	return comm;
}

void communicator_put(struct communicator *comm)
{
	if (comm && comm != communicator_world &&
	    !__atomic_sub_fetch(&comm->references, 1, __ATOMIC_ACQ_REL))
		free(comm);
}

struct communicator *communicator_of(struct handles *map, uint64_t handle)
{
	struct communicator *comm;
	struct binding *binding;

	pthread_mutex_lock(&map->lock);
	binding = handles_find(map, handle);
	comm = binding ? communicator_hold(binding->comm) : NULL;
	pthread_mutex_unlock(&map->lock);
	return comm;
}

struct communicator *communicator_unbind(struct handles *map, uint64_t handle)
{
	struct binding *binding = handles_take(map, handle, HANDLES_NOW);
	struct communicator *comm = binding ? binding->comm : NULL;

	free(binding);
	return comm;
}

void communicator_bind(struct handles *map, uint64_t handle, struct communicator *comm)
{
	struct binding *binding = malloc(sizeof(*binding));

	/* A callback, whose calls are not followed, may have freed an earlier one. */
	communicator_put(communicator_unbind(map, handle));
	if (!binding)
		return;
	binding->comm = communicator_hold(comm);
	if (handles_add(map, &binding->handle, handle))
		return;
	communicator_put(comm);
	free(binding);
}

void communicator_rename(struct communicator *comm, const char *name)
{
	static uint64_t serial;

	if (!comm)
		return;
	snprintf(comm->name, sizeof(comm->name), "%s", name);
	__atomic_store_n(&comm->serial, __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED),
			 __ATOMIC_RELEASE);
}

static int world_rank(const struct communicator *comm, int place)
{
	const struct run *run = comm->runs;

	for (int nr = comm->nr_runs; nr > 1; nr -= nr / 2)
		if (run[nr / 2].start <= place)
			run += nr / 2;
	return run->ranks.first + (place - run->start) * run->ranks.stride;
}

int communicator_peer(const struct communicator *comm, int rank)
{
	if (!comm || rank < 0 || rank >= (comm->nr_remote ?: comm->nr_local))
		return NO_RANK;
	return world_rank(comm, comm->nr_remote ? comm->nr_local + rank : rank);
}

static size_t size_with(int nr_runs)
{
	return sizeof(struct communicator) + nr_runs * sizeof(struct run);
}

static bool extend(struct pmui_run *run, int rank)
{
	if ((rank == NO_RANK) != (run->first == NO_RANK))
		return false;
	if (run->length == 1)
		run->stride = rank - run->first;
	if (rank != run->first + run->length * run->stride)
		return false;
	run->length++;
	return true;
}

static void add_member(struct communicator *comm, int place, int rank)
{
	if (!comm->nr_runs || !extend(&comm->runs[comm->nr_runs - 1].ranks, rank))
		comm->runs[comm->nr_runs++] = (struct run){ place, { rank, 1, 1 } };
}

/* Returns a hash of its members, and frees it. */
static uint64_t add_group(struct communicator *comm, MPI_Group group, int start, int size)
{
	MPI_Group world;
	uint64_t hash = 0;

	PMPI_Comm_group(MPI_COMM_WORLD, &world);
	for (int i = 0, rank; i < size; i++) {
		if (PMPI_Group_translate_ranks(group, 1, &i, world, &rank) || rank == MPI_UNDEFINED)
			rank = NO_RANK;
		add_member(comm, start + i, rank);
		hash = mix(hash, rank);
	}
	PMPI_Group_free(&world);
	PMPI_Group_free(&group);
	return hash;
}

/* Its key is a hash of its members, the same from either side. */
static struct communicator *describe(MPI_Comm handle)
{
	struct communicator *comm, head = { .references = 1 };
	MPI_Group group;
	int is_inter;

	if (!communicator_world || handle == MPI_COMM_NULL ||
	    PMPI_Comm_test_inter(handle, &is_inter))
		return NULL;
	PMPI_Comm_rank(handle, &head.rank);
	PMPI_Comm_size(handle, &head.nr_local);
	if (is_inter)
		PMPI_Comm_remote_size(handle, &head.nr_remote);
	comm = malloc(size_with(head.nr_local + head.nr_remote));
	if (!comm)
		return NULL;
	*comm = head;
	PMPI_Comm_group(handle, &group);
	comm->key = add_group(comm, group, 0, comm->nr_local);
	if (is_inter && !PMPI_Comm_remote_group(handle, &group))
		comm->key += add_group(comm, group, comm->nr_local, comm->nr_remote);
	return realloc(comm, size_with(comm->nr_runs)) ?: comm;
}

void communicator_open_world(void)
{
	struct communicator *world = malloc(size_with(1));

	if (!world)
		return;
	*world = (struct communicator){ .key = WORLD_KEY, .nr_runs = 1 };
	PMPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
	PMPI_Comm_size(MPI_COMM_WORLD, &world->nr_local);
	world->runs[0] = (struct run){ .ranks = { 0, world->nr_local, 1 } };
	communicator_rename(world, "MPI_COMM_WORLD");
	communicator_world = world;
}

struct communicator *communicator_adopt(MPI_Comm handle)
{
	struct communicator *comm = describe(handle);
	char name[MPI_MAX_OBJECT_NAME];
	int length;

	if (!comm)
		return NULL;
	communicator_rename(comm, PMPI_Comm_get_name(handle, name, &length) ? "" : name);
	communicator_bind(&communicators, HANDLE(handle), comm);
	return comm; /* NOLINT(clang-analyzer-unix.Malloc): it keeps its first reference */
}

/* Takes over the reference to @comm. */
static void enrol(struct communicator *comm, MPI_Comm handle, uint64_t origin)
{
	if (!comm)
		return;
	comm->key = mix(origin, comm->key);
	communicator_rename(comm, "");
	communicator_bind(&communicators, HANDLE(handle), comm);
	communicator_put(comm); /* NOLINT(clang-analyzer-unix.Malloc): likewise */
}

/* MPI has all members make a communicator's collective calls in one order, one at a time. */
static uint64_t next_child(struct communicator *parent)
{
	return parent ? mix(parent->key, ++parent->nr_children) : 0;
}

void communicator_derive(struct communicator *parent, MPI_Comm child)
{
	enrol(describe(child), child, next_child(parent));
}

void communicator_copy(struct communicator *parent, MPI_Comm child)
{
	struct communicator *comm = parent ? malloc(size_with(parent->nr_runs)) : NULL;

	if (comm) {
		*comm = (struct communicator){ .references = 1,
					       .rank = parent->rank,
					       .nr_local = parent->nr_local,
					       .nr_remote = parent->nr_remote,
					       .nr_runs = parent->nr_runs };
		memcpy(comm->runs, parent->runs, comm->nr_runs * sizeof(*comm->runs));
	}
	enrol(comm, child, next_child(parent));
}

static uint64_t next_meeting(uint64_t occasion)
{
	struct meetings *past = handles_take(&meetings, occasion, HANDLES_NOW);
	uint64_t count;

	if (!past)
		past = calloc(1, sizeof(*past));
	count = past ? ++past->count : 0;
	if (past && !handles_add(&meetings, &past->handle, occasion))
		free(past);
	return mix(occasion, count);
}

void communicator_convene(const struct communicator *parent, int tag, MPI_Comm child)
{
	struct communicator *comm = describe(child);

	if (comm)
		enrol(comm, child,
		      next_meeting(mix(mix(parent ? parent->key : 0, tag), comm->key)));
}
