/* SPDX-License-Identifier: MIT */
/* Keeps all it is given up to a limit, and from then on an even share. */
#ifndef PFMON_EXPORT_HTML_SIEVE_H
#define PFMON_EXPORT_HTML_SIEVE_H

#include <stdint.h>

#include <glib.h>

#define SIEVE_LIMIT 500000

/* An item begins with a uint64_t, and is kept if that is a multiple of @stride. */
struct sieve {
	GArray *items;
	uint64_t stride;
	uint64_t nr_offered;
};

void sieve_init(struct sieve *sieve, size_t item_size);
void sieve_release(struct sieve *sieve);
void sieve_offer(struct sieve *sieve, const void *item);

#endif /* PFMON_EXPORT_HTML_SIEVE_H */
