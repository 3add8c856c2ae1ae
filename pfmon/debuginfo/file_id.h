/* SPDX-License-Identifier: MIT */
/* What tells one build of a program from another. */
#ifndef PFMON_DEBUGINFO_FILE_ID_H
#define PFMON_DEBUGINFO_FILE_ID_H

#include <stdint.h>

#define BUILD_ID_MAX_BYTES 64

struct file_id {
	char build_id[2 * BUILD_ID_MAX_BYTES + 1]; /* hexadecimal, or "" */
	uint64_t size;
	uint64_t mtime_ns;
};

#endif /* PFMON_DEBUGINFO_FILE_ID_H */
