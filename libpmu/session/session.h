/* SPDX-License-Identifier: MIT */
/* A session's insides.  Private to session/. */
#ifndef PMUI_SESSION_SESSION_H
#define PMUI_SESSION_SESSION_H

#include "backend/backend.h"
#include "event/list.h"
#include "session/judge.h"

struct pmui_member {
	struct pmui_event event;
	enum pmu_reason refusal; /* why it is not counted, if so */
	bool kernel_denied;
	bool is_witness;   /* if it stays 0, the PMU is false */
	char *explanation; /* of the refusal or denial */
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
	struct pmui_instance *instances[PMUI_NR_INSTANCES]; /* NULL where it has no events */
};

struct pmu_session {
	const struct pmui_backend *backend;
	struct pmu_options options;
	struct pmui_list list;
	struct pmui_member *members;
	size_t nr_members;
	struct pmui_row *rows;
	size_t nr_rows;
	size_t nr_slots; /* readings for each event and row: one a core type, and at least one */
	struct pmui_reading *readings; /* by event, then row, then slot */
	struct pmui_reading *baseline; /* the same, at the latest reset */
	bool was_reset;
	bool has_witness;
	bool false_pmu;
	struct pmui_topology topology;
};

static inline size_t pmui_reading_index(const struct pmu_session *session, size_t event, size_t row)
{
	return (event * session->nr_rows + row) * session->nr_slots;
}

static inline size_t pmui_nr_readings(const struct pmu_session *session)
{
	return pmui_reading_index(session, session->nr_members, 0);
}

/* options.c: checks what the caller passed, which may be NULL or from another release. */
int pmui_options_import(struct pmu_options *options, const struct pmu_options *given);

/* member.c: resolves the names in @events. */
int pmui_members_create(struct pmu_session *session, const char *events);

/*
 * @member cannot be counted as it is, for the cause in @err and the error
 * message.  Returns 0 if the session can go on, with less of it or without it.
 */
int pmui_member_concede(struct pmu_session *session, struct pmui_member *member, int err);

/* row.c: finds the targets; opens their instances, as far as events can be conceded; closes them. */
int pmui_rows_create(struct pmu_session *session);
int pmui_rows_open(struct pmu_session *session);
void pmui_rows_close(struct pmu_session *session);

/* read.c: leaves in @session->readings what has happened since the latest reset. */
int pmui_session_refresh(struct pmu_session *session);

/* What bears on one of @session's counts in @readings.  @row and @slot may be PMU_TOTAL. */
struct pmui_evidence pmui_session_evidence(const struct pmu_session *session,
					   const struct pmui_reading *readings, size_t row,
					   size_t event, size_t slot);

#endif
