// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "record/mem/exact_table.h"

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)

/* What has been taken from one sum. */
struct taken {
	uint64_t counts[2];
	uint32_t serial; /* what the table's is while it holds that sum */
};

struct exact_reader {
	const struct exact_table *table;
	GArray *taken[EXACT_NR_HALVES];
};

int exact_reader_open(struct exact_reader **reader, int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	const struct exact_table *table;
	struct stat file;

	/* A file that could shrink might kill pfmon with SIGBUS. */
	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(fd, &file) ||
	    file.st_size != sizeof(*table))
		return -EBADMSG;
	table = mmap(NULL, sizeof(*table), PROT_READ, MAP_SHARED, fd, 0);
	if (table == MAP_FAILED)
		return -errno;
	*reader = g_new(struct exact_reader, 1);
	(*reader)->table = table;
	for (int half = 0; half < EXACT_NR_HALVES; half++)
		(*reader)->taken[half] = g_array_new(false, true, sizeof(struct taken));
	return 0;
}

void exact_reader_close(struct exact_reader *reader)
{
	munmap((void *)reader->table, sizeof(*reader->table));
	for (int half = 0; half < EXACT_NR_HALVES; half++)
		g_array_unref(reader->taken[half]);
	g_free(reader);
}

static struct taken *taken_at(struct exact_reader *reader, enum exact_half half, uint32_t row)
{
	if (row >= reader->taken[half]->len)
		g_array_set_size(reader->taken[half], row + 1);
	return &g_array_index(reader->taken[half], struct taken, row);
}

static void take(struct taken *taken, struct exact_sum sum, GArray *news)
{
	for (int access = EXACT_READ; access <= EXACT_WRITE; access++) {
		sum.counts[access] -= MIN(sum.counts[access], taken->counts[access]);
		taken->counts[access] += sum.counts[access];
	}
	if (sum.counts[EXACT_READ] || sum.counts[EXACT_WRITE])
		g_array_append_val(news, sum);
}

/* One that has been replaced waits until the record of that has been read. */
static void harvest_row(struct exact_reader *reader, enum exact_half half, uint32_t row,
			GArray *news)
{
	const struct exact_sum *shared = &reader->table->sums[half][row];
	struct exact_sum sum;
	struct taken *taken;

	if (!LOAD(shared->tag))
		return;
	taken = taken_at(reader, half, row);
	if (LOAD(reader->table->serials[half][row]) != taken->serial)
		return;
	sum.tag = LOAD(shared->tag);
	sum.key = LOAD(shared->key);
	sum.counts[EXACT_READ] = LOAD(shared->counts[EXACT_READ]);
	sum.counts[EXACT_WRITE] = LOAD(shared->counts[EXACT_WRITE]);
	if (LOAD(reader->table->serials[half][row]) == taken->serial)
		take(taken, sum, news);
}

void exact_reader_harvest(struct exact_reader *reader, GArray *news)
{
	uint32_t nr_rows = LOAD(reader->table->nr_rows);

	for (int half = 0; half < EXACT_NR_HALVES; half++)
		for (uint32_t row = 0; row < MIN(nr_rows, EXACT_MAX_ROWS); row++)
			harvest_row(reader, half, row, news);
}

int exact_reader_retire(struct exact_reader *reader, uint32_t index, struct exact_sum last,
			GArray *news)
{
	struct taken *taken;

	if (index >= EXACT_NR_HALVES * EXACT_MAX_ROWS)
		return -EBADMSG;
	taken = taken_at(reader, index / EXACT_MAX_ROWS, index % EXACT_MAX_ROWS);
	take(taken, last, news);
	*taken = (struct taken){ .serial = taken->serial + 2 };
	return 0;
}
