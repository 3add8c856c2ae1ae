/* SPDX-License-Identifier: MIT */
/* The bytes of a recording, as Documentation/format.md gives them. */
#ifndef PMUI_RECORD_FORMAT_H
#define PMUI_RECORD_FORMAT_H

#include <stdint.h>

#include <pmu/record.h>

/* Whatever converts line ends or drops the top bit spoils this. */
#define PMUI_FILE_MAGIC	  "\211pfmon\r\n"
#define PMUI_FILE_VERSION 1

/* Its numbers are little-endian, as is the size before each chunk. */
struct pmui_file_header {
	char magic[sizeof(PMUI_FILE_MAGIC) - 1];
	uint32_t version;
	uint32_t features; /* each bit is one that a reader must know */
};

/* In place of a chunk's size: the recording is whole.  Not 0, which a crash can leave. */
#define PMUI_CHUNK_END 0x444e45ffU

/* In the byte that follows a Zstandard frame's magic number. */
#define PMUI_FRAME_HAS_CHECKSUM 0x04

#define PMUI_CHUNK_MAX	     (16 << 20) /* packed or not */
#define PMUI_RECORD_MAX_TEXT (8 << 20)

/* In a record's second byte, beside the number of fields. */
#define PMUI_HAS_VALUES 0x40
#define PMUI_HAS_TEXTS	0x80

#define PMUI_NR_KINDS 256

/* Each number is stored as its difference from these, which are zero at a chunk's start. */
struct pmui_previous {
	uint64_t track;
	uint64_t time_ns;
	uint64_t fields[PMUI_NR_KINDS][PMU_RECORD_MAX_FIELDS];
	uint64_t values[PMU_RECORD_MAX_VALUES];
};

/* Small differences of either sign become small numbers. */
static inline uint64_t pmui_zigzag(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t pmui_unzigzag(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

#endif
