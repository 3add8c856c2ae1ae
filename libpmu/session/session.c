// SPDX-License-Identifier: MIT
/* A session's life: open, start, stop and close. */
#include <stdlib.h>

#include "base/error.h"
#include "event/model.h"
#include "session/session.h"

static int allocate_readings(struct pmu_session *session)
{
	size_t nr;

	session->nr_slots = session->topology.nr_types ? session->topology.nr_types : 1;
	nr = pmui_reading_index(session, session->max_members, 0) + 1;
	session->readings = calloc(nr, sizeof(*session->readings));
	session->baseline = calloc(nr, sizeof(*session->baseline));
	return session->readings && session->baseline ? 0 : pmui_fail_memory();
}

static int choose_machine(struct pmu_session *session)
{
	if (!session->options.model)
		return pmui_backend_choose(&session->backend, session->options.backend);

	session->backend = &pmui_perf_event_backend;
	return pmui_model_pretend(&session->topology, session->options.model);
}

static int choose_events(struct pmu_session *session, const char *events)
{
	int err;

	if (!events && !session->options.metrics)
		return pmui_fail_null("event list");
	err = pmui_gauges_load(session)			   ?:
		      pmui_members_create(session, events) ?:
							     pmui_gauges_bind(session);
	session->nr_events = session->nr_members;
	return err;
}

static int set_up(struct pmu_session *session, const char *events,
		  const struct pmu_options *options)
{
	int err;

	err = pmui_options_import(&session->options, options);
	if (!err)
		err = choose_machine(session);
	if (!err)
		err = pmui_rows_create(session);
	if (!err)
		err = choose_events(session, events);
	if (!err)
		err = allocate_readings(session);
	return err ? err : pmui_session_arrange(session);
}

int pmu_session_open(struct pmu_session **session, const char *events,
		     const struct pmu_options *options)
{
	int err;

	if (!session)
		return pmui_fail_null("place for the session");
	*session = NULL;
	*session = calloc(1, sizeof(**session));
	if (!*session)
		return pmui_fail_memory();
	pmui_topology_init(&(*session)->topology, PMUI_SYSFS);

	err = set_up(*session, events, options);
	if (err) {
		pmu_session_close(*session);
		*session = NULL;
	}
	return err;
}

void pmu_session_close(struct pmu_session *session)
{
	if (!session)
		return;
	pmui_rows_close(session);
	pmui_plans_release(session);
	pmui_gauges_release(session);
	for (size_t i = 0; i < session->nr_members; i++)
		free(session->members[i].explanation);
	pmui_topology_release(&session->topology);
	pmui_list_release(&session->list);
	free(session->baseline);
	free(session->readings);
	free(session->members);
	free(session->rows);
	free(session);
}

int pmui_session_check_counts(const struct pmu_session *session)
{
	if (!session)
		return pmui_fail_null("session");
	if (session->options.flags & PMU_SESSION_PLAN_ONLY)
		return pmui_fail(-ENOTCONN, "this session only holds a plan, and counts nothing");
	return 0;
}

int pmu_session_start(struct pmu_session *session)
{
	int ret = pmui_session_check_counts(session);

	if (ret)
		return ret;
	for (size_t kind = 0; kind < PMUI_NR_INSTANCES; kind++) {
		for (size_t row = 0; row < session->nr_rows; row++) {
			struct pmui_instance *instance = session->rows[row].instances[kind];
			int err = instance ? instance->backend->start(instance) : 0;

			if (err)
				return err;
		}
	}
	return 0;
}

/* One instance that fails to stop is no reason to leave the others running. */
int pmu_session_stop(struct pmu_session *session)
{
	int ret = pmui_session_check_counts(session);

	if (ret)
		return ret;
	for (size_t kind = PMUI_NR_INSTANCES; kind--;) {
		for (size_t row = 0; row < session->nr_rows; row++) {
			struct pmui_instance *instance = session->rows[row].instances[kind];
			int err = instance ? instance->backend->stop(instance) : 0;

			if (err)
				ret = err;
		}
	}
	return ret;
}

enum pmu_backend pmu_session_backend(const struct pmu_session *session)
{
	return session->backend->id;
}

size_t pmu_session_nr_events(const struct pmu_session *session)
{
	return session ? session->nr_events : 0;
}

const struct pmu_event *pmu_session_event(const struct pmu_session *session, size_t index)
{
	return index < pmu_session_nr_events(session) ? &session->members[index].event.info : NULL;
}

const char *pmu_session_notice(const struct pmu_session *session)
{
	if (!session || !session->joint_plan->nr_sets || session->options.model)
		return NULL;
	return pmui_model_notice(&session->topology);
}
