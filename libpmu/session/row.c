// SPDX-License-Identifier: MIT
/* A session's targets, each with its own back-end instances. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "session/session.h"

static pid_t process_of(pid_t tid)
{
	char path[32], tgid[16];

	snprintf(path, sizeof(path), "/proc/%d/status", tid);
	if (pmui_file_read_field(path, "Tgid", tgid, sizeof(tgid)))
		return tid;
	return (pid_t)strtol(tgid, NULL, 10);
}

static int create_thread_row(struct pmu_session *session)
{
	pid_t tid = session->options.pid;

	if (tid && kill(tid, 0) && errno == ESRCH)
		return pmui_fail(-ESRCH, "thread %d does not exist", tid);
	session->rows = calloc(1, sizeof(*session->rows));
	if (!session->rows)
		return pmui_fail_memory();
	session->rows[session->nr_rows++] = (struct pmui_row){
		.id = { -1, tid ? process_of(tid) : getpid(), tid ? tid : gettid() },
		.target = { .cpu = -1, .tid = tid, .flags = session->options.flags },
	};
	return 0;
}

static int create_cpu_rows(struct pmu_session *session)
{
	struct pmui_cpus cpus;
	int err;

	err = pmui_topology_load(&session->topology);
	if (!err)
		err = pmui_topology_select(&session->topology, session->options.cpus, &cpus);
	if (err)
		return err;
	session->rows = calloc(pmui_cpus_count(&cpus), sizeof(*session->rows));
	if (!session->rows)
		return pmui_fail_memory();
	pmui_cpus_for_each(cpu, &cpus)
		session->rows[session->nr_rows++] = (struct pmui_row){
			.id = { cpu, -1, -1 },
			.target = { .cpu = cpu },
		};
	return 0;
}

int pmui_rows_create(struct pmu_session *session)
{
	if (session->options.flags & PMU_SESSION_SYSTEM_WIDE)
		return create_cpu_rows(session);
	return create_thread_row(session);
}

/* Room to describe one instance after another. */
struct draft {
	struct pmui_request request;
	struct pmui_item *items;
	struct pmui_member **members; /* whose each item is */
};

/* Only perf_event counts what is not a core PMU's event. */
static const struct pmui_backend *backend_for(const struct pmu_session *session,
					      const struct pmui_event *event)
{
	return pmui_event_is_hardware(event) ? session->backend : &pmui_perf_event_backend;
}

static void gather(struct draft *draft, struct pmu_session *session, size_t row,
		   const struct pmui_backend *backend)
{
	const struct pmu_plan *plan = session->rows[row].plan;
	size_t nr = 0;

	for (size_t i = 0; i < session->nr_members; i++) {
		struct pmui_member *member = &session->members[i];

		if (!pmui_member_is_counted(member) ||
		    backend_for(session, &member->event) != backend)
			continue;
		draft->members[nr] = member;
		draft->items[nr++] = (struct pmui_item){
			.event = &member->event,
			.placement = plan->placements[i],
			.readings = &session->readings[pmui_reading_index(session, i, row)],
		};
	}
	draft->request = (struct pmui_request){
		.topology = &session->topology,
		.target = session->rows[row].target,
		.items = draft->items,
		.nr_items = nr,
		.nr_sets = backend == session->backend ? plan->nr_sets : 0,
		.switch_ns = session->options.switch_ns,
	};
}

static int open_instance(struct draft *draft, const struct pmui_backend *backend,
			 struct pmui_instance **instance, struct pmui_member **culprit)
{
	size_t item = PMUI_NO_CULPRIT;
	int err;

	if (!draft->request.nr_items)
		return 0;
	err = backend->open(instance, &draft->request, &item);
	if (err && item != PMUI_NO_CULPRIT)
		*culprit = draft->members[item];
	return err;
}

static int open_all(struct pmu_session *session, struct draft *draft, struct pmui_member **culprit)
{
	static const struct pmui_backend *const backends[PMUI_NR_INSTANCES] = {
		[PMUI_INSTANCE_PERF_EVENT] = &pmui_perf_event_backend,
		[PMUI_INSTANCE_PERFMON] = &pmui_perfmon_backend,
	};
	int err = 0;

	for (size_t row = 0; !err && row < session->nr_rows; row++) {
		for (size_t kind = PMUI_NR_INSTANCES; !err && kind--;) {
			gather(draft, session, row, backends[kind]);
			err = open_instance(draft, backends[kind],
					    &session->rows[row].instances[kind], culprit);
		}
	}
	return err;
}

int pmui_rows_open(struct pmu_session *session, struct pmui_member **culprit)
{
	struct draft draft = {
		.items = calloc(session->nr_members + 1, sizeof(*draft.items)),
		.members = calloc(session->nr_members + 1, sizeof(struct pmui_member *)),
	};
	int err = draft.items && draft.members ? open_all(session, &draft, culprit) :
						 pmui_fail_memory();

	free(draft.members);
	free(draft.items);
	return err;
}

void pmui_rows_close(struct pmu_session *session)
{
	for (size_t row = 0; row < session->nr_rows; row++) {
		struct pmui_instance **instances = session->rows[row].instances;

		for (size_t kind = 0; kind < PMUI_NR_INSTANCES; kind++) {
			if (instances[kind])
				instances[kind]->backend->close(instances[kind]);
			instances[kind] = NULL;
		}
	}
}
