/* SPDX-License-Identifier: MIT */
/* One file of a recording: what one collector saw. */
#ifndef PFMON_MODEL_PART_H
#define PFMON_MODEL_PART_H

#include <errno.h>

#include "model/message.h"
#include "model/timemap.h"

/* From best to worst. */
enum integrity {
	INTEGRITY_COMPLETE,
	INTEGRITY_INCOMPLETE,
	INTEGRITY_DAMAGED
};

/* Of a file whose reading failed with @err. */
static inline enum integrity integrity_after(int err)
{
	return err == -ENODATA ? INTEGRITY_INCOMPLETE : INTEGRITY_DAMAGED;
}

struct losses {
	uint64_t samples;
	uint64_t throttles;
	uint64_t records;
	uint64_t missed; /* periods that ended without a sample */
	uint64_t tracks; /* that lack an unknown number of records */
};

/* Saturates, so that a loss never wraps round to none. */
static inline void losses_add(struct losses *sum, const struct losses *more)
{
	sum->samples += MIN(more->samples, UINT64_MAX - sum->samples);
	sum->missed += MIN(more->missed, UINT64_MAX - sum->missed);
	sum->throttles += MIN(more->throttles, UINT64_MAX - sum->throttles);
	sum->records += MIN(more->records, UINT64_MAX - sum->records);
	sum->tracks += MIN(more->tracks, UINT64_MAX - sum->tracks);
}

struct core_type {
	const char *name;
	const char *cpus;
};

struct part {
	guint index;
	const char *path;

	/* Known once it is open. */
	const char *host[PMU_HOST_WRITER + 1]; /* by enum pmu_host_text */
	uint64_t date_ns;
	uint64_t nr_cpus;
	uint64_t page_size; /* never 0 */
	enum pmu_backend backend;
	uint64_t start_ns; /* by its own clock */
	int rank;	   /* in MPI_COMM_WORLD, or NO_RANK.  A pipe's is known as it is read */
	guint nr_ranks;	   /* in its job; 0 if it logged no MPI */
	uint64_t job;

	/* Known as it is read. */
	const char *command; /* quoted for a shell; "" if there was none */
	GArray *core_types;  /* of struct core_type */
	GPtrArray *events;   /* of struct event, by id; the first is the unknown one */
	GArray *totals;	     /* of struct total */
	GPtrArray *notes;    /* the collector's */
	struct losses losses;
	uint64_t elapsed_ns;
	bool has_exited;
	int exit_status;
	int signal;
	enum integrity integrity;
	struct message message;	 /* that of the PMU_RECORD_MESSAGE being heard */
	uint64_t nr_allocations; /* which is the id of the PMU_RECORD_ALLOCATION being heard */

	/* The model's own. */
	struct pool *pool;
	struct input *input;
	struct timemap timemap;
	GArray *endpoints;     /* of struct endpoint: one for each PMU_RECORD_MESSAGE */
	GPtrArray *unfinished; /* the names of the calls that it ended in */
	GArray *instances;     /* by id; there may be too many to pool */
	bool has_wild_clock;
	bool is_launcher; /* of ranks that have their own files */
	union {
		struct {
			GPtrArray *names, *modules, *functions, *locations, *stacks, *tracks;
			GPtrArray *communicators, *probes, *areas;
		};
		GPtrArray *by_id[9];
	};
};

static inline const void *part_look_up(const GPtrArray *by_id, uint64_t id)
{
	return by_id->pdata[id < by_id->len ? id : 0];
}

/*
 * These serve while the part is being read.  An id that was not defined gives
 * an unknown object, so views need no checks.
 */

static inline const struct name *part_name(const struct part *part, uint64_t id)
{
	return part_look_up(part->names, id);
}

static inline const struct event *part_event(const struct part *part, uint64_t id)
{
	return part_look_up(part->events, id);
}

static inline const struct module *part_module(const struct part *part, uint64_t id)
{
	return part_look_up(part->modules, id);
}

static inline const struct function *part_function(const struct part *part, uint64_t id)
{
	return part_look_up(part->functions, id);
}

static inline const struct location *part_location(const struct part *part, uint64_t id)
{
	return part_look_up(part->locations, id);
}

static inline const struct stack *part_stack(const struct part *part, uint64_t id)
{
	return part_look_up(part->stacks, id);
}

static inline const struct track *part_track(const struct part *part, uint64_t id)
{
	return part_look_up(part->tracks, id);
}

static inline const struct communicator *part_communicator(const struct part *part, uint64_t id)
{
	return part_look_up(part->communicators, id);
}

static inline const struct probe_spec *part_probe(const struct part *part, uint64_t id)
{
	return part_look_up(part->probes, id);
}

static inline const struct area *part_area(const struct part *part, uint64_t id)
{
	return part_look_up(part->areas, id);
}

static inline const struct instance *part_instance(const struct part *part, uint64_t id)
{
	return &g_array_index(part->instances, struct instance, id < part->instances->len ? id : 0);
}

/* The rest is for the model. */

/* Takes over @input, which has just been opened. */
struct part *part_new(struct pool *pool, struct input *input);
void part_free(struct part *part);

/* Between these two, part_learn() takes each record.  It fails, unreported, past MAX_EVENTS. */
void part_begin(struct part *part);
int part_learn(struct part *part, const struct pmu_record *record);
void part_end(struct part *part);

/* Of a PMU_RECORD_THREAD or a PMU_RECORD_TRACK. */
struct thread *part_thread(struct part *part, const struct pmu_record *record);

static inline uint64_t part_elapsed(const struct part *part, const struct pmu_record *record)
{
	return record->time_ns - MIN(record->time_ns, part->start_ns);
}

#endif /* PFMON_MODEL_PART_H */
