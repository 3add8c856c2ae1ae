// SPDX-License-Identifier: MIT
/* The events that can be counted here.  The only proof is to open each. */
#include "base/error.h"
#include "event/event.h"
#include "event/model.h"
#include "session/session.h"

struct listing {
	struct pmu_options options;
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

	ret = pmu_session_open(&session, name, &listing->options);
	if (ret)
		return is_about_the_event(ret) ? 0 : ret;
	/* The visitor may want the counter, but the event's strings belong to the session. */
	pmui_rows_close(session);
	ret = listing->visit(pmu_session_event(session, 0), listing->data);
	pmu_session_close(session);
	return ret;
}

static int load_machine(struct pmui_topology *topology, const struct pmu_options *options)
{
	const struct pmui_backend *backend;

	if (options->model)
		return pmui_model_pretend(topology, options->model);
	/* A back end that is absent is an error, not an empty list. */
	return pmui_backend_choose(&backend, options->backend) ?: pmui_topology_load(topology);
}

int pmu_event_for_each(const struct pmu_options *options,
		       int (*visit)(const struct pmu_event *event, void *data), void *data)
{
	struct listing listing = { .visit = visit, .data = data };
	const struct pmui_name_visitor visitor = { .visit = visit_if_it_opens, .data = &listing };
	struct pmui_topology topology;
	int ret;

	ret = visit ? pmui_options_import(&listing.options, options) : pmui_fail_null("visitor");
	if (ret)
		return ret;
	listing.options.flags &= ~PMU_SESSION_BEST_EFFORT;
	listing.options.metrics = NULL;

	pmui_topology_init(&topology, PMUI_SYSFS);
	ret = load_machine(&topology, &listing.options);
	if (!ret)
		ret = pmui_event_walk_names(&topology, &visitor);
	pmui_topology_release(&topology);
	return ret;
}
