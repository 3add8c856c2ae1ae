// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/hash.h"
#include "view/key.h"

guint key_hash(const void *key)
{
	return hash_words(key, sizeof(struct key));
}

gboolean key_equal(const void *one, const void *other)
{
	const struct key *a = one, *b = other;

	return a->what == b->what && a->with == b->with && a->number == b->number;
}

struct key key_of_subject(void *unused, const void *subject)
{
	return (struct key){ .what = subject };
}

struct key key_of_function(void *unused, const void *stack)
{
	return (struct key){ .what = ((const struct stack *)stack)->location->function };
}

struct key key_of_rank(void *unused, const void *thread)
{
	return (struct key){ .number = ((const struct thread *)thread)->part->rank };
}

void key_put_function(struct table *table, const struct key *key)
{
	const struct function *function = key->what;

	table_put_text(table, function->module->name);
	table_put_text(table, function->name);
}

void key_put_line(struct table *table, const struct key *key)
{
	const char *file = key->with;
	g_autofree char *brief = NULL;

	table_put_text(table, file);
	if (file) {
		brief = g_strdup_printf("%s:%" PRIu64, basename(file), key->number);
		table_put_id(table, (int64_t)key->number);
	} else {
		table_put_null(table);
	}
	table_put_text(table, brief);
	key_put_function(table, key);
}

void key_put_thread(struct table *table, const struct key *key)
{
	const struct thread *thread = key->what;

	table_put_rank(table, thread->part->rank);
	table_put_id(table, thread->pid);
	table_put_id(table, thread->tid);
	table_put_text(table, thread->name);
}

void key_put_rank(struct table *table, const struct key *key)
{
	table_put_rank(table, (int64_t)key->number);
}
