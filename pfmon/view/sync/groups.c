// SPDX-License-Identifier: MIT
#include "base/hash.h"
#include "view/sync/groups.h"

static guint hash_key(const void *data)
{
	const struct group_key *key = data;
	uint64_t hash = (uintptr_t)key->thread ^ (uintptr_t)key->site ^ (uintptr_t)key->part;

	hash = hash * 31 + ((uintptr_t)key->waker_function ^ (uintptr_t)key->waker_region);
	hash = (hash * 31 + key->waker_tid) * 31 + key->number;
	return hash_number(hash);
}

static gboolean keys_equal(const void *one, const void *other)
{
	return !memcmp(one, other, sizeof(struct group_key));
}

void groups_init(struct groups *groups)
{
	*groups = (struct groups){ g_ptr_array_new_with_free_func(g_free),
				   g_hash_table_new(hash_key, keys_equal),
				   g_hash_table_new_full(hash_key, keys_equal, g_free, NULL) };
}

void groups_clear(struct groups *groups)
{
	g_hash_table_unref(groups->causes);
	g_hash_table_unref(groups->by_key);
	g_ptr_array_unref(groups->all);
}

struct group *groups_get(struct groups *groups, const struct group_key *key)
{
	struct group *group = g_hash_table_lookup(groups->by_key, key);

	if (group)
		return group;
	group = g_new(struct group, 1);
	*group = (struct group){ .key = *key };
	g_hash_table_add(groups->by_key, group);
	g_ptr_array_add(groups->all, group);
	return group;
}

struct group_key group_key_of_waker(const struct wait *wait)
{
	return (struct group_key){
		.part = wait->track->thread->part,
		.waker_tid = wait->waker_tid,
		.waker_function = wait->waker_location ? wait->waker_location->function : NULL,
		.waker_region = wait->waker_region,
	};
}

static void blame(struct groups *groups, struct group *group, const struct wait *wait, uint64_t ns)
{
	struct cause wanted = { group_key_of_waker(wait), .waker = wait->waker }, *cause;

	wanted.key.number = (uintptr_t)group;
	cause = g_hash_table_lookup(groups->causes, &wanted);
	if (!cause) {
		cause = g_memdup2(&wanted, sizeof(wanted));
		g_hash_table_add(groups->causes, cause);
	}
	cause->wait_ns = time_add(cause->wait_ns, ns);
	if (!group->cause || cause->wait_ns > group->cause->wait_ns)
		group->cause = cause;
}

void groups_add(struct groups *groups, const struct group_key *key, const struct wait *wait,
		uint64_t ns)
{
	struct group *group = groups_get(groups, key);

	if (!group->nr_waits++ || ns > group->max_ns) {
		group->max_ns = ns;
		group->longest = *wait;
	}
	group->nr_unfinished += wait->is_unfinished;
	group->wait_ns = time_add(group->wait_ns, ns);
	if (wait->code < NR_WAIT_KINDS)
		group->kind_ns[wait->code] = time_add(group->kind_ns[wait->code], ns);
	if (wait->waker_tid)
		blame(groups, group, wait, ns);
}
