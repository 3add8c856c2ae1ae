/* SPDX-License-Identifier: MIT */
/*
 * Communicators: who is in them, and a key that each member works out by itself.
 * One that is not known is NULL, which every function here accepts.
 */
#ifndef PFMON_RUNTIME_MPI_COMMUNICATOR_H
#define PFMON_RUNTIME_MPI_COMMUNICATOR_H

#include <mpi.h>

#include <libpmu/ring/layout.h>
#include "runtime/mpi/handles.h"

/* For a process that is not in MPI_COMM_WORLD, or for none. */
#define NO_RANK (-1)

/* Members whose world ranks are evenly spaced. */
struct run {
	int start; /* the first one's place among the members */
	struct pmui_run ranks;
};

/* The members are this side's, and then an intercommunicator's remote ones. */
struct communicator {
	unsigned int references;
	uint64_t key;
	uint64_t serial; /* unique in the process, and new with each name */
	uint64_t nr_children;
	char name[PMUI_COMMUNICATOR_NAME_SIZE];
	int rank;
	int nr_local;
	int nr_remote;
	int nr_runs;
	struct run runs[];
};

extern struct handles communicators;

/* It is there from MPI_Init() on, and its references are not counted. */
extern struct communicator *communicator_world;

void communicator_open_world(void);

/* These return a reference. */
struct communicator *communicator_hold(struct communicator *comm);
struct communicator *communicator_of(struct handles *map, uint64_t handle);
struct communicator *communicator_unbind(struct handles *map, uint64_t handle);
/* For a valid @handle that no wrapper saw made, such as MPI_COMM_SELF. */
struct communicator *communicator_adopt(MPI_Comm handle);

/* It asks nothing of MPI, so @handle may be a bad one. */
static inline struct communicator *communicator_get(MPI_Comm handle)
{
	return handle == MPI_COMM_WORLD ? communicator_world :
					  communicator_of(&communicators, HANDLE(handle));
}

void communicator_put(struct communicator *comm);

/* Makes @handle, which may also be a window's or a file's, stand for @comm. */
void communicator_bind(struct handles *map, uint64_t handle, struct communicator *comm);

/* All of @parent have made @child, or MPI_COMM_NULL. */
void communicator_derive(struct communicator *parent, MPI_Comm child);
/* The same, with the same members.  @child need not be ready for use. */
void communicator_copy(struct communicator *parent, MPI_Comm child);
/* Only its own members have made @child, from @parent if they have one in common. */
void communicator_convene(const struct communicator *parent, int tag, MPI_Comm child);

void communicator_rename(struct communicator *comm, const char *name);

/* The world rank of the process that a send to @rank would reach, or NO_RANK. */
int communicator_peer(const struct communicator *comm, int rank);

#endif /* PFMON_RUNTIME_MPI_COMMUNICATOR_H */
