/* SPDX-License-Identifier: MIT */
/*
 * libpmu: counts that can be trusted, or the reason why not.
 *
 *	struct pmu_session *session;
 *	struct pmu_count counts[2];
 *
 *	pmu_session_open(&session, "instructions,cycles", NULL);
 *	pmu_session_start(session);
 *	work();
 *	pmu_session_stop(session);
 *	pmu_session_read(session, counts, 2);
 *	pmu_session_close(session);
 *
 * Calls that can fail return 0 or -errno, and pmu_error_message() then says
 * why.  The library never prints and never exits.  Besides their own errors:
 *
 * -EFAULT    a pointer is NULL
 * -EBADF     the object has been closed or freed
 * -ESTALE    the snapshot's session has been closed
 * -ECHILD    the session, or the snapshot's, was opened before fork() by the parent
 * -ENOSPC    an array is too short
 * -ERANGE    an index is too large
 * -ENOTCONN  the call does not suit the state of the session or row
 * -EPROTO    the module that was asked for has another ABI version
 * -EDEADLK   a signal handler has interrupted another call on the same session
 * -ENOMEM    there is no memory
 *
 * Calls that return no error give NULL or 0 for such an argument, and set the
 * message.  A stale pointer is recognised until 64 more of its kind are closed.
 *
 * Any thread may make any call, on the same object too, as long as none closes
 * or frees it meanwhile.  A child of fork() can only close its parent's sessions,
 * which leaves the parent's counts alone.
 *
 * Structures that the caller fills in open with their size; zero is the
 * default for every other field.  Structures that the library returns by
 * pointer belong to it, live as long as the object they came from, and may
 * gain fields at their end.
 */
#ifndef PMU_PMU_H
#define PMU_PMU_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <pmu/region.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* The library's version, such as "1.0.0". */
const char *pmu_version(void);

/*
 * The cause of the calling thread's latest failure and, where there is one,
 * the fix.  Valid until that thread's next call into the library.
 */
const char *pmu_error_message(void);

/* Counts */

/* From best to worst. */
enum pmu_status {
	PMU_STATUS_EXACT,	/* nothing was missed or scaled */
	PMU_STATUS_ESTIMATED,	/* multiplexed and scaled */
	PMU_STATUS_PARTIAL,	/* known to miss something */
	PMU_STATUS_UNAVAILABLE, /* there is no value */
};

/* Why a count is not exact.  New reasons are added at the end. */
enum pmu_reason {
	PMU_REASON_NONE,
	PMU_REASON_MULTIPLEXED,	 /* it took turns with other events */
	PMU_REASON_NEVER_RAN,	 /* its turn never came */
	PMU_REASON_CORE_TYPE,	 /* some core types lack the event */
	PMU_REASON_EVICTED,	 /* another user took its counter */
	PMU_REASON_HOTPLUG,	 /* a CPU went away or came back */
	PMU_REASON_LOST_THREADS, /* some threads could not be followed */
	PMU_REASON_KERNEL_LEVEL, /* counting in the kernel was not permitted */
	PMU_REASON_NOT_PERMITTED,
	PMU_REASON_NO_PMU,	/* the machine exposes no PMU */
	PMU_REASON_FALSE_PMU,	/* its counters open and never move */
	PMU_REASON_UNSUPPORTED, /* the machine lacks the event */
	PMU_REASON_NO_COUNTER,	/* none was free */
	PMU_REASON_UNDEFINED,	/* a metric divides by zero */
	PMU_REASON_THROTTLED,	/* the kernel paused it, as its samples came too often */
};

struct pmu_count {
	uint64_t value;	     /* 0 if unavailable */
	uint64_t raw;	     /* what was counted, before any scaling */
	uint64_t enabled_ns; /* how long it should have counted */
	uint64_t running_ns; /* how long it did */
	uint32_t status;     /* enum pmu_status */
	uint32_t reason;     /* enum pmu_reason */
	uint64_t reserved[3];
};

/* Short, stable codes such as "exact" and "core-type".  NULL if there is none. */
const char *pmu_status_name(enum pmu_status status);
const char *pmu_reason_name(enum pmu_reason reason);

/* Events */

#define PMU_LEVEL_USER	 (1U << 0)
#define PMU_LEVEL_KERNEL (1U << 1)

/* A variant of an event in libpfm4's tables: the UMASK of "EVENT:UMASK". */
struct pmu_unit_mask {
	const char *name;
	const char *description;
	uint64_t code;
	uint64_t reserved[2];
};

struct pmu_event {
	const char *name;	 /* in a session, exactly as it was given, or its "name=" */
	const char *source;	 /* "generic", "software", or the name of a PMU or table */
	const char *description; /* NULL if there is none */
	const char *unit;	 /* NULL for a plain count */
	double scale;		 /* a value times this is in that unit */
	uint32_t levels;	 /* PMU_LEVEL_*: in a session, those that are counted */

	const struct pmu_unit_mask *unit_masks; /* all that the event has */
	size_t nr_unit_masks;
	const struct pmu_unit_mask *unit_mask; /* the one of them that was named; or NULL */
};

struct pmu_options;
struct pmu_sampling;

/*
 * Calls @visit for each event that a session with @options, which may be NULL,
 * could count, until it returns something other than 0, which is then the
 * result.  @event is valid during that call only.
 */
int pmu_event_for_each(const struct pmu_options *options,
		       int (*visit)(const struct pmu_event *event, void *data), void *data);

/*
 * Describes the one event @name, even if this machine cannot count it.  Of
 * @options, which may be NULL, only the model and the levels matter.
 * -ENOENT if it is unknown, and -EINVAL if it is malformed or a list.
 */
int pmu_event_describe(const struct pmu_event **event, const char *name,
		       const struct pmu_options *options);

/* Only for the result of pmu_event_describe().  NULL is ignored. */
int pmu_event_free(const struct pmu_event *event);

/* The machine */

enum pmu_backend {
	PMU_BACKEND_AUTO, /* $PMU_BACKEND, or else the module where it works */
	PMU_BACKEND_PERFMON,
	PMU_BACKEND_PERF_EVENT,
};

/* "auto", "perfmon" or "perf_event".  NULL if there is none. */
const char *pmu_backend_name(enum pmu_backend backend);

/* In a mask of counters, bit n is general counter n and bit 32 + n is fixed counter n. */
#define PMU_COUNTER_FIXED 32

struct pmu_core_type {
	const char *name;     /* such as "armv8_cortex_a72" or "cpu_atom" */
	const char *cpus;     /* its online CPUs, such as "0-3,8" */
	uint64_t implemented; /* its counters */
	uint64_t available;   /* those that were free when it was examined */
};

/* Names the CPU for people, and tries no counter.  With -ENOSPC, @name is cut to fit. */
int pmu_cpu_name(char *name, size_t size);

struct pmu_machine;

/* Examines the machine as @backend sees it.  Free it with pmu_machine_close(). */
int pmu_machine_open(struct pmu_machine **machine, enum pmu_backend backend);

/* NULL is ignored. */
int pmu_machine_close(struct pmu_machine *machine);

/* The back end that a session would use; never PMU_BACKEND_AUTO. */
enum pmu_backend pmu_machine_backend(const struct pmu_machine *machine);

/* Why @backend cannot count hardware events here, and the fix.  NULL only if it can. */
const char *pmu_machine_obstacle(const struct pmu_machine *machine, enum pmu_backend backend);

/* NULL past the last one.  A machine with no PMU has none. */
const struct pmu_core_type *pmu_machine_core_type(const struct pmu_machine *machine, size_t index);

/* Sessions */

/* Follow new threads and children, and keep their counts when they exit. */
#define PMU_SESSION_INHERIT	    (1U << 0)
/* Start at the target's next exec, with no call to pmu_session_start(). */
#define PMU_SESSION_START_ON_EXEC   (1U << 1)
/* Count whatever runs on `cpus`, instead of a thread. */
#define PMU_SESSION_SYSTEM_WIDE	    (1U << 2)
/* A known event that cannot be counted here reads as unavailable, instead of failing the open. */
#define PMU_SESSION_BEST_EFFORT	    (1U << 3)
/* Only work out the plan.  Such a session cannot be started or read. */
#define PMU_SESSION_PLAN_ONLY	    (1U << 4)
/* Add the usual ratios, such as instructions per cycle, of the events that are counted anyway. */
#define PMU_SESSION_DEFAULT_METRICS (1U << 5)
/*
 * With PMU_SESSION_PLAN_ONLY: instead of -EBUSY, give a plan that has a conflict and
 * no sets.  Its seats are the events in conflict, with no meaningful set or counter.
 */
#define PMU_SESSION_PLAN_ANYWAY	    (1U << 6)
/* `pid` names a process: each thread that it has now gets a row. */
#define PMU_SESSION_PROCESS	    (1U << 7)
/* Hardware events that name no level count at both, or partially at user level if they must. */
#define PMU_SESSION_ALL_LEVELS	    (1U << 8)

struct pmu_options {
	size_t size;	  /* sizeof(struct pmu_options) */
	uint32_t flags;	  /* PMU_SESSION_* */
	uint32_t backend; /* enum pmu_backend */
	/*
	 * PMU_LEVEL_*, for events that name none.  By default core hardware
	 * events count at user level, and all others at both levels.
	 */
	uint32_t levels;
	pid_t pid;	      /* the thread to count; by default the caller */
	const char *cpus;     /* such as "0,2-3"; by default every online CPU */
	const char *metrics;  /* groups of metrics, such as "ipc,caches"; they add their events */
	const char *model;    /* with PMU_SESSION_PLAN_ONLY: another CPU, such as "icx" */
	uint64_t unavailable; /* counters to plan without */
	uint64_t switch_ns;   /* the length of a set's turn; perf_event keeps to its own */
	uint32_t pass;	      /* if n: count only the plan's set n - 1, and so without turns */
	uint32_t reserved;
	/* With PMU_SESSION_SYSTEM_WIDE: count these cgroups, each apart.  The list ends with NULL. */
	const char *const *cgroups;
	const struct pmu_sampling *sampling; /* see <pmu/sample.h> */
};

struct pmu_session;

/*
 * Prepares to count @events, a comma-separated list, and leaves the session
 * stopped.  With NULL @options it counts the calling thread alone.
 *
 * Events that do not fit on the counters at once are split into the fewest sets,
 * which take turns.  "{a,b}" keeps events in one set, and events on different
 * sides of a ';' never share one.  @events may be NULL if there are metrics.
 *
 * -ENOENT      an unknown event, model, cgroup or group of metrics
 * -EOPNOTSUPP  this machine cannot count an event
 * -EBUSY       the free counters cannot hold a group, or even one event
 * -E2BIG       more than 1024 events, or an option from a later release
 * -EMFILE      the limit on open files is too low
 * -EACCES      not permitted
 * -ENODEV      the back end that was asked for is absent
 * -ESRCH       no such thread
 * -ENXIO       no such CPU, or it is offline
 * -EINVAL      a malformed list, option or file of metrics
 */
int pmu_session_open(struct pmu_session **session, const char *events,
		     const struct pmu_options *options);

/* Gives the counters back.  NULL is ignored. */
int pmu_session_close(struct pmu_session *session);

/* These two do not reset the counts, and may be repeated. */
int pmu_session_start(struct pmu_session *session);
int pmu_session_stop(struct pmu_session *session);

/* Zeroes counts and times, those of exited children too. */
int pmu_session_reset(struct pmu_session *session);

/*
 * The totals, in the order of the event list; also while running.
 * -ENOSPC if @nr_counts is less than the number of events.
 */
int pmu_session_read(struct pmu_session *session, struct pmu_count *counts, size_t nr_counts);

/* The back end that the session chose; never PMU_BACKEND_AUTO. */
enum pmu_backend pmu_session_backend(const struct pmu_session *session);

size_t pmu_session_nr_events(const struct pmu_session *session);

/* NULL past the last one. */
const struct pmu_event *pmu_session_event(const struct pmu_session *session, size_t index);

/* What the user should be told once, such as that the CPU is unknown, a line each; or NULL. */
const char *pmu_session_notice(const struct pmu_session *session);

/* As a row or a core type: all of them together. */
#define PMU_TOTAL ((size_t)-1)

/* Rows: the parts of a session that are counted apart */

/*
 * A thread with all that it passes on, a CPU, or a cgroup on a CPU.  An event
 * that only certain CPUs can read, such as energy, gets rows for those.
 */
struct pmu_row {
	int cpu;	    /* -1 for a thread */
	pid_t pid;	    /* -1 for a CPU */
	pid_t tid;	    /* -1 for a CPU */
	const char *cgroup; /* as it was given, or NULL */
};

size_t pmu_session_nr_rows(const struct pmu_session *session);

/*
 * Adds a stopped row at the end of a session on threads; with
 * PMU_SESSION_PROCESS, one for each thread.  The only other flag is
 * PMU_SESSION_START_ON_EXEC.  -ESRCH adds nothing.  After any other failure to
 * count a thread its row is still added, and makes the totals partial.
 */
int pmu_session_add_thread(struct pmu_session *session, pid_t tid, uint32_t flags);

int pmu_session_start_row(struct pmu_session *session, size_t row);
int pmu_session_stop_row(struct pmu_session *session, size_t row);

/* Gives a row's counters and descriptors back.  It keeps its counts; starting it is -ENOTCONN. */
int pmu_session_close_row(struct pmu_session *session, size_t row);

/* Plans: which hardware event sits where */

/* One event on one core type. */
struct pmu_seat {
	const char *event;
	const char *core_type;
	uint64_t code;	      /* the number that the kernel is given for it */
	uint64_t allowed;     /* the counters that could count it */
	uint32_t set;	      /* from 0 */
	uint32_t counter;     /* as a bit of a mask.  The kernel may move it to another */
	uint32_t in_conflict; /* 1 if pmu_plan_conflict() names it */
};

struct pmu_plan;

/*
 * With PMU_TOTAL, the plan that suits all of the session's CPUs.  Each row of a
 * system-wide session follows its own, which makes the most of that CPU; rows
 * with equal plans give the same pointer.  NULL past the last row.
 */
const struct pmu_plan *pmu_session_plan(const struct pmu_session *session, size_t row);

/* 0 if there is no hardware event. */
size_t pmu_plan_nr_sets(const struct pmu_plan *plan);

/* 1, or 0 if the search for a plan with fewer sets was cut short. */
int pmu_plan_is_fewest(const struct pmu_plan *plan);

/* Names a minimal set of events that do not fit at once, and why.  NULL if all fit. */
const char *pmu_plan_conflict(const struct pmu_plan *plan);

/* By core type, then by set, then in the order of the events.  NULL past the last one. */
const struct pmu_seat *pmu_plan_seat(const struct pmu_plan *plan, size_t index);

/* Metrics: formulas over events that share a set */

struct pmu_metric {
	const char *name;
	const char *group;
	const char *description; /* NULL if there is none */
	const char *unit;	 /* such as "%"; NULL for a plain number */
};

struct pmu_metric_value {
	double value;	 /* always finite; 0 if unavailable */
	uint32_t status; /* enum pmu_status: that of its worst input */
	uint32_t reason; /* enum pmu_reason */
	uint64_t reserved[2];
};

/* NULL past the last one. */
const struct pmu_metric *pmu_session_metric(const struct pmu_session *session, size_t index);

/* Snapshots: one reading of a session, in full detail */

struct pmu_snapshot;

/* Free it with pmu_snapshot_free().  Once @session is closed, that is all that works. */
int pmu_snapshot_take(struct pmu_snapshot **snapshot, struct pmu_session *session);

/* NULL is ignored. */
int pmu_snapshot_free(struct pmu_snapshot *snapshot);

/*
 * A new snapshot of what happened between two.  -EINVAL unless they are of one
 * session and in that order, and -ENOTCONN if a reset lies between them.
 */
int pmu_snapshot_difference(struct pmu_snapshot **interval, const struct pmu_snapshot *later,
			    const struct pmu_snapshot *earlier);

/* A new snapshot with only these rows, so that its PMU_TOTAL is their sum. */
int pmu_snapshot_select(struct pmu_snapshot **part, const struct pmu_snapshot *snapshot,
			const size_t *rows, size_t nr_rows);

/* NULL past the last one. */
const struct pmu_row *pmu_snapshot_row(const struct pmu_snapshot *snapshot, size_t row);

/* The name of a core type by which counts are split.  NULL past the last one. */
const char *pmu_snapshot_core_type(const struct pmu_snapshot *snapshot, size_t core_type);

/*
 * -ERANGE if there is no such row, event or core type, and -ENODATA if the
 * event is not counted there, as with a software event and a core type, or
 * energy and a thread.
 */
int pmu_snapshot_count(const struct pmu_snapshot *snapshot, size_t row, size_t event,
		       size_t core_type, struct pmu_count *count);

/*
 * A sentence on why a count is not exact, or NULL if it is.  Valid until the
 * calling thread next asks for a detail.
 */
const char *pmu_snapshot_count_detail(const struct pmu_snapshot *snapshot, size_t row,
				      size_t event);

/* -ERANGE if there is no such row or metric, and -ENODATA as above. */
int pmu_snapshot_metric(const struct pmu_snapshot *snapshot, size_t row, size_t metric,
			struct pmu_metric_value *value);

/* As pmu_snapshot_count_detail(), whose result it also replaces. */
const char *pmu_snapshot_metric_detail(const struct pmu_snapshot *snapshot, size_t row,
				       size_t metric);

/* Former names of pmu_cpu_name(), which cuts without failing here, and of the count's detail. */
int pmu_cpu_model(char *name, size_t size);
const char *pmu_snapshot_detail(struct pmu_snapshot *snapshot, size_t row, size_t event);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* PMU_PMU_H */
