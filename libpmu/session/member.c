// SPDX-License-Identifier: MIT
/* A session's events, and what becomes of one that cannot be counted. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "event/event.h"
#include "session/session.h"

static int keep_explanation(struct pmui_member *member)
{
	free(member->explanation);
	member->explanation = strdup(pmu_error_message());
	return member->explanation ? 0 : pmui_fail_memory();
}

static enum pmu_reason refusal_for(const struct pmu_session *session,
				   const struct pmui_member *member, int err)
{
	switch (err) {
	case -EACCES:
		return PMU_REASON_NOT_PERMITTED;
	case -EBUSY:
		return PMU_REASON_NO_COUNTER;
	case -EOPNOTSUPP:
		if (pmui_event_is_hardware(&member->event) && !session->topology.nr_types)
			return PMU_REASON_NO_PMU;
		return PMU_REASON_UNSUPPORTED;
	default:
		return PMU_REASON_NONE;
	}
}

int pmui_member_concede(struct pmu_session *session, struct pmui_member *member, int err)
{
	struct pmui_event *event = &member->event;

	/* Levels that the caller chose are not ours to change. */
	if (err == -EACCES && event->levels_are_default && event->levels == PMUI_LEVELS_ALL) {
		event->levels = event->info.levels = PMU_LEVEL_USER;
		member->kernel_denied = !(event->traits & PMUI_TRAIT_CLOCK);
		return keep_explanation(member);
	}

	member->refusal = refusal_for(session, member, err);
	if (!member->refusal)
		return err;
	if (member->is_optional || session->options.flags & PMU_SESSION_BEST_EFFORT)
		return keep_explanation(member);
	return pmui_fail(err, "cannot %s '%s': %s", event->period ? "sample" : "count",
			 event->info.name, pmu_error_message());
}

/*
 * A CPU or a stranger's thread can stay out of user level for ever.  A thread
 * that counts itself, or is counted from its exec, cannot.
 */
static bool is_witness(const struct pmui_event *event, const struct pmu_options *options)
{
	if (!(event->traits & PMUI_TRAIT_HEARTBEAT))
		return false;
	if (event->levels == PMUI_LEVELS_ALL)
		return true;
	if (event->levels != PMU_LEVEL_USER || (options->flags & PMU_SESSION_SYSTEM_WIDE))
		return false;
	if (options->flags & PMU_SESSION_PROCESS)
		return false;
	return !options->pid || (options->flags & PMU_SESSION_START_ON_EXEC);
}

static int check_some_row_has(const struct pmu_session *session, const struct pmui_event *event)
{
	if (!pmui_event_is_hardware(event))
		return 0;
	for (size_t row = 0; row < session->nr_rows; row++)
		for (size_t type = 0; type < session->topology.nr_types; type++)
			if (event->encodings[type].valid &&
			    pmui_target_meets(&session->rows[row].target,
					      &session->topology.types[type]))
				return 0;
	return pmui_fail(-EOPNOTSUPP, "the chosen CPUs lack it; choose some of another core type");
}

int pmui_member_resolve(struct pmu_session *session, struct pmui_event *event, const char *name,
			uint32_t levels)
{
	int err = pmui_event_resolve(event, name, levels ? levels : session->options.levels,
				     &session->topology);

	if (event->levels_are_default && pmui_event_is_hardware(event) &&
	    session->options.flags & PMU_SESSION_ALL_LEVELS)
		event->levels = event->info.levels = PMUI_LEVELS_ALL;
	return err ? err : check_some_row_has(session, event);
}

struct pmui_member *pmui_member_add(struct pmu_session *session, const struct pmui_event *event)
{
	struct pmui_member *member = &session->members[session->nr_members];

	if (session->nr_members == session->max_members)
		return NULL;
	*member = (struct pmui_member){
		.event = *event,
		.original = session->nr_members++,
		.is_witness = is_witness(event, &session->options),
	};
	session->has_witness |= member->is_witness;
	return member;
}

static int add_listed(struct pmu_session *session, const struct pmui_list_item *item)
{
	struct pmui_member *member;
	struct pmui_event event;
	int err;

	err = pmui_member_resolve(session, &event, item->name, item->levels);
	if (err && err != -EOPNOTSUPP && err != -EACCES)
		return err;

	member = pmui_member_add(session, &event);
	member->tie = member->group = item->group;
	member->partition = item->partition;
	return err ? pmui_member_concede(session, member, err) : 0;
}

/* Each input of a metric may need a member, and then a copy. */
static size_t max_members(const struct pmu_session *session)
{
	size_t nr = session->list.nr;

	for (size_t i = 0; i < session->metrics.nr; i++)
		nr += 2 * session->metrics.all[i].nr_inputs;
	return MIN(nr, PMUI_MAX_EVENTS);
}

int pmui_members_create(struct pmu_session *session, const char *events)
{
	int err = events ? pmui_list_split(&session->list, events) : 0;

	if (err)
		return err;
	session->max_members = max_members(session);
	session->members = calloc(session->max_members + 1, sizeof(*session->members));
	if (!session->members)
		return pmui_fail_memory();
	for (size_t i = 0; !err && i < session->list.nr; i++)
		err = add_listed(session, &session->list.items[i]);
	return err;
}
