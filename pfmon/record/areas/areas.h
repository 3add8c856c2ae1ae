/* SPDX-License-Identifier: MIT */
/*
 * Which area an address of a process belonged to, at a time.  The source behind this has the
 * tracer report blocks and mappings, and writes each AREA record when it is first needed.
 * All of it is for the collector's own thread.
 */
#ifndef PFMON_RECORD_AREAS_AREAS_H
#define PFMON_RECORD_AREAS_AREAS_H

#include "record/capture.h"

/* Before the command is forked: has the tracer keep the map for pfmon_area_find(). */
int areas_want_keys(const struct capture *capture);

/* Reads up on a process while it is still there, unless its tracer has told of it.  Cheap. */
void areas_meet(struct capture *capture, pid_t pid);

/*
 * The id of an AREA, never 0.  The map only moves forward, so ask in the order of time, and
 * only about times before the rings were last drained.  A late question gets a later answer.
 */
uint32_t areas_find(struct capture *capture, pid_t pid, uint64_t address, uint64_t time_ns);

/*
 * The same for a sum that was made in the process, under a key from pfmon_area_find().
 * @address is any in its page.  It may be asked in any order, once the ring's earlier
 * records have been read, and does not move the map.
 */
uint32_t areas_find_key(struct capture *capture, pid_t pid, uint64_t key, uint64_t address,
			uint64_t time_ns);

/* No more will be asked about earlier times.  Until this, the changes since then are kept. */
void areas_settle(struct capture *capture, uint64_t time_ns);

#endif /* PFMON_RECORD_AREAS_AREAS_H */
