// SPDX-License-Identifier: MIT
#include "record/mem/backlog.h"

static GArray *no_accesses(void)
{
	return g_array_new(false, false, sizeof(struct access));
}

void backlog_init(struct backlog *backlog, size_t limit)
{
	*backlog = (struct backlog){ .accesses = no_accesses(), .limit = limit };
	g_mutex_init(&backlog->lock);
}

void backlog_release(struct backlog *backlog)
{
	g_mutex_clear(&backlog->lock);
	g_array_unref(backlog->accesses);
}

void backlog_add(struct backlog *backlog, const struct access *accesses, size_t nr)
{
	size_t nr_kept;

	g_mutex_lock(&backlog->lock);
	nr_kept = MIN(nr, backlog->limit - MIN(backlog->limit, backlog->accesses->len));
	g_array_append_vals(backlog->accesses, accesses, nr_kept);
	for (size_t i = nr_kept; i < nr; i++)
		backlog->nr_lost += accesses[i].reads + accesses[i].writes;
	g_mutex_unlock(&backlog->lock);
}

void backlog_lose(struct backlog *backlog, uint64_t nr)
{
	g_mutex_lock(&backlog->lock);
	backlog->nr_lost += nr;
	g_mutex_unlock(&backlog->lock);
}

size_t backlog_length(struct backlog *backlog)
{
	size_t length;

	g_mutex_lock(&backlog->lock);
	length = backlog->accesses->len;
	g_mutex_unlock(&backlog->lock);
	return length;
}

uint64_t backlog_losses(struct backlog *backlog)
{
	uint64_t nr;

	g_mutex_lock(&backlog->lock);
	nr = backlog->nr_lost;
	g_mutex_unlock(&backlog->lock);
	return nr;
}

GArray *backlog_take(struct backlog *backlog)
{
	GArray *empty = no_accesses(), *taken;

	g_mutex_lock(&backlog->lock);
	taken = backlog->accesses;
	backlog->accesses = empty;
	g_mutex_unlock(&backlog->lock);
	return taken;
}
