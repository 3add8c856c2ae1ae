// SPDX-License-Identifier: MIT
/* Binds metrics to a session's events. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "session/guard.h"

#define NOT_FOUND SIZE_MAX

int pmui_gauges_load(struct pmu_session *session)
{
	const char *groups = session->options.metrics;

	return groups ? pmui_metrics_load(&session->metrics, groups) : 0;
}

static bool encodings_are_equal(const struct pmui_event *a, const struct pmui_event *b)
{
	for (size_t type = 0; type < PMUI_MAX_CORE_TYPES; type++) {
		const struct pmui_encoding *x = &a->encodings[type], *y = &b->encodings[type];

		if (x->valid != y->valid || x->perf_type != y->perf_type ||
		    x->bp_type != y->bp_type ||
		    memcmp(x->config, y->config, sizeof(x->config)) != 0)
			return false;
	}
	return a->nr_devices == b->nr_devices;
}

/* By what is counted, since an event has many names. */
static size_t find_member(const struct pmu_session *session, const struct pmui_event *event,
			  uint32_t levels)
{
	for (size_t i = 0; i < session->nr_members; i++) {
		const struct pmui_member *member = &session->members[i];

		if (!member->refusal && member->event.levels == levels &&
		    encodings_are_equal(&member->event, event))
			return i;
	}
	return NOT_FOUND;
}

static bool find_inputs(const struct pmu_session *session, struct pmui_gauge *gauge,
			const struct pmui_event *events, uint32_t levels)
{
	for (size_t i = 0; i < gauge->metric->nr_inputs; i++) {
		gauge->inputs[i] = find_member(session, &events[i], levels);
		if (gauge->inputs[i] == NOT_FOUND)
			return false;
	}
	gauge->nr_inputs = gauge->metric->nr_inputs;
	return true;
}

static int add_inputs(struct pmu_session *session, struct pmui_gauge *gauge,
		      const struct pmui_event *events)
{
	const struct pmui_list *list = &session->list;

	for (size_t i = 0; i < gauge->metric->nr_inputs; i++) {
		size_t index = find_member(session, &events[i], events[i].levels);

		if (index == NOT_FOUND) {
			struct pmui_member *member = pmui_member_add(session, &events[i]);

			if (!member)
				return pmui_fail_too_many_events();
			member->is_optional = true;
			member->partition = list->nr ? list->items[list->nr - 1].partition : 0;
			index = member->original;
		}
		gauge->inputs[gauge->nr_inputs++] = index;
	}
	return 0;
}

static int resolve_inputs(struct pmu_session *session, const struct pmui_metric *metric,
			  struct pmui_event *events)
{
	for (size_t i = 0; i < metric->nr_inputs; i++) {
		int err = pmui_member_resolve(session, &events[i], metric->inputs[i], 0);

		if (err == -EOPNOTSUPP)
			return pmui_fail(err, "%s: %s needs '%s': %s", metric->origin,
					 metric->info.name, metric->inputs[i], pmu_error_message());
		if (err)
			return pmui_fail(err, "%s: %s", metric->origin, pmu_error_message());
	}
	return 0;
}

/* The first of a metric's definitions whose events exist here is the one. */
static int bind_definition(struct pmu_session *session, struct pmui_gauge *gauge,
			   const struct pmui_metric *metric)
{
	struct pmui_event events[PMUI_MAX_METRIC_INPUTS];
	int err = resolve_inputs(session, metric, events);

	if (err == -ENOENT || err == -EOPNOTSUPP) {
		if (!gauge->explanation)
			gauge->explanation = strdup(pmu_error_message());
		return gauge->explanation ? 0 : pmui_fail_memory();
	}
	free(gauge->explanation);
	*gauge = (struct pmui_gauge){ .metric = metric };
	return err ? err : add_inputs(session, gauge, events);
}

static int bind_named(struct pmu_session *session)
{
	struct pmui_gauge *gauge = NULL;
	int err = 0;

	for (size_t i = 0; !err && i < session->metrics.nr; i++) {
		const struct pmui_metric *metric = &session->metrics.all[i];

		if (!gauge || !metric->is_alternative) {
			gauge = &session->gauges[session->nr_gauges++];
			gauge->metric = metric;
		} else if (!gauge->explanation) {
			continue;
		}
		err = bind_definition(session, gauge, metric);
	}
	return err;
}

static bool group_has_any(const struct pmu_session *session, const char *group)
{
	for (size_t i = 0; i < session->nr_gauges; i++)
		if (!session->gauges[i].explanation &&
		    !strcmp(session->gauges[i].metric->info.group, group))
			return true;
	return false;
}

static int check_groups(const struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_gauges; i++) {
		const struct pmui_gauge *gauge = &session->gauges[i];

		if (!group_has_any(session, gauge->metric->info.group))
			return pmui_fail(-EOPNOTSUPP, "cannot count any metric of '%s': %s",
					 gauge->metric->info.group, gauge->explanation);
	}
	return 0;
}

static bool has_gauge(const struct pmu_session *session, const char *name)
{
	for (size_t i = 0; i < session->nr_gauges; i++)
		if (!strcasecmp(session->gauges[i].metric->info.name, name))
			return true;
	return false;
}

/* A default appears if its events are counted anyway, all at the same levels. */
static void bind_default(struct pmu_session *session, const struct pmui_metric *metric)
{
	static const uint32_t levels[] = { PMU_LEVEL_USER, PMUI_LEVELS_ALL, PMU_LEVEL_KERNEL };
	struct pmui_gauge gauge = { .metric = metric, .is_default = true };
	struct pmui_event events[PMUI_MAX_METRIC_INPUTS];

	if (has_gauge(session, metric->info.name) || resolve_inputs(session, metric, events))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(levels); i++) {
		if (find_inputs(session, &gauge, events, levels[i])) {
			session->gauges[session->nr_gauges++] = gauge;
			return;
		}
	}
}

static bool could_have_defaults(const struct pmu_session *session)
{
	size_t nr_hardware = 0;

	for (size_t i = 0; i < session->nr_members; i++)
		nr_hardware += pmui_member_needs_counter(&session->members[i]);
	return session->options.flags & PMU_SESSION_DEFAULT_METRICS &&
	       (nr_hardware > 1 || session->metrics.nr);
}

int pmui_gauges_bind(struct pmu_session *session)
{
	struct pmui_metrics *defaults = &session->default_metrics;
	int err = could_have_defaults(session) ? pmui_metrics_load_defaults(defaults) : 0;

	if (err)
		return err;
	session->gauges = calloc(session->metrics.nr + defaults->nr + 1, sizeof(*session->gauges));
	if (!session->gauges)
		return pmui_fail_memory();

	session->nr_gauges = 0;
	err = bind_named(session);
	if (!err)
		err = check_groups(session);
	for (size_t i = 0; !err && i < defaults->nr; i++)
		bind_default(session, &defaults->all[i]);
	return err;
}

void pmui_gauges_release(struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_gauges; i++)
		free(session->gauges[i].explanation);
	free(session->gauges);
	pmui_metrics_release(&session->default_metrics);
	pmui_metrics_release(&session->metrics);
}

const struct pmu_metric *pmu_session_metric(const struct pmu_session *session, size_t index)
{
	if (pmui_session_check(session) || index >= session->nr_gauges)
		return NULL;
	return &session->gauges[index].metric->info;
}
