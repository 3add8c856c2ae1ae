/* SPDX-License-Identifier: MIT */
/* The things that can be recorded.  A new one is a file, and a row in source.c. */
#ifndef PFMON_RECORD_SOURCE_H
#define PFMON_RECORD_SOURCE_H

#include "record/stream.h"

#define RING_KIND(kind) (UINT64_C(1) << (kind))

/* Any function may be NULL.  A failure has been reported, and ends the run. */
struct record_source {
	const char *one, *many; /* what its amount is of: "sample" and "samples" */
	bool is_always_on;
	unsigned int serves; /* the SOURCE_BIT()s of others that need it on */

	/* Before the session is opened and the command is forked. */
	int (*prepare)(struct capture *capture);
	/* The recording is open, and the command still held. */
	void (*begin)(struct capture *capture);
	/* Likewise, once all have begun, for what can fail. */
	int (*attach)(struct capture *capture);
	/* A descriptor that is readable when drain() is due. */
	int (*poll_fd)(const struct capture *capture);
	/* Takes what waits for it outside the program's rings. */
	int (*drain)(struct capture *capture, bool is_last_time);
	/* The program's rings have been drained too. */
	void (*digest)(struct capture *capture, bool is_last_time);
	/* The last record has been read. */
	void (*conclude)(struct capture *capture);
	/* Adds to its amount what else the summary should say. */
	void (*summarize)(const struct capture *capture, GString *line);
	/* Also after a failure to prepare. */
	void (*release)(struct capture *capture);

	/* The RING_KIND()s that it reads, as a struct ring_reader does. */
	uint64_t ring_kinds;
	uint64_t (*more_ring_kinds)(const struct capture *capture); /* that depend on prepare() */
	int (*read)(struct stream *stream, struct pmui_record header, const void *record);
	/* As in struct ring_reader.  Every source's stamps are of one clock. */
	uint64_t (*stamp)(struct pmui_record header, const void *record);
	/* The ring has ended. */
	void (*close)(struct stream *stream);
};

extern const struct record_source sample_source, mpi_source, calls_source, heap_source,
	areas_source, mem_source, sync_source, switches_source, census_source, regions_source;

/* NULL if @config leaves that one out. */
const struct record_source *source_get(const struct record_config *config, enum source_id id);

#endif /* PFMON_RECORD_SOURCE_H */
