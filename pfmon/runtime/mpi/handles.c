// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "runtime/mpi/handles.h"

#define MIN_BUCKETS 64

static struct handle **bucket_of(const struct handles *map, uint64_t value)
{
	return &map->buckets[(value * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->nr_buckets - 1)];
}

static void push(struct handle **list, struct handle *handle)
{
	handle->next = *list;
	*list = handle;
}

static struct handle *pop(struct handle **list)
{
	struct handle *handle = *list;

	*list = handle->next;
	return handle;
}

/* Turning it over twice keeps the latest first. */
static void move_bucket(struct handles *map, struct handle *bucket)
{
	struct handle *reversed = NULL;

	while (bucket)
		push(&reversed, pop(&bucket));
	while (reversed) {
		struct handle *handle = pop(&reversed);

		push(bucket_of(map, handle->value), handle);
	}
}

static void grow(struct handles *map)
{
	size_t nr_old = map->nr_buckets, nr_new = 2 * nr_old ?: MIN_BUCKETS;
	struct handle **old = map->buckets, **new = calloc(nr_new, sizeof(struct handle *));

	if (!new)
		return;
	map->buckets = new;
	map->nr_buckets = nr_new;
	for (size_t i = 0; i < nr_old; i++)
		move_bucket(map, old[i]);
	free(old);
}

bool handles_add(struct handles *map, struct handle *handle, uint64_t value)
{
	bool has_room;

	pthread_mutex_lock(&map->lock);
	if (map->nr_handles >= map->nr_buckets)
		grow(map);
	has_room = map->buckets;
	if (has_room) {
		*handle = (struct handle){ .value = value, .moment = map->moment + 1 };
		__atomic_store_n(&map->moment, handle->moment, __ATOMIC_RELAXED);
		push(bucket_of(map, value), handle);
		map->nr_handles++;
	}
	pthread_mutex_unlock(&map->lock);
	return has_room;
}

static struct handle **find_link(struct handles *map, uint64_t value, uint64_t moment)
{
	if (!map->buckets)
		return NULL;
	for (struct handle **link = bucket_of(map, value); *link; link = &(*link)->next)
		if ((*link)->value == value && (*link)->moment <= moment)
			return link;
	return NULL;
}

void *handles_take(struct handles *map, uint64_t value, uint64_t moment)
{
	struct handle **link, *handle = NULL;

	pthread_mutex_lock(&map->lock);
	link = find_link(map, value, moment);
	if (link) {
		handle = pop(link);
		map->nr_handles--;
	}
	pthread_mutex_unlock(&map->lock);
	return handle;
}

void *handles_find(struct handles *map, uint64_t value)
{
	struct handle **link = find_link(map, value, HANDLES_NOW);

	return link ? *link : NULL;
}
