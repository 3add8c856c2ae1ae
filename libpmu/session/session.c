// SPDX-License-Identifier: MIT
/* Opens, closes and describes a session. */
#include <stdlib.h>

#include "base/error.h"
#include "event/model.h"
#include "session/session.h"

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
		err = pmui_targets_choose(session);
	if (!err)
		err = choose_events(session, events);
	if (!err)
		err = pmui_targets_complete(session);
	if (!err)
		err = pmui_session_arrange(session);
	if (!err && session->options.flags & PMU_SESSION_PROCESS)
		err = pmui_session_attach_process(session);
	return err ? err : pmui_session_start_shared_rows(session);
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
	pmui_rows_truncate(session, 0);
	pmui_cgroups_close(session->cgroups, session->nr_cgroups);
	pmui_plans_release(session);
	pmui_gauges_release(session);
	for (size_t i = 0; i < session->nr_members; i++)
		free(session->members[i].explanation);
	pmui_topology_release(&session->topology);
	pmui_list_release(&session->list);
	free(session->readings);
	free(session->members);
	free(session->rows);
	free(session);
}

enum pmu_backend pmu_session_backend(const struct pmu_session *session)
{
	return session->backend->id;
}

size_t pmu_session_nr_rows(const struct pmu_session *session)
{
	return session ? session->nr_rows : 0;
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
