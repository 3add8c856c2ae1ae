// SPDX-License-Identifier: MIT
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "record/decode.h"
#include "record/error.h"
#include "record/stream.h"

#define PERF_MAGIC "PERFILE2"

struct buffer {
	uint8_t *bytes;
	size_t size;
};

struct pmu_reader {
	int fd;
	int failure;
	bool is_at_end;
	uint64_t offset;
	uint64_t chunk_offset;
	uint32_t frame_size;
	/* The step that found no memory.  It is taken up again, since a pipe cannot go back. */
	int (*postponed)(struct pmu_reader *reader);
	ZSTD_DCtx *zstd;
	struct buffer packed;
	struct buffer chunk;
	struct pmui_decoder decoder;
};

/* -ENODATA if the file ends first.  Sets no message. */
static int read_all(struct pmu_reader *reader, void *bytes, size_t size)
{
	ssize_t done = pmui_stream_read(reader->fd, bytes, size);

	if (done < 0)
		return done;
	reader->offset += done;
	return (size_t)done < size ? -ENODATA : 0;
}

static int explain(const struct pmu_reader *reader, int err)
{
	if (err == -ENODATA && !reader->offset)
		return pmui_record_fail(err, "it is empty");
	if (err == -ENODATA)
		return pmui_record_fail(err,
					"it is incomplete: it was cut short, or its writer was "
					"killed or ran out of space");
	if (err == -EBADMSG)
		return pmui_record_fail(err, "it is damaged from byte %" PRIu64 " on",
					reader->chunk_offset);
	return pmui_record_fail(err, "%s", strerror(-err));
}

static int read_header(struct pmu_reader *reader)
{
	struct pmui_file_header header = { .magic = PMUI_FILE_MAGIC };
	int err = read_all(reader, &header, sizeof(header));

	if (!memcmp(header.magic, PERF_MAGIC, sizeof(header.magic)))
		return pmui_record_fail(-ENOEXEC,
					"it is perf's, not a pfmon recording; use perf report");
	if (memcmp(header.magic, PMUI_FILE_MAGIC, sizeof(header.magic)) != 0 ||
	    (!err && !header.version))
		return pmui_record_fail(-ENOEXEC, "it is not a pfmon recording");
	if (err)
		return explain(reader, err);
	if (le32toh(header.version) > PMUI_FILE_VERSION || header.features)
		return pmui_record_fail(-EPROTO,
					"a newer pfmon made it, in version %u of the format with "
					"features %#x, and this one reads version %u; upgrade",
					le32toh(header.version), le32toh(header.features),
					PMUI_FILE_VERSION);
	return 0;
}

int pmu_reader_open(struct pmu_reader **reader, int fd)
{
	int err;

	if (!reader)
		return pmui_record_fail_null();
	*reader = calloc(1, sizeof(**reader));
	if (!*reader)
		return pmui_record_fail_memory();
	(*reader)->fd = fd;
	(*reader)->zstd = ZSTD_createDCtx();
	err = (*reader)->zstd ? read_header(*reader) : pmui_record_fail_memory();
	if (err) {
		pmu_reader_close(*reader);
		*reader = NULL;
	}
	return err;
}

void pmu_reader_close(struct pmu_reader *reader)
{
	if (!reader)
		return;
	ZSTD_freeDCtx(reader->zstd);
	pmui_decoder_release(&reader->decoder);
	free(reader->packed.bytes);
	free(reader->chunk.bytes);
	free(reader);
}

/* @size comes from the file. */
static int make_room(struct buffer *buffer, unsigned long long size)
{
	if (!size || size > PMUI_CHUNK_MAX)
		return -EBADMSG;
	if (size <= buffer->size)
		return 0;
	free(buffer->bytes);
	buffer->bytes = malloc(size);
	buffer->size = buffer->bytes ? size : 0;
	return buffer->bytes ? 0 : -ENOMEM;
}

/* libzstd would also take its obsolete formats, and frames that cannot be checked. */
static bool is_checked_frame(const uint8_t *bytes, size_t size)
{
	uint32_t magic = htole32(ZSTD_MAGICNUMBER);

	return size > sizeof(magic) && !memcmp(bytes, &magic, sizeof(magic)) &&
	       bytes[sizeof(magic)] & PMUI_FRAME_HAS_CHECKSUM &&
	       ZSTD_findFrameCompressedSize(bytes, size) <= size;
}

static int unpack(struct pmu_reader *reader)
{
	size_t packed_size = reader->frame_size;
	unsigned long long size = ZSTD_getFrameContentSize(reader->packed.bytes, packed_size);
	int err = make_room(&reader->chunk, size);

	reader->postponed = err == -ENOMEM ? unpack : NULL;
	if (err)
		return err;
	if (ZSTD_decompressDCtx(reader->zstd, reader->chunk.bytes, size, reader->packed.bytes,
				packed_size) != size)
		return -EBADMSG;
	pmui_decoder_start(&reader->decoder, reader->chunk.bytes, size);
	return 0;
}

static int read_frame(struct pmu_reader *reader)
{
	size_t size = reader->frame_size;
	uint64_t start = reader->offset;
	int err = make_room(&reader->packed, size);

	reader->postponed = err == -ENOMEM ? read_frame : NULL;
	if (!err)
		err = read_all(reader, reader->packed.bytes, size);
	if (err && err != -ENODATA)
		return err;
	if (!is_checked_frame(reader->packed.bytes, reader->offset - start))
		return err ?: -EBADMSG;
	/* If the frame is all there, it is the size that is wrong. */
	return err ? -EBADMSG : unpack(reader);
}

/* Of two recordings joined together, the first must not pass for the whole. */
static int read_end(struct pmu_reader *reader)
{
	char byte;
	int err;

	reader->chunk_offset = reader->offset;
	err = read_all(reader, &byte, sizeof(byte));
	reader->is_at_end = err == -ENODATA;
	return reader->is_at_end ? 0 : err ?: -EBADMSG;
}

static int read_chunk(struct pmu_reader *reader)
{
	uint32_t size = 0;
	int err;

	reader->chunk_offset = reader->offset;
	err = read_all(reader, &size, sizeof(size));
	if (err)
		return err;
	reader->frame_size = le32toh(size);
	return reader->frame_size == PMUI_CHUNK_END ? read_end(reader) : read_frame(reader);
}

/* The file may have grown, so this goes back to the chunk that was cut short.  A pipe has not. */
static void resume(struct pmu_reader *reader)
{
	if (lseek(reader->fd, -(off_t)(reader->offset - reader->chunk_offset), SEEK_CUR) < 0)
		return;
	reader->offset = reader->chunk_offset;
	reader->failure = 0;
}

int pmu_reader_next(struct pmu_reader *reader, const struct pmu_record **record)
{
	if (!reader || !record)
		return pmui_record_fail_null();
	*record = NULL;
	if (reader->failure == -ENODATA)
		resume(reader);
	else if (reader->failure && reader->postponed)
		reader->failure = reader->postponed(reader);
	else if (reader->failure && reader->decoder.owes_texts)
		reader->failure = 0;
	if (pmui_decoder_is_done(&reader->decoder) && !reader->failure && !reader->is_at_end)
		reader->failure = read_chunk(reader);
	if (!reader->failure && !reader->is_at_end)
		reader->failure = pmui_decoder_next(&reader->decoder);
	if (reader->failure)
		return explain(reader, reader->failure);
	*record = reader->is_at_end ? NULL : &reader->decoder.record;
	return 0;
}
