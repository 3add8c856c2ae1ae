// SPDX-License-Identifier: MIT
/* The events that can be counted here.  The only proof is to open each. */
#include "base/error.h"
#include "event/event.h"
#include "session/session.h"

struct listing {
	int (*visit)(const struct pmu_event *event, void *data);
	void *data;
};

static bool is_about_the_event(int err)
{
	return err == -EOPNOTSUPP || err == -EACCES || err == -EBUSY || err == -ENOENT ||
	       err == -EINVAL;
}

static int visit_if_it_opens(const char *name, void *data)
{
	const struct listing *listing = data;
	struct pmu_session *session;
	int ret;

	ret = pmu_session_open(&session, name, NULL);
	if (ret)
		return is_about_the_event(ret) ? 0 : ret;
	/* The visitor may want the counter, but the event's strings belong to the session. */
	pmui_rows_close(session);
	ret = listing->visit(pmu_session_event(session, 0), listing->data);
	pmu_session_close(session);
	return ret;
}

int pmu_event_for_each(int (*visit)(const struct pmu_event *event, void *data), void *data)
{
	struct listing listing = { visit, data };
	const struct pmui_name_visitor visitor = { .visit = visit_if_it_opens, .data = &listing };
	const struct pmui_backend *backend;
	struct pmui_topology topology;
	int ret;

	if (!visit)
		return pmui_fail_null("visitor");
	/* A bad $PMU_BACKEND is an error, not an empty list. */
	ret = pmui_backend_choose(&backend, PMU_BACKEND_AUTO);
	if (ret)
		return ret;

	pmui_topology_init(&topology, PMUI_SYSFS);
	ret = pmui_topology_load(&topology);
	if (!ret)
		ret = pmui_event_walk_names(&topology, &visitor);
	pmui_topology_release(&topology);
	return ret;
}
