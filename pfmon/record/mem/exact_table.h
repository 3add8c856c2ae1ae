/* SPDX-License-Identifier: MIT */
/* Reads one thread's table of exact sums while it is written, and takes each count once. */
#ifndef PFMON_RECORD_MEM_EXACT_TABLE_H
#define PFMON_RECORD_MEM_EXACT_TABLE_H

#include <glib.h>

#include "protocol/exact.h"

struct exact_reader;

/* Maps the table in @fd, which stays the caller's.  -EBADMSG if it is none. */
int exact_reader_open(struct exact_reader **reader, int fd);
void exact_reader_close(struct exact_reader *reader);

/* Appends to @news a struct exact_sum for each that has grown, with how much it has. */
void exact_reader_harvest(struct exact_reader *reader, GArray *news);

/* The same for the @last state of the sum at @index, which the thread has since replaced. */
int exact_reader_retire(struct exact_reader *reader, uint32_t index, struct exact_sum last,
			GArray *news);

#endif /* PFMON_RECORD_MEM_EXACT_TABLE_H */
