// SPDX-License-Identifier: MIT
/* The events that can be counted here.  The only proof is to open each. */
#include "base/error.h"
#include "event/event.h"
#include "event/model.h"
#include "session/guard.h"

enum proof {
	UNTRIED,
	OPENS,
	FORBIDDEN
};

struct listing {
	struct pmui_topology *topology;
	enum proof tracepoints[PMUI_LEVELS_ALL + 1]; /* by the levels that they need */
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
	pmui_session_seize(session);
	pmui_session_close_descriptors(session);
	pmui_session_leave(session);
	ret = listing->visit(pmu_session_event(session, 0), listing->data);
	pmu_session_close(session);
	return ret;
}

static int prove(enum proof *proof, const char *name, const struct listing *listing)
{
	struct pmu_session *session;
	int err = pmu_session_open(&session, name, &listing->options);

	pmu_session_close(session);
	if (!err || err == -EACCES)
		*proof = err ? FORBIDDEN : OPENS;
	return is_about_the_event(err) ? 0 : err;
}

/* Closing a tracepoint takes tens of milliseconds, so one that opens vouches for its like. */
static int visit_tracepoint(const char *name, void *data)
{
	struct listing *listing = data;
	struct pmui_event event;
	enum proof *proof;
	int err;

	err = pmui_event_resolve(&event, name, listing->options.levels, listing->topology);
	if (err)
		return is_about_the_event(err) ? 0 : err;
	proof = &listing->tracepoints[event.levels];
	if (*proof == UNTRIED)
		err = prove(proof, name, listing);
	return *proof == OPENS ? listing->visit(&event.info, listing->data) : err;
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
	struct pmui_topology topology;
	struct listing listing = { .topology = &topology, .visit = visit, .data = data };
	const struct pmui_name_visitor visitor = { .visit = visit_if_it_opens, .data = &listing };
	const struct pmui_name_visitor tracer = { .visit = visit_tracepoint, .data = &listing };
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
	if (!ret && !listing.options.model)
		ret = pmui_event_walk_tracepoints(&topology, &tracer);
	pmui_topology_release(&topology);
	return ret;
}
