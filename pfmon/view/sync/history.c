// SPDX-License-Identifier: MIT
#include "base/search.h"
#include "view/sync/history.h"

/* Threads' records are out of step by a ring's worth at most, which is less than this. */
#define NR_KEPT (1U << 18)

/* So that ends with no beginning cannot make reading quadratic. */
#define MAX_SEARCH 1024

struct change {
	uint64_t time_ns;
	const char *region; /* or NULL */
};

void history_init(struct history *history)
{
	*history = (struct history){ g_ptr_array_new(),
				     g_array_new(false, false, sizeof(struct change)) };
}

void history_clear(struct history *history)
{
	g_ptr_array_unref(history->open);
	g_array_unref(history->changes);
}

static void add_change(struct history *history, uint64_t time_ns)
{
	const GPtrArray *open = history->open;
	struct change change = { time_ns, open->len ? open->pdata[open->len - 1] : NULL };

	g_array_append_val(history->changes, change);
}

void history_begin(struct history *history, const char *region, uint64_t time_ns)
{
	g_ptr_array_add(history->open, (void *)region);
	add_change(history, time_ns);
}

void history_end(struct history *history, const char *region, uint64_t time_ns)
{
	GPtrArray *open = history->open;

	for (guint i = 1; i <= MIN(open->len, MAX_SEARCH); i++) {
		if (open->pdata[open->len - i] == region) {
			g_ptr_array_remove_index(open, open->len - i);
			add_change(history, time_ns);
			return;
		}
	}
}

static const struct change *change_at(const struct history *history, guint index)
{
	return &g_array_index(history->changes, struct change, index);
}

static guint count_until(const struct history *history, uint64_t time_ns)
{
	return COUNT_LEADING(change, change_at(history, 0), history->changes->len,
			     change->time_ns <= time_ns);
}

const char *history_region(const struct history *history, uint64_t since_ns, uint64_t time_ns)
{
	guint nr = count_until(history, time_ns);
	const struct change *latest;

	if (!nr)
		return NULL;
	latest = change_at(history, nr - 1);
	if (!latest->region && nr > 1 && latest->time_ns > since_ns)
		return change_at(history, nr - 2)->region;
	return latest->region;
}

uint64_t history_horizon(const struct history *history)
{
	return history->changes->len < 2 * NR_KEPT ? 0 : change_at(history, NR_KEPT + 1)->time_ns;
}

void history_forget(struct history *history)
{
	g_array_remove_range(history->changes, 0, NR_KEPT);
}
