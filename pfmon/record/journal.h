/* SPDX-License-Identifier: MIT */
/*
 * The recording as it is written: it numbers definitions and keeps times in order.
 * A failed write shows only at a flush, and all that follows it is discarded.
 */
#ifndef PFMON_RECORD_JOURNAL_H
#define PFMON_RECORD_JOURNAL_H

#include <glib.h>
#include <stdbool.h>

#include <pmu/pmu.h>
#include <pmu/record.h>

/* These set a record's lists from arrays, or from designated initialisers. */
#define FIELDS(...)                                  \
	.fields = (const uint64_t[]){ __VA_ARGS__ }, \
	.nr_fields = G_N_ELEMENTS(((const uint64_t[]){ __VA_ARGS__ }))
#define TEXTS(...)                                     \
	.texts = (const char *const[]){ __VA_ARGS__ }, \
	.nr_texts = G_N_ELEMENTS(((const char *const[]){ __VA_ARGS__ }))

/* One source's records of one thread.  Starts as all zeroes. */
struct journal_track {
	uint32_t id;
	uint64_t time_ns;
};

struct journal_event {
	const struct pmu_event *event;
	const char *detail; /* why it is never exact; or NULL */
	uint64_t period;
	uint64_t random_mask;
};

struct journal;

/* @name is for messages, and must outlive it. */
int journal_open(struct journal **journal, int fd, const char *name);
void journal_close(struct journal *journal);

/* Reports a failure the first time only. */
int journal_flush(struct journal *journal);

/* The same, and marks the recording as whole. */
int journal_finish(struct journal *journal);

/* Sets the time of the records that have no track, unless they are past it. */
void journal_advance(struct journal *journal, uint64_t time_ns);

/* Adds a record that has no track.  If it is a definition, the result is its id. */
uint32_t journal_add(struct journal *journal, struct pmu_record record);

void journal_open_track(struct journal *journal, struct journal_track *track, pid_t pid, pid_t tid,
			const GArray *event_ids);
void journal_close_track(struct journal *journal, struct journal_track *track);

/* Sets @record's track, and moves its time up to the track's. */
void journal_put_in_track(struct journal *journal, struct journal_track *track,
			  struct pmu_record *record);

/* Inline, since copying a record costs about as much as writing it. */
static inline void journal_add_to_track(struct journal *journal, struct journal_track *track,
					struct pmu_record record)
{
	journal_put_in_track(journal, track, &record);
}

/* Gives it an id of its own, even if another is like it. */
uint32_t journal_define_event(struct journal *journal, const struct journal_event *definition);

/* These return an id, and define only what is new. */
uint32_t journal_event(struct journal *journal, const struct journal_event *definition);
uint32_t journal_name(struct journal *journal, const char *text);

/* For whoever reads a report.  What has been said is not repeated. */
void journal_note(struct journal *journal, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A note that is also for whoever is recording. */
void journal_warn(struct journal *journal, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Each line is a warning.  NULL has none. */
void journal_warn_lines(struct journal *journal, const char *lines);

/* All of those, one a line; or NULL. */
const char *journal_warnings(const struct journal *journal);

#endif /* PFMON_RECORD_JOURNAL_H */
