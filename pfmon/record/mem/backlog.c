// SPDX-License-Identifier: MIT
#include "record/mem/backlog.h"

static GArray *no_accesses(void)
{
	return g_array_new(false, false, sizeof(struct access));
}

void backlog_init(struct backlog *backlog, size_t limit)
{
	*backlog = (struct backlog){ .accesses = no_accesses(), .limit = limit };
	pthread_mutex_init(&backlog->lock, NULL);
}

void backlog_release(struct backlog *backlog)
{
	pthread_mutex_destroy(&backlog->lock);
	g_array_unref(backlog->accesses);
}

void backlog_add(struct backlog *backlog, const struct access *accesses, size_t nr)
{
	size_t nr_kept;

	pthread_mutex_lock(&backlog->lock);
	nr_kept = MIN(nr, backlog->limit - MIN(backlog->limit, backlog->accesses->len));
	g_array_append_vals(backlog->accesses, accesses, nr_kept);
	for (size_t i = nr_kept; i < nr; i++)
		backlog->nr_lost += accesses[i].reads + accesses[i].writes;
	pthread_mutex_unlock(&backlog->lock);
}

void backlog_lose(struct backlog *backlog, uint64_t nr)
{
	pthread_mutex_lock(&backlog->lock);
	backlog->nr_lost += nr;
	pthread_mutex_unlock(&backlog->lock);
}

size_t backlog_length(struct backlog *backlog)
{
	size_t length;

	pthread_mutex_lock(&backlog->lock);
	length = backlog->accesses->len;
	pthread_mutex_unlock(&backlog->lock);
	return length;
}

uint64_t backlog_losses(struct backlog *backlog)
{
	uint64_t nr;

	pthread_mutex_lock(&backlog->lock);
	nr = backlog->nr_lost;
	pthread_mutex_unlock(&backlog->lock);
	return nr;
}

GArray *backlog_take(struct backlog *backlog)
{
	GArray *empty = no_accesses(), *taken;

	pthread_mutex_lock(&backlog->lock);
	taken = backlog->accesses;
	backlog->accesses = empty;
	pthread_mutex_unlock(&backlog->lock);
	return taken;
}
