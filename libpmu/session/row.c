// SPDX-License-Identifier: MIT
/* A row is one target, with its own back-end instances and readings. */
#include <stdlib.h>
#include <unistd.h>

#include "backend/perf_event/watch.h"
#include "backend/sampler.h"
#include "base/error.h"
#include "base/process.h"
#include "session/shortcut.h"

static struct pmu_row identify(const struct pmui_target *target)
{
	if (target->cpu >= 0)
		return (struct pmu_row){ target->cpu, -1, -1,
					 target->cgroup ? target->cgroup->name : NULL };
	if (target->tid)
		return (struct pmu_row){ -1, pmui_process_of(target->tid), target->tid, NULL };
	return (struct pmu_row){ -1, getpid(), gettid(), NULL };
}

struct pmui_row *pmui_row_add(struct pmu_session *session, const struct pmui_target *target)
{
	pmui_shortcut_retire(session);
	if (session->nr_rows == session->max_rows) {
		size_t max_rows = 2 * session->max_rows + 1;
		struct pmui_row *rows = reallocarray(session->rows, max_rows, sizeof(*rows));

		if (!rows)
			return NULL;
		session->rows = rows;
		session->max_rows = max_rows;
	}
	session->rows[session->nr_rows] = (struct pmui_row){ .id = identify(target),
							     .target = *target,
							     .has_own_events = true };
	return &session->rows[session->nr_rows++];
}

/* The session's own readings grow too, so that a read never allocates. */
int pmui_row_add_readings(struct pmu_session *session, struct pmui_row *row)
{
	size_t per_row = pmui_readings_per_row(session);
	struct pmui_reading *all = reallocarray(session->readings, session->max_rows * per_row + 1,
						sizeof(*all));

	if (!all)
		return pmui_fail_memory();
	session->readings = all;
	row->readings = calloc(2 * per_row + 1, sizeof(*row->readings));
	if (!row->readings)
		return pmui_fail_memory();
	row->baseline = row->readings + per_row;
	return 0;
}

void pmui_rows_truncate(struct pmu_session *session, size_t nr)
{
	while (session->nr_rows > nr) {
		struct pmui_row *row = &session->rows[--session->nr_rows];

		pmui_row_close(row);
		free(row->readings);
	}
}

/* Only perf_event counts what is not a core PMU's event. */
static const struct pmui_backend *backend_for(const struct pmu_session *session,
					      const struct pmui_event *event)
{
	return pmui_event_is_hardware(event) ? session->backend : &pmui_perf_event_backend;
}

static bool row_counts(const struct pmui_row *row, const struct pmui_member *member)
{
	if (!pmui_member_is_counted(member))
		return false;
	if (pmui_event_is_shared(&member->event))
		return row->has_shared_events &&
		       pmui_event_is_read_on(&member->event, row->target.cpu);
	return row->has_own_events;
}

static size_t gather(struct pmui_item *items, const struct pmu_session *session,
		     const struct pmui_row *row, const struct pmui_backend *backend)
{
	size_t nr = 0;

	for (size_t i = 0; i < session->nr_members; i++) {
		const struct pmui_member *member = &session->members[i];

		if (row_counts(row, member) && backend_for(session, &member->event) == backend)
			items[nr++] = (struct pmui_item){
				.event = &member->event,
				.index = i,
				.placement = row->plan->placements[i],
				.readings = &row->readings[i * session->nr_slots],
			};
	}
	return nr;
}

int pmui_row_open(struct pmu_session *session, struct pmui_row *row, bool is_proven,
		  struct pmui_member **culprit)
{
	static const struct pmui_backend *const backends[PMUI_NR_INSTANCES] = {
		[PMUI_INSTANCE_PERF_EVENT] = &pmui_perf_event_backend,
		[PMUI_INSTANCE_PERFMON] = &pmui_perfmon_backend,
	};
	struct pmui_item *items = calloc(session->nr_members + 1, sizeof(*items));
	int err = items ? 0 : pmui_fail_memory();
	size_t item = PMUI_NO_CULPRIT;

	for (size_t kind = PMUI_NR_INSTANCES; !err && kind--;) {
		const struct pmui_backend *backend = backends[kind];
		const struct pmui_request request = {
			.topology = &session->topology,
			.target = row->target,
			.items = items,
			.nr_items = gather(items, session, row, backend),
			.nr_sets = backend == session->backend && row->has_own_events ?
					   row->plan->nr_sets :
					   0,
			.switch_ns = session->options.switch_ns,
			.sampler = session->sampler,
			.is_proven = is_proven,
			.is_own = pmui_shortcut_suits(session, row),
		};

		if (request.nr_items)
			err = backend->open(&row->instances[kind], &request, &item);
	}
	if (err && item != PMUI_NO_CULPRIT)
		*culprit = &session->members[items[item].index];
	free(items);
	return err || !session->sampler ? err : pmui_sampling_watch_row(session, row);
}

void pmui_row_close(struct pmui_row *row)
{
	for (size_t kind = 0; kind < PMUI_NR_INSTANCES; kind++) {
		if (row->instances[kind])
			row->instances[kind]->backend->close(row->instances[kind]);
		row->instances[kind] = NULL;
	}
	pmui_watch_close(row->watch);
	row->watch = NULL;
}

void pmui_rows_close(struct pmu_session *session)
{
	pmui_shortcut_close(session);
	for (size_t row = 0; row < session->nr_rows; row++)
		pmui_row_close(&session->rows[row]);
	if (session->sampler)
		pmui_sampler_reset(session->sampler);
}
