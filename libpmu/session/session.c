// SPDX-License-Identifier: MIT
/* A session's life: open, start, stop and close. */
#include <stdlib.h>

#include "base/error.h"
#include "session/session.h"

static int allocate_readings(struct pmu_session *session)
{
	session->nr_slots = session->topology.nr_types ? session->topology.nr_types : 1;
	session->readings = calloc(pmui_nr_readings(session), sizeof(*session->readings));
	session->baseline = calloc(pmui_nr_readings(session), sizeof(*session->baseline));
	return session->readings && session->baseline ? 0 : pmui_fail_memory();
}

static int set_up(struct pmu_session *session, const char *events,
		  const struct pmu_options *options)
{
	int err;

	err = pmui_options_import(&session->options, options);
	if (err)
		return err;
	err = pmui_backend_choose(&session->backend, session->options.backend);
	if (err)
		return err;
	err = pmui_rows_create(session);
	if (err)
		return err;
	err = pmui_members_create(session, events);
	if (err)
		return err;
	err = allocate_readings(session);
	if (err)
		return err;
	return pmui_rows_open(session);
}

int pmu_session_open(struct pmu_session **session, const char *events,
		     const struct pmu_options *options)
{
	int err;

	if (!session)
		return pmui_fail_null("place for the session");
	*session = NULL;
	if (!events)
		return pmui_fail_null("event list");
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

int pmu_session_start(struct pmu_session *session)
{
	if (!session)
		return pmui_fail_null("session");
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
	int ret = 0;

	if (!session)
		return pmui_fail_null("session");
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
	return session ? session->nr_members : 0;
}

const struct pmu_event *pmu_session_event(const struct pmu_session *session, size_t index)
{
	return index < pmu_session_nr_events(session) ? &session->members[index].event.info : NULL;
}
