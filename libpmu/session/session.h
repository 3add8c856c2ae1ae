/* SPDX-License-Identifier: MIT */
/* A session's insides.  Private to session/. */
#ifndef PMUI_SESSION_SESSION_H
#define PMUI_SESSION_SESSION_H

#include <pmu/sample.h>

#include "backend/backend.h"
#include "base/handle.h"
#include "event/list.h"
#include "metric/metric.h"
#include "session/judge.h"

struct pmui_member {
	struct pmui_event event;
	unsigned int group;	 /* as the list has it */
	unsigned int partition;	 /* likewise */
	unsigned int tie;	 /* its group, once metrics have joined some */
	size_t original;	 /* the member that it is a copy of, or else itself */
	bool is_optional;	 /* only a metric wants it */
	bool sits_out;		 /* it belongs to another pass */
	enum pmu_reason refusal; /* why it is not counted, if so */
	bool kernel_denied;
	bool is_witness;   /* if it stays 0, the PMU is false */
	char *explanation; /* of the refusal or denial */
};

/* A metric, bound to members. */
struct pmui_gauge {
	const struct pmui_metric *metric;
	bool is_default;
	bool is_dropped;   /* a default whose events could not share a set */
	char *explanation; /* if the machine lacks its events; it then has no inputs */
	size_t nr_inputs;
	size_t inputs[PMUI_MAX_METRIC_INPUTS];
};

/* The counters that a plan may use. */
struct pmui_supply {
	uint64_t types; /* a mask of the core types that it is for */
	struct pmui_counters on[PMUI_MAX_CORE_TYPES];
};

struct pmu_plan {
	struct pmui_handle handle;
	struct pmu_plan *next; /* in its session's list */
	struct pmui_supply supply;
	struct pmui_placement *placements; /* by member */
	size_t nr_sets;
	bool is_fewest;
	char *conflict;
	struct pmu_seat *seats;
	size_t nr_seats;
};

/* Instances start in this order and stop in reverse, so the module counts little of our work. */
enum pmui_instance_kind {
	PMUI_INSTANCE_PERF_EVENT,
	PMUI_INSTANCE_PERFMON,
	PMUI_NR_INSTANCES,
};

struct pmui_row {
	struct pmu_row id;
	struct pmui_target target;
	bool has_own_events;	/* those of its thread, CPU or cgroup */
	bool has_shared_events; /* those of the devices that are read on its CPU */
	bool is_closed;
	struct pmui_supply supply;
	const struct pmu_plan *plan;
	struct pmui_instance *instances[PMUI_NR_INSTANCES]; /* NULL where it has no events */
	struct pmui_watch *watch; /* NULL unless a sampler is told of its tasks */
	/* By member, then slot: what its instances wrote last, and that at the latest reset. */
	struct pmui_reading *readings;
	struct pmui_reading *baseline;
};

struct pmu_session {
	struct pmui_handle handle;
	const struct pmui_backend *backend;
	struct pmu_options options;
	struct pmui_list list;
	struct pmui_metrics metrics;
	struct pmui_metrics default_metrics;
	struct pmui_gauge *gauges;
	size_t nr_gauges;
	/* The caller's events come first; then copies, where a metric needs one in another set. */
	struct pmui_member *members;
	size_t nr_events;
	size_t nr_members;
	size_t max_members;
	struct pmu_plan *plans;
	const struct pmu_plan *joint_plan;
	const struct pmu_plan *thread_plan; /* what a thread that is added tries first */
	struct pmui_cgroup *cgroups;
	size_t nr_cgroups;
	struct pmui_row *rows;
	size_t nr_rows;
	size_t max_rows;
	size_t nr_slots; /* readings for each member and row: one a core type, and at least one */
	struct pmui_reading *readings; /* of each row in turn, less its baseline */
	uint64_t nr_resets;
	uint64_t nr_snapshots;
	struct pmui_shortcut *shortcut; /* NULL if it has none */
	struct pmui_sampler *sampler;	/* NULL unless it samples */
	bool has_witness;
	bool false_pmu;
	struct pmui_topology topology;
};

static inline size_t pmui_readings_per_row(const struct pmu_session *session)
{
	return session->max_members * session->nr_slots;
}

static inline bool pmui_member_is_counted(const struct pmui_member *member)
{
	return !member->refusal && !member->sits_out;
}

static inline enum pmu_reason pmui_member_refusal(const struct pmui_member *member)
{
	return member->sits_out ? PMU_REASON_NEVER_RAN : member->refusal;
}

static inline bool pmui_member_needs_counter(const struct pmui_member *member)
{
	return pmui_member_is_counted(member) && pmui_event_is_hardware(&member->event);
}

/* session.c: gives back all that the kernel holds for it. */
void pmui_session_close_descriptors(struct pmu_session *session);

/* options.c: checks what the caller passed, which may be NULL or from another release. */
int pmui_options_import(struct pmu_options *options, const struct pmu_options *given);
int pmui_sampling_import(struct pmu_sampling *sampling, const struct pmu_sampling *given);

/* sampling.c: gives the members their periods, and the session its sampler. */
int pmui_sampling_set_up(struct pmu_session *session);
/* Once @row's instances are open: has the sampler told of its tasks, if it needs that. */
int pmui_sampling_watch_row(struct pmu_session *session, struct pmui_row *row);
/* Once the session is open: completes the notice. */
void pmui_sampling_conclude(struct pmu_session *session);

/* control.c: fails for a session that cannot be started or read. */
int pmui_session_check_counts(const struct pmu_session *session);

/* A CPU cannot wait for a thread's exec, so a session that starts then starts these now. */
int pmui_session_start_shared_rows(struct pmu_session *session);

/* member.c: resolves the names in @events, and leaves room for the members of the metrics. */
int pmui_members_create(struct pmu_session *session, const char *events);

/* Resolves @name, and checks that some row can count it. */
int pmui_member_resolve(struct pmu_session *session, struct pmui_event *event, const char *name,
			uint32_t levels);

/* NULL if there are too many. */
struct pmui_member *pmui_member_add(struct pmu_session *session, const struct pmui_event *event);

/*
 * @member cannot be counted as it is, for the cause in @err and the error
 * message.  Returns 0 if the session can go on, with less of it or without it.
 */
int pmui_member_concede(struct pmu_session *session, struct pmui_member *member, int err);

/* gauge.c: reads the metrics; binds them to members, adding those that they need. */
int pmui_gauges_load(struct pmu_session *session);
int pmui_gauges_bind(struct pmu_session *session);
void pmui_gauges_release(struct pmu_session *session);

/* tie.c: puts each metric's events into one set of a plan under @supply; undoes that. */
int pmui_tie_gauges(struct pmu_session *session, const struct pmui_supply *supply);
void pmui_untie_gauges(struct pmu_session *session);

/*
 * plan.c: plans the members that need a counter, and adds the plan to the
 * session's.  -EBUSY if a group or an event fits nowhere; *@culprit is the event.
 */
int pmui_plan_create(struct pmu_plan **plan, struct pmu_session *session,
		     const struct pmui_supply *supply, struct pmui_member **culprit);
void pmui_plans_release(struct pmu_session *session);

/* How many sets that plan would have, or -errno. */
int pmui_plan_count_sets(struct pmu_session *session, const struct pmui_supply *supply);

/* conflict.c: why the members marked in @in_conflict cannot count at once.  The caller frees it. */
char *pmui_conflict_describe(const struct pmu_session *session, const struct pmui_supply *supply,
			     const bool *in_conflict);

/* arrange.c: plans and opens the session, as far as events can be conceded. */
int pmui_session_arrange(struct pmu_session *session);

/* The same for a row that is added later, with nothing conceded. */
int pmui_row_arrange(struct pmu_session *session, struct pmui_row *row);

/* target.c: the rows that the options ask for, as far as that is known before the events are. */
int pmui_targets_choose(struct pmu_session *session);
/* Adds rows for the shared events, and gives all rows their readings. */
int pmui_targets_complete(struct pmu_session *session);

/* row.c: a new row at the end, or NULL.  It needs readings once the session has its slots. */
struct pmui_row *pmui_row_add(struct pmu_session *session, const struct pmui_target *target);
int pmui_row_add_readings(struct pmu_session *session, struct pmui_row *row);
/* Closes and forgets all rows but the first @nr. */
void pmui_rows_truncate(struct pmu_session *session, size_t nr);

/* Opens @row's instances by its plan, which @is_proven if another row has followed it. */
int pmui_row_open(struct pmu_session *session, struct pmui_row *row, bool is_proven,
		  struct pmui_member **culprit);
void pmui_row_close(struct pmui_row *row);
void pmui_rows_close(struct pmu_session *session);

/* thread.c: replaces a new session's one thread with all of its process's. */
int pmui_session_attach_process(struct pmu_session *session);

/* read.c: brings the readings of @nr rows up to date. */
int pmui_rows_read(struct pmui_row *rows, size_t nr);

/* Leaves in @session->readings what has happened since the latest reset. */
int pmui_session_refresh(struct pmu_session *session);

/* What bears on one member's count in @nr_rows rows of @readings.  @slot may be PMU_TOTAL. */
struct pmui_evidence pmui_session_evidence(const struct pmu_session *session,
					   const struct pmui_reading *readings, size_t nr_rows,
					   size_t index, size_t slot);

#endif
