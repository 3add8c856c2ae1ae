// SPDX-License-Identifier: MIT
#include <endian.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "record/error.h"
#include "record/format.h"
#include "record/stream.h"

/* A chunk ends with the record that takes it past this: small enough to stay in the cache. */
#define CHUNK_SIZE (256 << 10)

/* The collector must keep up with the program, and a chunk that fills says that it is busy. */
#define USUAL_LEVEL 1
#define HASTY_LEVEL (-5)

struct pmu_writer {
	int fd;
	int failure; /* once there is one, the file takes no more */
	ZSTD_CCtx *zstd;
	uint8_t *end; /* of the records in @chunk */
	struct pmui_previous previous;
	/* Only the pages that are used take memory. */
	uint8_t chunk[PMUI_CHUNK_MAX];
	uint8_t packed[PMUI_CHUNK_MAX];
};

static inline int check(const struct pmu_writer *writer)
{
	if (!writer)
		return pmui_record_fail_null();
	if (writer->failure == -ESHUTDOWN)
		return pmui_record_fail(-ESHUTDOWN, "the recording is finished");
	if (writer->failure)
		return pmui_record_fail(writer->failure, "%s", strerror(-writer->failure));
	return 0;
}

static int write_all(struct pmu_writer *writer, const void *bytes, size_t size)
{
	writer->failure = pmui_stream_write(writer->fd, bytes, size);
	return check(writer);
}

static int begin_file(struct pmu_writer *writer)
{
	struct pmui_file_header header = { PMUI_FILE_MAGIC, .version = htole32(PMUI_FILE_VERSION) };

	writer->end = writer->chunk;
	writer->zstd = ZSTD_createCCtx();
	if (!writer->zstd)
		return pmui_record_fail_memory();
	ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
	return write_all(writer, &header, sizeof(header));
}

int pmu_writer_open(struct pmu_writer **writer, int fd)
{
	int err;

	if (!writer)
		return pmui_record_fail_null();
	*writer = calloc(1, sizeof(**writer));
	if (!*writer)
		return pmui_record_fail_memory();
	(*writer)->fd = fd;
	err = begin_file(*writer);
	if (err) {
		pmu_writer_close(*writer);
		*writer = NULL;
	}
	return err;
}

void pmu_writer_close(struct pmu_writer *writer)
{
	if (writer)
		ZSTD_freeCCtx(writer->zstd);
	free(writer);
}

static bool is_full(const struct pmu_writer *writer)
{
	return writer->end >= writer->chunk + CHUNK_SIZE;
}

int pmu_writer_flush(struct pmu_writer *writer)
{
	uint32_t prefix;
	size_t size;
	int err = check(writer);

	if (err || writer->end == writer->chunk)
		return err;
	ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel,
			       is_full(writer) ? HASTY_LEVEL : USUAL_LEVEL);
	size = ZSTD_compress2(writer->zstd, writer->packed + sizeof(prefix),
			      sizeof(writer->packed) - sizeof(prefix), writer->chunk,
			      writer->end - writer->chunk);
	if (ZSTD_isError(size))
		return pmui_record_fail_memory();
	prefix = htole32(size);
	memcpy(writer->packed, &prefix, sizeof(prefix));
	writer->end = writer->chunk;
	memset(&writer->previous, 0, sizeof(writer->previous));
	return write_all(writer, writer->packed, sizeof(prefix) + size);
}

int pmu_writer_finish(struct pmu_writer *writer)
{
	uint32_t end = htole32(PMUI_CHUNK_END);
	int err = pmu_writer_flush(writer);

	if (!err)
		err = write_all(writer, &end, sizeof(end));
	if (!err)
		writer->failure = -ESHUTDOWN;
	return err;
}

static uint8_t *put_number(uint8_t *place, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*place++ = number | 0x80;
	*place++ = number;
	return place;
}

static uint8_t *put_change(uint8_t *place, uint64_t *previous, uint64_t number)
{
	uint64_t difference = number - *previous;

	*previous = number;
	return put_number(place, pmui_zigzag(difference));
}

static uint8_t *put_changes(uint8_t *place, uint64_t *previous, const uint64_t *numbers, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		place = put_change(place, &previous[i], numbers[i]);
	return place;
}

static uint8_t *put_texts(uint8_t *place, const struct pmu_record *record)
{
	place = put_number(place, record->nr_texts);
	for (size_t i = 0; i < record->nr_texts; i++)
		place = (uint8_t *)stpcpy((char *)place, record->texts[i] ?: "") + 1;
	return place;
}

static uint8_t *put_record(uint8_t *restrict place, struct pmui_previous *restrict previous,
			   const struct pmu_record *restrict record)
{
	*place++ = record->kind;
	*place++ = record->nr_fields | (record->nr_values ? PMUI_HAS_VALUES : 0) |
		   (record->nr_texts ? PMUI_HAS_TEXTS : 0);
	place = put_change(place, &previous->track, record->track);
	place = put_change(place, &previous->time_ns, record->time_ns);
	place = put_changes(place, previous->fields[record->kind], record->fields,
			    record->nr_fields);
	if (record->nr_values)
		place = put_changes(put_number(place, record->nr_values), previous->values,
				    record->values, record->nr_values);
	return record->nr_texts ? put_texts(place, record) : place;
}

static int check_record(const struct pmu_record *record)
{
	static const struct pmu_record blank;
	size_t text_size = 0;

	if (!record || (record->nr_fields && !record->fields) ||
	    (record->nr_values && !record->values) || (record->nr_texts && !record->texts))
		return pmui_record_fail_null();
	if (!record->kind || record->kind >= PMUI_NR_KINDS)
		return pmui_record_fail(-EINVAL, "a record cannot have the kind %u", record->kind);
	if (memcmp(record->reserved, blank.reserved, sizeof(blank.reserved)) != 0)
		return pmui_record_fail(-EINVAL, "a record's reserved members must be 0");
	for (size_t i = 0; i < record->nr_texts; i++)
		text_size += strlen(record->texts[i] ?: "") + 1;
	if (record->nr_fields > PMU_RECORD_MAX_FIELDS ||
	    record->nr_values > PMU_RECORD_MAX_VALUES || text_size > PMUI_RECORD_MAX_TEXT)
		return pmui_record_fail(-E2BIG, "a record of kind %u is too large", record->kind);
	return 0;
}

int pmu_writer_add(struct pmu_writer *writer, const struct pmu_record *record)
{
	int err = check(writer);

	if (!err)
		err = check_record(record);
	if (!err && is_full(writer))
		err = pmu_writer_flush(writer);
	if (err)
		return err;
	writer->end = put_record(writer->end, &writer->previous, record);
	/* The record is in, so with no memory to pack it the chunk waits for the next call. */
	return is_full(writer) && pmu_writer_flush(writer) ? writer->failure : 0;
}
