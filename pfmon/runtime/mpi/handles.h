/* SPDX-License-Identifier: MIT */
/*
 * What is known of MPI's handles.  One value may be in a map many times: all requests that
 * complete at once share a handle, and a thread may be given one that another has just
 * finished with and has yet to take out.
 */
#ifndef PFMON_RUNTIME_MPI_HANDLES_H
#define PFMON_RUNTIME_MPI_HANDLES_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* MPICH's are integers, and Open MPI's are pointers. */
#define HANDLE(handle) ((uint64_t)(uintptr_t)(handle))

/* A moment that is later than any other. */
#define HANDLES_NOW UINT64_MAX

/* The first member of whatever a map holds. */
struct handle {
	struct handle *next;
	uint64_t value;
	uint64_t moment;
};

struct handles {
	pthread_mutex_t lock;
	struct handle **buckets;
	size_t nr_buckets;
	size_t nr_handles;
	uint64_t moment;
};

#define HANDLES_INIT                              \
	{                                         \
		.lock = PTHREAD_MUTEX_INITIALIZER \
	}

static inline uint64_t handles_moment(const struct handles *map)
{
	return __atomic_load_n(&map->moment, __ATOMIC_RELAXED);
}

/* False for want of memory. */
bool handles_add(struct handles *map, struct handle *handle, uint64_t value);

/* Takes out the last that was added with @value up to @moment; or gives NULL. */
void *handles_take(struct handles *map, uint64_t value, uint64_t moment);

/* The latest with @value, or NULL.  The caller holds the lock. */
void *handles_find(struct handles *map, uint64_t value);

#endif /* PFMON_RUNTIME_MPI_HANDLES_H */
