// SPDX-License-Identifier: MIT
/* All that the reader promises of a record can be touched, and a failure has a message. */
#include <assert.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <pmu/record.h>

#include "fuzz/fuzzer.h"

static volatile uint64_t sink;

static void touch(const struct pmu_record *record)
{
	assert(record->kind >= 1 && record->kind <= 255);
	for (size_t i = 0; i < PMU_RECORD_MAX_FIELDS; i++)
		assert(i < record->nr_fields || !record->fields[i]);
	for (size_t i = 0; i < record->nr_values; i++)
		sink = record->values[i];
	for (size_t i = 0; i < record->nr_texts; i++)
		sink = strlen(record->texts[i]);
	for (size_t i = record->nr_texts; i < PMU_RECORD_MIN_TEXTS; i++)
		assert(!*record->texts[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;
	int err;

	feed_stdin(data, size);
	err = pmu_reader_open(&reader, STDIN_FILENO);
	while (!err && !(err = pmu_reader_next(reader, &record)) && record)
		touch(record);
	pmu_reader_close(reader);

	assert(!err || err == -ENOEXEC || err == -EPROTO || err == -ENODATA || err == -EBADMSG);
	assert(!err || *pmu_record_error_message());
	return 0;
}
