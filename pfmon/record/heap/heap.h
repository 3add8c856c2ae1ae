/* SPDX-License-Identifier: MIT */
/* The source of allocations and frees. */
#ifndef PFMON_RECORD_HEAP_HEAP_H
#define PFMON_RECORD_HEAP_HEAP_H

#include "record/stream.h"

/* The id of the live allocation that begins at @address in the stream's process, or 0. */
uint64_t heap_block_at(const struct stream *stream, uint64_t address);

#endif /* PFMON_RECORD_HEAP_HEAP_H */
