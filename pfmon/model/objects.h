/* SPDX-License-Identifier: MIT */
/*
 * What a recording defines, with ids turned into pointers.  What is defined alike,
 * in one file or in several, is one object, which lasts as long as the recording.
 * An @index is dense from 0, for views' own arrays.  No pointer is NULL unless it says so.
 */
#ifndef PFMON_MODEL_OBJECTS_H
#define PFMON_MODEL_OBJECTS_H

#include <stdbool.h>
#include <sys/types.h>

#include <glib.h>
#include <pmu/pmu.h>
#include <pmu/record.h>

/* Stands for whatever has no name, or was referred to and never defined. */
#define UNKNOWN_NAME "[unknown]"

/* Stands for the callers that a cut stack lacks. */
#define CUT_NAME "[cut]"

/* Every event's index is below this. */
#define MAX_EVENTS 256

#define NR_PROBE_KINDS (PMU_PROBE_WORKING_SET + 1)

struct name {
	guint index;
	const char *text;
};

struct event {
	guint index;
	unsigned int levels;
	const char *name;
	const char *unit;   /* "" if it has none */
	const char *detail; /* why it is never exact, or "" */
	double scale;
	uint64_t period; /* 0 unless it is sampled */
	uint64_t random_mask;
};

struct module {
	guint index;
	uint64_t built_ns; /* the time of the first copy that was met, or 0 */
	uint64_t kind;	   /* enum pmu_module_kind, wide enough to leave no padding */
	const char *path;
	const char *name; /* the path's last part */
	const char *build_id;
	uint64_t size;
	uint64_t mtime_ns;
};

/* A module's code that has no symbol is one function, called UNKNOWN_NAME. */
struct function {
	guint index;
	const struct module *module;
	const char *name;
	uint64_t address;
	uint64_t size;
};

struct location {
	guint index;
	const struct module *module;
	const struct function *function;
	uint64_t address;
};

struct stack {
	guint index;	 /* above its caller's, so there are no cycles */
	gboolean is_cut; /* the outermost frame had callers that could not be found */
	const struct location *location;
	const struct stack *caller; /* NULL in the outermost frame */
};

/* An object that calls ran on, as it was then.  It lasts only until its part's next record. */
struct instance {
	const char *class; /* NULL in the unknown one */
	const char *name;  /* "" if it has none */
	uint64_t serial;   /* the same in every definition of one object */
	uint64_t number;
	uint64_t address;
};

/* A way of watching memory. */
struct probe_spec {
	guint index;
	enum pmu_probe_kind kind; /* NR_PROBE_KINDS if it is not known */
	uint64_t period;
	const char *blind_spots; /* or "" */
};

/* A region of one process's memory. */
struct area {
	guint index;
	enum pmu_area_kind kind;
	const char *name;
	const struct module *module; /* these two are NULL if it has none */
	const struct stack *site;
	uint64_t start;
	uint64_t length;
};

struct thread {
	guint index;
	const char *name; /* the latest so far, or "" */
	const struct part *part;
	pid_t pid; /* these two are 0 for records that belong to no thread */
	pid_t tid;
};

/* One source's records of one thread, in the order of time. */
struct track {
	guint index;
	guint nr_events;
	const struct thread *thread;
	const struct event **events; /* whose counts its records carry */
};

/* Where a listener keeps its state for @track.  It starts as NULL. */
static inline void **track_slot(GPtrArray *slots, const struct track *track)
{
	if (track->index >= slots->len)
		g_ptr_array_set_size(slots, (gint)track->index + 1);
	return &slots->pdata[track->index];
}

/* An event's count over the whole run. */
struct total {
	const struct event *event;
	struct pmu_count count;
	const char *detail;
};

#endif /* PFMON_MODEL_OBJECTS_H */
