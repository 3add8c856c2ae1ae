// SPDX-License-Identifier: MIT
/* Opens, closes and describes a session. */
#include <stdlib.h>

#include "backend/sampler.h"
#include "base/cancel.h"
#include "base/error.h"
#include "event/model.h"
#include "session/guard.h"
#include "session/shortcut.h"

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
	err = pmui_gauges_load(session);
	if (!err)
		err = pmui_members_create(session, events);
	if (!err)
		err = pmui_gauges_bind(session);
	session->nr_events = session->nr_members;
	return err;
}

static int set_up(struct pmu_session *session, const char *events,
		  const struct pmu_options *options)
{
	int cancel_state = pmui_cancel_defer();
	int err;

	err = pmui_options_import(&session->options, options);
	if (!err)
		err = choose_machine(session);
	if (!err)
		err = pmui_targets_choose(session);
	if (!err)
		err = choose_events(session, events);
	if (!err && session->options.sampling)
		err = pmui_sampling_set_up(session);
	if (!err)
		err = pmui_targets_complete(session);
	if (!err)
		err = pmui_session_arrange(session);
	if (!err && session->options.flags & PMU_SESSION_PROCESS)
		err = pmui_session_attach_process(session);
	if (!err && session->sampler)
		pmui_sampling_conclude(session);
	if (!err)
		err = pmui_session_start_shared_rows(session);
	pmui_cancel_restore(cancel_state);
	return err;
}

int pmu_session_open(struct pmu_session **session, const char *events,
		     const struct pmu_options *options)
{
	struct pmu_session *new;
	int err;

	if (!session)
		return pmui_fail_null("place for the session");
	*session = NULL;
	err = pmui_session_create(&new);
	if (err)
		return err;
	pmui_topology_init(&new->topology, PMUI_SYSFS);

	err = set_up(new, events, options);
	if (!err)
		pmui_shortcut_open(new);
	pmui_session_leave(new);
	if (err)
		pmu_session_close(new);
	else
		*session = new;
	return err;
}

void pmui_session_close_descriptors(struct pmu_session *session)
{
	int cancel_state = pmui_cancel_defer();

	pmui_rows_close(session);
	pmui_cgroups_close(session->cgroups, session->nr_cgroups);
	session->cgroups = NULL;
	session->nr_cgroups = 0;
	pmui_cancel_restore(cancel_state);
}

static void release(struct pmu_session *session)
{
	pmui_session_close_descriptors(session);
	pmui_rows_truncate(session, 0);
	pmui_plans_release(session);
	pmui_gauges_release(session);
	for (size_t i = 0; i < session->nr_members; i++)
		free(session->members[i].explanation);
	pmui_topology_release(&session->topology);
	pmui_list_release(&session->list);
	free(session->sampler);
	free(session->readings);
	free(session->members);
	free(session->rows);
}

int pmu_session_close(struct pmu_session *session)
{
	int err;

	if (!session)
		return 0;
	err = pmui_session_seize(session);
	if (err)
		return err;
	err = pmui_handle_retire(&pmui_sessions, session);
	if (!err)
		release(session);
	pmui_session_leave(session);
	if (!err)
		pmui_handle_recycle(&pmui_sessions, session);
	return err;
}

enum pmu_backend pmu_session_backend(const struct pmu_session *session)
{
	return pmui_session_check(session) ? PMU_BACKEND_AUTO : session->backend->id;
}

size_t pmu_session_nr_rows(const struct pmu_session *session)
{
	size_t nr;

	if (pmui_session_enter(session))
		return 0;
	nr = session->nr_rows;
	pmui_session_leave(session);
	return nr;
}

size_t pmu_session_nr_events(const struct pmu_session *session)
{
	return pmui_session_check(session) ? 0 : session->nr_events;
}

const struct pmu_event *pmu_session_event(const struct pmu_session *session, size_t index)
{
	return index < pmu_session_nr_events(session) ? &session->members[index].event.info : NULL;
}

const char *pmu_session_notice(const struct pmu_session *session)
{
	if (pmui_session_check(session))
		return NULL;
	if (session->sampler)
		return *session->sampler->notice ? session->sampler->notice : NULL;
	if (!session->joint_plan->nr_sets || session->options.model)
		return NULL;
	return pmui_model_notice(&session->topology);
}
