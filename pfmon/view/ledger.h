/* SPDX-License-Identifier: MIT */
/* A view's sums by key.  An entry is a structure of the view's that begins with its key. */
#ifndef PFMON_VIEW_LEDGER_H
#define PFMON_VIEW_LEDGER_H

#include <stdint.h>

#include <glib.h>

struct ledger_key {
	int64_t rank;
	int64_t number;
	const char *function;
	const struct site *site;
};

struct ledger {
	size_t entry_size;
	GHashTable *index;
	GPtrArray *entries; /* in the order of their first use */
};

struct ledger ledger_new(size_t entry_size);
void ledger_release(struct ledger *ledger);

/* A new entry is all zeroes, but for its key. */
void *ledger_entry(struct ledger *ledger, struct ledger_key key);

/* By rank, and then by number.  For g_ptr_array_sort(). */
int ledger_by_key(const void *one, const void *other);

#endif /* PFMON_VIEW_LEDGER_H */
