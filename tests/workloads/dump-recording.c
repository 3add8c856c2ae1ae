// SPDX-License-Identifier: MIT
/*
 * dump-recording <FILE: prints each record as the reader gives it, one a line:
 *
 *	KIND TRACK TIME | FIELD... | VALUE... | "TEXT"...
 *
 * The reader fills up fields and texts, so those that are empty at the end are left out.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include <pmu/record.h>

static void check(int failure)
{
	if (failure)
		errx(1, "%s", pmu_record_error_message());
}

static void print_numbers(const uint64_t *numbers, uint32_t nr)
{
	for (uint32_t i = 0; i < nr; i++)
		printf(" %" PRIu64, numbers[i]);
	printf(" |");
}

static void print_record(const struct pmu_record *record)
{
	uint32_t nr_fields = record->nr_fields, nr_texts = record->nr_texts;

	while (nr_fields && !record->fields[nr_fields - 1])
		nr_fields--;
	while (nr_texts && !*record->texts[nr_texts - 1])
		nr_texts--;

	printf("%" PRIu32 " %" PRIu32 " %" PRIu64 " |", record->kind, record->track,
	       record->time_ns);
	print_numbers(record->fields, nr_fields);
	print_numbers(record->values, record->nr_values);
	for (uint32_t i = 0; i < nr_texts; i++)
		printf(" \"%s\"", record->texts[i]);
	putchar('\n');
}

int main(void)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;

	check(pmu_reader_open(&reader, STDIN_FILENO));
	for (;;) {
		check(pmu_reader_next(reader, &record));
		if (!record)
			break;
		print_record(record);
	}
	pmu_reader_close(reader);
	return 0;
}
