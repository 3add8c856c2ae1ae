// SPDX-License-Identifier: MIT
/* Changes that leave a recording readable, and so reach the views. */
#include <glib.h>
#include <unistd.h>

#include <pmu/record.h>

#include "fuzz/fuzzer.h"

#define MAX_TEXT_SIZE 256

/* Ids and kinds are small, and arithmetic goes wrong near these. */
#define NR_SMALL 8
static const unsigned int edge_bits[] = { 8, 16, 20, 31, 32, 53, 62, 63, 64, 64 };

enum change {
	FIELD,
	VALUE,
	TEXT,
	TIME,
	TRACK,
	KIND,
	SHORTEN,
	DROP,
	REPEAT,
	NR_CHANGES
};

static uint64_t other_number(uint64_t old, unsigned int *seed)
{
	unsigned int bits = edge_bits[rand_r(seed) % G_N_ELEMENTS(edge_bits)];
	uint64_t edge = bits < 64 ? UINT64_C(1) << bits : 0;

	switch (rand_r(seed) % 4) {
	case 0:
		return rand_r(seed) % NR_SMALL;
	case 1:
		return rand_r(seed) % 2 ? old + 1 : old - 1;
	default:
		return edge - rand_r(seed) % 3;
	}
}

static void change_one(uint64_t *numbers, size_t nr, unsigned int *seed)
{
	if (nr) {
		numbers += rand_r(seed) % nr;
		*numbers = other_number(*numbers, seed);
	}
}

static void change_text(const char **texts, size_t nr, unsigned int *seed)
{
	static char text[MAX_TEXT_SIZE];

	if (!nr)
		return;
	texts += rand_r(seed) % nr;
	g_strlcpy(text, *texts, sizeof(text));
	if (rand_r(seed) % 4)
		text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof(text) - 1)] = '\0';
	else
		*text = '\0';
	*texts = text;
}

static void add_changed(struct pmu_writer *writer, struct pmu_record record, unsigned int *seed)
{
	g_autofree uint64_t *fields = g_memdup2(record.fields, record.nr_fields * sizeof(*fields));
	g_autofree uint64_t *values = g_memdup2(record.values, record.nr_values * sizeof(*values));
	g_autofree const char **texts = g_memdup2(record.texts, record.nr_texts * sizeof(*texts));

	record.fields = fields;
	record.values = values;
	record.texts = texts;
	/* Fields get half of the changes. */
	switch (rand_r(seed) % 2 ? FIELD : rand_r(seed) % NR_CHANGES) {
	case FIELD:
		change_one(fields, record.nr_fields, seed);
		break;
	case VALUE:
		change_one(values, record.nr_values, seed);
		break;
	case TEXT:
		change_text(texts, record.nr_texts, seed);
		break;
	case TIME:
		record.time_ns = other_number(record.time_ns, seed);
		break;
	case TRACK:
		record.track = rand_r(seed) % NR_SMALL;
		break;
	case KIND:
		record.kind = 1 + rand_r(seed) % (PMU_RECORD_USE + 1);
		break;
	case SHORTEN:
		record.nr_values = rand_r(seed) % (record.nr_values + 1);
		record.nr_texts = rand_r(seed) % (record.nr_texts + 1);
		break;
	case REPEAT:
		pmu_writer_add(writer, &record);
		break;
	default:
		return;
	}
	pmu_writer_add(writer, &record);
}

/* Changes a record in about @odds.  Returns how many there were. */
static size_t copy(int from, int to, size_t odds, unsigned int *seed)
{
	const struct pmu_record *record = NULL;
	struct pmu_reader *reader = NULL;
	struct pmu_writer *writer = NULL;
	size_t nr = 0;
	int err;

	lseek(from, 0, SEEK_SET);
	lseek(to, 0, SEEK_SET);
	err = pmu_reader_open(&reader, from) ?: pmu_writer_open(&writer, to);
	for (; !err && !(err = pmu_reader_next(reader, &record)) && record; nr++) {
		if (odds && rand_r(seed) % odds == 0)
			add_changed(writer, *record, seed);
		else
			pmu_writer_add(writer, record);
	}
	if (writer && err)
		pmu_writer_flush(writer);
	else if (writer)
		pmu_writer_finish(writer);
	pmu_writer_close(writer);
	pmu_reader_close(reader);
	return nr;
}

size_t mutate_record(uint8_t *file, size_t size, size_t max_size, unsigned int seed)
{
	int from = input_file(file, size), to = input_file(file, 0);
	size_t nr = copy(from, to, 0, &seed);

	/* A few changes at once, since most have no effect. */
	if (nr)
		copy(from, to, nr / 3 + 1, &seed);
	size = lseek(to, 0, SEEK_CUR);
	if (!nr || size > max_size || pread(to, file, size, 0) != (ssize_t)size)
		size = 0;
	close(from);
	close(to);
	return size;
}
