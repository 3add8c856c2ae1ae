// SPDX-License-Identifier: MIT
/* A changed byte seldom passes a checksum, so most changes are to a record or an unpacked chunk. */
#include <endian.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "fuzz/fuzzer.h"
#include "record/format.h"

#define MAX_CHUNK (64 << 10)

/* Of so many changes, one is to the file's own bytes, and one to a chunk's. */
#define NR_SHARES 8

struct frame {
	size_t offset;
	size_t size; /* 0 for none */
};

static struct frame choose_frame(const uint8_t *file, size_t size, unsigned int seed)
{
	size_t offset = sizeof(struct pmui_file_header);
	struct frame chosen = { 0 };
	uint32_t length;

	for (unsigned int nr = 1; offset + sizeof(length) <= size; nr++) {
		memcpy(&length, file + offset, sizeof(length));
		length = le32toh(length);
		offset += sizeof(length);
		if (length > size - offset)
			break;
		if (rand_r(&seed) % nr == 0)
			chosen = (struct frame){ offset, length };
		offset += length;
	}
	return chosen;
}

/* Returns the size of the new frame, or one of zstd's errors. */
static size_t mutate_frame(uint8_t *result, const uint8_t *frame, size_t size)
{
	static uint8_t chunk[MAX_CHUNK];
	static ZSTD_CCtx *zstd;

	size = ZSTD_decompress(chunk, sizeof(chunk), frame, size);
	if (ZSTD_isError(size))
		return size;
	size = LLVMFuzzerMutate(chunk, size, sizeof(chunk));
	zstd = zstd ?: ZSTD_createCCtx();
	ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
	return ZSTD_compress2(zstd, result, ZSTD_COMPRESSBOUND(MAX_CHUNK), chunk, size);
}

static void replace_frame(uint8_t *file, size_t size, struct frame old, const uint8_t *frame,
			  size_t frame_size)
{
	uint32_t length = htole32(frame_size);
	uint8_t *place = file + old.offset;

	memmove(place + frame_size, place + old.size, size - old.offset - old.size);
	memcpy(place, frame, frame_size);
	memcpy(place - sizeof(length), &length, sizeof(length));
}

/* Returns the new size, or 0 if nothing has changed. */
static size_t mutate_chunk(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	static uint8_t frame[ZSTD_COMPRESSBOUND(MAX_CHUNK)];
	struct frame old = choose_frame(data, size, seed);
	size_t new_size;

	if (!old.size)
		return 0;
	new_size = mutate_frame(frame, data + old.offset, old.size);
	if (ZSTD_isError(new_size) || size - old.size + new_size > max_size)
		return 0;
	replace_frame(data, size, old, frame, new_size);
	return size - old.size + new_size;
}

static size_t mutate_recording(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	unsigned int share = rand_r(&seed) % NR_SHARES;
	size_t new_size = 0;

	if (share == 1)
		new_size = mutate_chunk(data, size, max_size, seed);
	else if (share)
		new_size = mutate_record(data, size, max_size, seed);
	return new_size ?: LLVMFuzzerMutate(data, size, max_size);
}

/* Changes one of the recordings in @data. */
static size_t mutate_recordings(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	size_t first = first_recording_size(data, size), rest = size - first;
	g_autofree uint8_t *others = g_memdup2(data + first, rest);

	if (rest && rand_r(&seed) % 2)
		return first + mutate_recordings(data + first, rest, max_size - first, seed);
	first = mutate_recording(data, first, max_size - rest, seed);
	if (rest)
		memcpy(data + first, others, rest);
	return first + rest;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	if (size > max_size || size < strlen(PMUI_FILE_MAGIC) ||
	    memcmp(data, PMUI_FILE_MAGIC, strlen(PMUI_FILE_MAGIC)) != 0)
		return LLVMFuzzerMutate(data, size, max_size);
	return mutate_recordings(data, size, max_size, seed);
}
