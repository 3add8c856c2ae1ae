/* SPDX-License-Identifier: MIT */
/* Whole reads and writes, which wait even if someone has made the descriptor non-blocking. */
#ifndef PMUI_RECORD_STREAM_H
#define PMUI_RECORD_STREAM_H

#include <sys/types.h>

/* Returns fewer than @size only at the end of the file, or -errno. */
ssize_t pmui_stream_read(int fd, void *bytes, size_t size);

int pmui_stream_write(int fd, const void *bytes, size_t size);

#endif
