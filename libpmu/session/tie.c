// SPDX-License-Identifier: MIT
/*
 * A ratio of counts from different turns compares different work, so a metric's
 * events are tied into one group.  Metrics share an event for as long as the
 * joint group fits, and after that get copies of their own.
 */
#include <limits.h>
#include <stdlib.h>

#include "base/error.h"
#include "session/session.h"

static struct pmui_member *input(struct pmu_session *session, const struct pmui_gauge *gauge,
				 size_t index)
{
	return &session->members[gauge->inputs[index]];
}

static bool is_whole(struct pmu_session *session, const struct pmui_gauge *gauge)
{
	for (size_t i = 0; i < gauge->nr_inputs; i++)
		if (input(session, gauge, i)->refusal)
			return false;
	return true;
}

/* Gives @tie to the gauge's hardware events and to all that are tied to them. */
static bool join(struct pmu_session *session, const struct pmui_gauge *gauge, unsigned int tie)
{
	const struct pmui_member *first = NULL;

	for (size_t i = 0; i < gauge->nr_inputs; i++) {
		struct pmui_member *member = input(session, gauge, i);
		unsigned int old_tie = member->tie;

		if (!pmui_member_needs_counter(member))
			continue;
		first = first ? first : member;
		if (member->partition != first->partition)
			return false;

		member->tie = tie;
		for (size_t other = 0; old_tie && other < session->nr_members; other++)
			if (session->members[other].tie == old_tie)
				session->members[other].tie = tie;
	}
	return true;
}

/* Joins them if the plan then has at most @max_sets.  Returns how many it has, or -errno. */
static int try_join(struct pmu_session *session, const struct pmui_gauge *gauge, unsigned int tie,
		    const struct pmui_supply *supply, int max_sets)
{
	unsigned int *old_ties = calloc(session->nr_members, sizeof(*old_ties));
	size_t nr = session->nr_members;
	int ret = -EBUSY;

	if (!old_ties)
		return pmui_fail_memory();
	for (size_t i = 0; i < nr; i++)
		old_ties[i] = session->members[i].tie;

	if (join(session, gauge, tie))
		ret = pmui_plan_count_sets(session, supply);
	if (ret > max_sets)
		ret = -EBUSY;
	for (size_t i = 0; ret < 0 && i < nr; i++)
		session->members[i].tie = old_ties[i];
	free(old_ties);
	return ret;
}

/* Only those that are bound elsewhere need one. */
static int copy_inputs(struct pmu_session *session, struct pmui_gauge *gauge, unsigned int tie)
{
	unsigned int partition = input(session, gauge, 0)->partition;

	for (size_t i = 0; i < gauge->nr_inputs; i++) {
		struct pmui_member *original = input(session, gauge, i);
		struct pmui_member *copy;

		if (!pmui_member_needs_counter(original))
			continue;
		if (!original->tie && original->partition == partition) {
			original->tie = tie;
			continue;
		}
		copy = pmui_member_add(session, &original->event);
		if (!copy)
			return pmui_fail_too_many_events();
		copy->original = gauge->inputs[i];
		copy->partition = partition;
		copy->tie = tie;
		gauge->inputs[i] = copy - session->members;
	}
	return 0;
}

/* Nobody asked for a default metric, so it may not cost a set.  The defaults come last. */
static int tie_gauge(struct pmu_session *session, size_t index, const struct pmui_supply *supply)
{
	struct pmui_gauge *gauge = &session->gauges[index];
	unsigned int tie = PMUI_MAX_EVENTS + 1 + index;
	int ret = gauge->is_default ? pmui_plan_count_sets(session, supply) : INT_MAX;

	if (ret > 1)
		ret = try_join(session, gauge, tie, supply, ret);
	if (ret != -EBUSY)
		return ret < 0 ? ret : 0;

	gauge->is_dropped = gauge->is_default;
	return gauge->is_default ? 0 : copy_inputs(session, gauge, tie);
}

int pmui_tie_gauges(struct pmu_session *session, const struct pmui_supply *supply)
{
	/* One set needs no ties.  If no plan is possible, making it will say why. */
	int nr_sets = session->nr_gauges ? pmui_plan_count_sets(session, supply) : 0;
	int err = nr_sets == -ENOMEM ? nr_sets : 0;

	for (size_t i = 0; !err && i < session->nr_gauges; i++) {
		struct pmui_gauge *gauge = &session->gauges[i];

		if (!is_whole(session, gauge))
			gauge->is_dropped = gauge->is_default;
		else if (nr_sets > 1 && gauge->nr_inputs > 1)
			err = tie_gauge(session, i, supply);
	}
	return err;
}

void pmui_untie_gauges(struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_gauges; i++) {
		struct pmui_gauge *gauge = &session->gauges[i];

		gauge->is_dropped = false;
		for (size_t k = 0; k < gauge->nr_inputs; k++)
			gauge->inputs[k] = input(session, gauge, k)->original;
	}
	session->nr_members = session->nr_events;
	for (size_t i = 0; i < session->nr_members; i++)
		session->members[i].tie = session->members[i].group;
}
