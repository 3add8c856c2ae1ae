// SPDX-License-Identifier: MIT
#include "base/hash.h"
#include "model/communicator.h"
#include "model/pool.h"

/* An object's key is its members from @first on, which have no padding among them. */
#define DEFINE_KEY(type, first)                                                        \
	static guint hash_##type(const void *object)                                   \
	{                                                                              \
		return hash_words(&((const struct type *)object)->first,               \
				  sizeof(struct type) - offsetof(struct type, first)); \
	}                                                                              \
	static gboolean same_##type(const void *one, const void *other)                \
	{                                                                              \
		size_t at = offsetof(struct type, first);                              \
		return !memcmp(one + at, other + at, sizeof(struct type) - at);        \
	}

DEFINE_KEY(name, text)
DEFINE_KEY(event, levels)
DEFINE_KEY(module, kind)
DEFINE_KEY(function, module)
DEFINE_KEY(location, module)
DEFINE_KEY(stack, is_cut)
DEFINE_KEY(thread, part)
DEFINE_KEY(communicator, job)
DEFINE_KEY(probe_spec, kind)
DEFINE_KEY(area, kind)

static const struct {
	size_t size;
	GHashFunc hash;
	GEqualFunc same;
} kinds[NR_POOL_KINDS] = {
	[POOL_NAMES] = { sizeof(struct name), hash_name, same_name },
	[POOL_EVENTS] = { sizeof(struct event), hash_event, same_event },
	[POOL_MODULES] = { sizeof(struct module), hash_module, same_module },
	[POOL_FUNCTIONS] = { sizeof(struct function), hash_function, same_function },
	[POOL_LOCATIONS] = { sizeof(struct location), hash_location, same_location },
	[POOL_STACKS] = { sizeof(struct stack), hash_stack, same_stack },
	[POOL_THREADS] = { sizeof(struct thread), hash_thread, same_thread },
	[POOL_COMMUNICATORS] = { sizeof(struct communicator), hash_communicator,
				 same_communicator },
	[POOL_PROBES] = { sizeof(struct probe_spec), hash_probe_spec, same_probe_spec },
	[POOL_AREAS] = { sizeof(struct area), hash_area, same_area },
};

struct pool {
	GStringChunk *texts;
	GHashTable *sets[NR_POOL_KINDS];
	GPtrArray *objects[NR_POOL_KINDS];
	GPtrArray *tracks;
	GPtrArray *copies;
};

struct pool *pool_new(void)
{
	struct pool *pool = g_new(struct pool, 1);

	pool->texts = g_string_chunk_new(4096);
	pool->tracks = g_ptr_array_new_with_free_func(g_free);
	pool->copies = g_ptr_array_new_with_free_func(g_free);
	for (int kind = 0; kind < NR_POOL_KINDS; kind++) {
		pool->sets[kind] = g_hash_table_new(kinds[kind].hash, kinds[kind].same);
		pool->objects[kind] = g_ptr_array_new_with_free_func(g_free);
	}
	return pool;
}

void pool_free(struct pool *pool)
{
	for (int kind = 0; kind < NR_POOL_KINDS; kind++) {
		g_hash_table_unref(pool->sets[kind]);
		g_ptr_array_unref(pool->objects[kind]);
	}
	g_ptr_array_unref(pool->tracks);
	g_ptr_array_unref(pool->copies);
	g_string_chunk_free(pool->texts);
	g_free(pool);
}

const char *pool_text(struct pool *pool, const char *text)
{
	return g_string_chunk_insert_const(pool->texts, text);
}

void *pool_copy(struct pool *pool, const void *data, size_t size)
{
	void *copy = g_memdup2(data, size);

	g_ptr_array_add(pool->copies, copy);
	return copy;
}

void *pool_intern(struct pool *pool, enum pool_kind kind, const void *object)
{
	guint *kept = g_hash_table_lookup(pool->sets[kind], object);

	if (kept)
		return kept;
	kept = g_memdup2(object, kinds[kind].size);
	*kept = pool->objects[kind]->len; /* every object begins with its index */
	g_ptr_array_add(pool->objects[kind], kept);
	g_hash_table_add(pool->sets[kind], kept);
	return kept;
}

const GPtrArray *pool_objects(const struct pool *pool, enum pool_kind kind)
{
	return pool->objects[kind];
}

struct track *pool_new_track(struct pool *pool, const struct thread *thread, guint nr_events)
{
	struct track *track = g_malloc0(sizeof(*track) + nr_events * sizeof(void *));

	*track = (struct track){ pool->tracks->len, nr_events, thread, (void *)(track + 1) };
	g_ptr_array_add(pool->tracks, track);
	return track;
}
