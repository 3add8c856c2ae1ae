/* SPDX-License-Identifier: MIT */
/* The records of one ring.  Names, events and problems are read here, and the rest by sources. */
#ifndef PFMON_RECORD_STREAM_H
#define PFMON_RECORD_STREAM_H

#include "collect/records.h"
#include "record/capture.h"

#define NR_RING_KINDS 64
#define NR_CALLERS    61

struct known_caller {
	uint64_t address;
	uint64_t found_ns;
	uint32_t location;
};

struct stream {
	struct capture *capture;
	pid_t pid;
	pid_t tid;
	GArray *name_ids;  /* from the ring's ids to the recording's, as uint32_t */
	GArray *event_ids; /* likewise, as uint64_t */
	struct journal_track track;
	void *states[NR_SOURCES]; /* each source's own */
	const struct record_source *readers[NR_RING_KINDS];
	struct known_caller callers[NR_CALLERS];
};

struct ring_reader stream_reader(struct capture *capture);

/* The recording's id for one of the ring's names; 0 if there is none. */
uint32_t stream_name(const struct stream *stream, uint32_t id);

/* The id of the location of a call that the thread made, which returns to @caller; 0 for 0. */
uint32_t stream_locate(struct stream *stream, uint64_t caller, uint64_t time_ns);

/* Fills the PMU_READING_SIZE values that a record has for one event. */
static inline void stream_put_reading(uint64_t *values, struct tally tally)
{
	values[PMU_READING_RAW] = tally.raw;
	values[PMU_READING_ENABLED_NS] = tally.enabled_ns;
	values[PMU_READING_RUNNING_NS] = tally.running_ns;
	values[PMU_READING_STATUS] = tally.status;
	values[PMU_READING_REASON] = tally.reason;
}

/* Gives the thread a track, unless it has one. */
void stream_open_track(struct stream *stream);

/* Adds @record to the thread's track. */
static inline void stream_add(struct stream *stream, struct pmu_record record)
{
	stream_open_track(stream);
	journal_put_in_track(stream->capture->journal, &stream->track, &record);
}

#endif /* PFMON_RECORD_STREAM_H */
