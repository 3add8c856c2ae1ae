/* SPDX-License-Identifier: MIT */
/* Threads' waits for each other, each with who ended it, and their time off the CPU. */
#ifndef PFMON_VIEW_SYNC_WAIT_H
#define PFMON_VIEW_SYNC_WAIT_H

#include "model/recording.h"

#define NO_WAITS "no waits of threads; pfmon record --sync records them"

#define NR_WAIT_KINDS (PMU_WAIT_SEMAPHORE + 1)

struct wait {
	const struct track *track;
	enum pmu_wait_kind code; /* NR_WAIT_KINDS if it is not known */
	const char *kind;	 /* such as "mutex".  Equal ones have the same address */
	const char *name;	 /* such as "mutex wait"; likewise */
	uint64_t object;	 /* its address, or 0 */
	const struct location *location;
	uint64_t begin_ns;
	uint64_t end_ns;
	bool is_unfinished;

	/* The rest is 0 or NULL where nobody ended it, or it is not known. */
	pid_t waker_tid;
	const struct thread *waker;
	const struct location *waker_location;
	const char *waker_region; /* its innermost then, or else the last that it left meanwhile */
	uint64_t woken_ns;	  /* within the wait */
};

struct off_cpu {
	const struct track *track;
	uint64_t begin_ns;
	uint64_t end_ns;
	bool was_preempted; /* it was ready to run; or else it slept */
};

static inline struct off_cpu off_cpu_of(const struct track *track, const struct pmu_record *record)
{
	return (struct off_cpu){ track, record->time_ns,
				 time_add(record->time_ns, record->fields[PMU_OFF_CPU_DURATION_NS]),
				 record->fields[PMU_OFF_CPU_WAS_PREEMPTED] };
}

/* A waker's records may come later, so @visit gets a file's waits at its end, as they were heard. */
struct wakeups *wakeups_new(const struct recording *recording,
			    void (*visit)(void *data, const struct wait *wait), void *data);
void wakeups_free(struct wakeups *wakeups);

/* For a listener, which passes every record. */
void wakeups_hear(struct wakeups *wakeups, const struct track *track,
		  const struct pmu_record *record);

#endif /* PFMON_VIEW_SYNC_WAIT_H */
