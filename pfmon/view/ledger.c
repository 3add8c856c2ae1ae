// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "base/hash.h"
#include "view/ledger.h"

static guint hash_key(const void *key)
{
	return hash_words(key, sizeof(struct ledger_key));
}

static gboolean keys_equal(const void *one, const void *other)
{
	return !memcmp(one, other, sizeof(struct ledger_key));
}

struct ledger ledger_new(size_t entry_size)
{
	return (struct ledger){ entry_size, g_hash_table_new(hash_key, keys_equal),
				g_ptr_array_new_with_free_func(g_free) };
}

void ledger_release(struct ledger *ledger)
{
	g_hash_table_unref(ledger->index);
	g_ptr_array_unref(ledger->entries);
}

void *ledger_entry(struct ledger *ledger, struct ledger_key key)
{
	struct ledger_key *entry = g_hash_table_lookup(ledger->index, &key);

	if (!entry) {
		entry = g_malloc0(ledger->entry_size);
		*entry = key;
		g_hash_table_add(ledger->index, entry);
		g_ptr_array_add(ledger->entries, entry);
	}
	return entry;
}

int ledger_by_key(const void *one, const void *other)
{
	const struct ledger_key *a = *(void *const *)one, *b = *(void *const *)other;

	return COMPARE(a->rank, b->rank) ?: COMPARE(a->number, b->number);
}
