// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "base/search.h"
#include "export/html/dots.h"

struct dot {
	uint64_t serial;
	uint64_t time_ns;
	int64_t value;
	guint thread;
	guint label;
};

void dots_init(struct dots *dots)
{
	sieve_init(&dots->sieve, sizeof(struct dot));
	dots->nr_seen = g_array_new(false, true, sizeof(uint64_t));
}

void dots_release(struct dots *dots)
{
	sieve_release(&dots->sieve);
	g_array_unref(dots->nr_seen);
}

void dots_add(struct dots *dots, const struct instant *instant, guint label)
{
	struct dot dot = { .time_ns = instant->time_ns,
			   .value = instant->stack ? (int64_t)instant->cpu : instant->value,
			   .thread = instant->track->thread->index,
			   .label = label };

	if (label >= dots->nr_seen->len)
		g_array_set_size(dots->nr_seen, label + 1);
	dot.serial = g_array_index(dots->nr_seen, uint64_t, label)++;
	sieve_offer(&dots->sieve, &dot);
}

static int by_thread_and_time(const void *one, const void *other)
{
	const struct dot *a = one, *b = other;

	if (a->thread != b->thread)
		return a->thread < b->thread ? -1 : 1;
	return COMPARE(a->time_ns, b->time_ns);
}

void dots_sort(struct dots *dots)
{
	g_array_sort(dots->sieve.items, by_thread_and_time);
}

void dots_put(const struct packing *packing, const char *key, const struct dots *dots,
	      const struct thread *thread)
{
	const struct dot *all = (void *)dots->sieve.items->data;
	guint nr = dots->sieve.items->len;
	guint first = COUNT_LEADING(dot, all, nr, dot->thread < thread->index);
	guint end = COUNT_LEADING(dot, all, nr, dot->thread <= thread->index);

	packing_put_extent(packing, key, end - first);
	for (guint i = first; i < end; i++)
		pack_number(packing->columns,
			    all[i].time_ns - (i > first ? all[i - 1].time_ns : 0));
	for (guint i = first; i < end; i++)
		pack_number(packing->columns, all[i].label);
	for (guint i = first; i < end; i++)
		pack_signed(packing->columns, all[i].value);
}
