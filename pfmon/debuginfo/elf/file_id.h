/* SPDX-License-Identifier: MIT */
/* What tells one build of a program from another. */
#ifndef PFMON_DEBUGINFO_ELF_FILE_ID_H
#define PFMON_DEBUGINFO_ELF_FILE_ID_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define BUILD_ID_MAX_BYTES 64

struct file_id {
	char build_id[2 * BUILD_ID_MAX_BYTES + 1]; /* hexadecimal, or "" */
	uint64_t size;
	uint64_t mtime_ns;
};

/* @size is libdw's: 0 for none, and -1 for an error. */
static inline void file_id_set_build(struct file_id *id, const uint8_t *bytes, ssize_t size)
{
	for (ssize_t i = 0; i < size && i < BUILD_ID_MAX_BYTES; i++)
		sprintf(&id->build_id[2 * i], "%02x", bytes[i]);
}

static inline bool file_id_matches(const struct file_id *a, const struct file_id *b)
{
	if (*a->build_id || *b->build_id)
		return strcmp(a->build_id, b->build_id) == 0;
	return a->size == b->size && a->mtime_ns == b->mtime_ns;
}

#endif /* PFMON_DEBUGINFO_ELF_FILE_ID_H */
