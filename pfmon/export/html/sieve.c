// SPDX-License-Identifier: MIT
#include <stdbool.h>
#include <string.h>

#include "export/html/sieve.h"

#define MAX_STRIDE (UINT64_C(1) << 32)

void sieve_init(struct sieve *sieve, size_t item_size)
{
	*sieve = (struct sieve){ g_array_new(false, false, item_size), .stride = 1 };
}

void sieve_release(struct sieve *sieve)
{
	g_array_unref(sieve->items);
}

static bool keeps(const struct sieve *sieve, const void *item)
{
	return !(*(const uint64_t *)item & (sieve->stride - 1));
}

static void halve(struct sieve *sieve)
{
	size_t size = g_array_get_element_size(sieve->items);
	char *items = sieve->items->data;
	guint nr = 0;

	sieve->stride *= 2;
	for (guint i = 0; i < sieve->items->len; i++)
		if (keeps(sieve, items + i * size))
			memmove(items + nr++ * size, items + i * size, size);
	g_array_set_size(sieve->items, nr);
}

void sieve_offer(struct sieve *sieve, const void *item)
{
	sieve->nr_offered++;
	while (sieve->items->len == SIEVE_LIMIT && sieve->stride < MAX_STRIDE)
		halve(sieve);
	if (sieve->items->len < SIEVE_LIMIT && keeps(sieve, item))
		g_array_append_vals(sieve->items, item, 1);
}
