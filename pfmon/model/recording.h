/* SPDX-License-Identifier: MIT */
/* A recording as views see it: one or more files, read as a stream. */
#ifndef PFMON_MODEL_RECORDING_H
#define PFMON_MODEL_RECORDING_H

#include <sys/stat.h>

#include "model/notes.h"
#include "model/part.h"

/* All zeroes lets everything pass. */
struct filter {
	GArray *tids;	  /* of unsigned int, or NULL */
	uint64_t from_ns; /* since the recording began */
	uint64_t to_ns;	  /* the first time that is left out, or 0 */
	GArray *ranks;	  /* like @tids */
};

static inline bool filter_allows(const GArray *numbers, int number)
{
	for (guint i = 0; numbers && number >= 0 && i < numbers->len; i++)
		if (g_array_index(numbers, unsigned int, i) == (unsigned int)number)
			return true;
	return !numbers;
}

static inline bool filter_passes_part(const struct filter *filter, const struct part *part)
{
	return filter_allows(filter->ranks, part->rank);
}

static inline bool filter_passes_thread(const struct filter *filter, const struct thread *thread)
{
	return filter_allows(filter->tids, thread->tid) && filter_passes_part(filter, thread->part);
}

static inline bool filter_passes_time(const struct filter *filter, uint64_t time_ns)
{
	return time_ns >= filter->from_ns && (!filter->to_ns || time_ns < filter->to_ns);
}

/* How much of a stretch lies within its times. */
static inline uint64_t filter_shown_ns(const struct filter *filter, uint64_t begin_ns,
				       uint64_t end_ns)
{
	begin_ns = MAX(begin_ns, filter->from_ns);
	end_ns = MIN(end_ns, filter->to_ns ?: UINT64_MAX);
	return end_ns - MIN(begin_ns, end_ns);
}

/* What a listener hears, unless it hears all. */
static inline bool filter_passes_record(const struct filter *filter, const struct track *track,
					const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_SAMPLE || record->kind == PMU_RECORD_MARK)
		return filter_passes_time(filter, record->time_ns) &&
		       filter_passes_thread(filter, track->thread);
	return !record->track || filter_passes_thread(filter, track->thread);
}

static inline bool filter_is_set(const struct filter *filter)
{
	return filter->tids || filter->ranks || filter->from_ns || filter->to_ns;
}

/*
 * Hears each record of the threads that pass the filter, file by file, with its
 * time in ns since the recording began.  The filter's times hold back samples and
 * marks only: what has a beginning and an end is for the listener to judge.
 * The times of ranks, and the durations of their calls, are on one corrected clock.
 * With a PMU_RECORD_MESSAGE, track->thread->part->message has both of its ends.
 * Every track gets one PMU_RECORD_TRACK_END, which is its last record.
 */
struct listener {
	void (*hear)(void *data, const struct track *track, const struct pmu_record *record);
	void *data;
	bool hears_all; /* whatever the filter */
};

struct recording {
	struct filter filter; /* to be set before reading */
	bool is_live; /* likewise: it is being made, and a line of progress would be in the way */
	GPtrArray *parts; /* of struct part; a job's are in the order of their ranks */
	guint nr_ranks;	  /* in MPI_COMM_WORLD, with those that have no file; or 0 */

	/* These grow as it is read.  Each is in the order of its objects' indices. */
	const GPtrArray *events;
	const GPtrArray *threads;
	const GPtrArray *stacks;
	const GPtrArray *communicators;

	/* Known once it has been read, for every format to show. */
	enum integrity integrity;
	struct losses losses;
	struct notes faults; /* which files are incomplete or damaged */
	struct notes notes;  /* those, the losses and the collectors' notes */

	/* The model's own. */
	struct pool *pool;
	GPtrArray *strangers; /* parts that have its name, and are of another run */
};

static inline void recording_count_ranks(struct recording *recording, const struct part *part)
{
	recording->nr_ranks = MAX(recording->nr_ranks,
				  MAX(part->nr_ranks, (guint)(part->rank + 1)));
}

/* A path stands for its PATH.rankN too, and "-" is standard input.  Fails if any is no recording. */
int recording_open(struct recording **recording, const char *const *paths, size_t nr_paths);
void recording_close(struct recording *recording);

/* Feeds every listener in one pass.  Damage ends a file early, with a note. */
void recording_read(struct recording *recording, const struct listener *listeners, size_t nr);

/* Whether writing to @file would destroy part of it. */
bool recording_includes_file(const struct recording *recording, const struct stat *file);

const char *integrity_name(enum integrity integrity);

#endif /* PFMON_MODEL_RECORDING_H */
