/* SPDX-License-Identifier: MIT */
/* Turns a ring's calls and returns into the recording's.  These are for a struct record_source. */
#ifndef PFMON_RECORD_CALLS_READER_H
#define PFMON_RECORD_CALLS_READER_H

#include "record/source.h"

#define CALLS_RING_KINDS                                               \
	(RING_KIND(PMUI_RECORD_CALL) | RING_KIND(PMUI_RECORD_RETURN) | \
	 RING_KIND(PMUI_RECORD_UNWOUND))

uint64_t calls_stamp(struct pmui_record header, const void *record);
int calls_read(struct stream *stream, struct pmui_record header, const void *record);
void calls_close(struct stream *stream);

#endif /* PFMON_RECORD_CALLS_READER_H */
