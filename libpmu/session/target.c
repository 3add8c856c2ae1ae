// SPDX-License-Identifier: MIT
/* The rows that a session begins with. */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "session/session.h"

/* A process's first thread may have exited, while others live on. */
static int find_live_thread(pid_t *tid)
{
	struct pmui_threads threads;
	int err = pmui_threads_list(&threads, *tid ? *tid : getpid());

	for (size_t i = 0; i < threads.nr; i++) {
		*tid = threads.tids[i];
		if (!pmui_thread_check(*tid))
			break;
	}
	free(threads.tids);
	return err;
}

static int choose_thread(struct pmu_session *session)
{
	struct pmui_target target = { .cpu = -1, session->options.pid, session->options.flags };
	int err = target.flags & PMU_SESSION_PROCESS ? find_live_thread(&target.tid) : 0;

	if (!err && target.tid)
		err = pmui_thread_check(target.tid);
	if (!err && !pmui_row_add(session, &target))
		err = pmui_fail_memory();
	return err;
}

static int add_cpus(struct pmu_session *session, const struct pmui_cpus *cpus,
		    const struct pmui_cgroup *cgroup)
{
	pmui_cpus_for_each(cpu, cpus)
		if (!pmui_row_add(session, &(struct pmui_target){ .cpu = cpu, .cgroup = cgroup }))
			return pmui_fail_memory();
	return 0;
}

static int choose_cpus(struct pmu_session *session)
{
	const struct pmu_options *options = &session->options;
	struct pmui_cpus cpus;
	int err;

	err = pmui_topology_load(&session->topology);
	if (!err)
		err = pmui_topology_select(&session->topology, options->cpus, &cpus);
	if (err || !options->cgroups)
		return err ? err : add_cpus(session, &cpus, NULL);

	err = pmui_cgroups_open(&session->cgroups, &session->nr_cgroups, options->cgroups);
	for (size_t i = 0; !err && i < session->nr_cgroups; i++)
		err = add_cpus(session, &cpus, &session->cgroups[i]);
	return err;
}

int pmui_targets_choose(struct pmu_session *session)
{
	if (session->options.flags & PMU_SESSION_SYSTEM_WIDE)
		return choose_cpus(session);
	return choose_thread(session);
}

static struct pmui_row *find_cpu_row(const struct pmu_session *session, int cpu)
{
	for (size_t row = 0; row < session->nr_rows; row++)
		if (session->rows[row].target.cpu == cpu && !session->rows[row].target.cgroup)
			return &session->rows[row];
	return NULL;
}

/* A shared event is counted whole, on the CPUs that its devices name, chosen or not. */
static int add_device_rows(struct pmu_session *session, const struct pmui_device *device)
{
	pmui_cpus_for_each(cpu, &device->cpus) {
		struct pmui_row *row = find_cpu_row(session, cpu);

		if (!row) {
			row = pmui_row_add(session, &(struct pmui_target){ .cpu = cpu });
			if (!row)
				return pmui_fail_memory();
			row->has_own_events = false;
		}
		row->has_shared_events = true;
	}
	return 0;
}

int pmui_targets_complete(struct pmu_session *session)
{
	int err = 0;

	for (size_t i = 0; i < session->nr_members; i++) {
		const struct pmui_event *event = &session->members[i].event;

		for (size_t k = 0; !err && pmui_event_is_shared(event) && k < event->nr_devices;
		     k++)
			err = add_device_rows(session, &event->devices[k]);
	}
	session->nr_slots = session->topology.nr_types ? session->topology.nr_types : 1;
	for (size_t row = 0; !err && row < session->nr_rows; row++)
		err = pmui_row_add_readings(session, &session->rows[row]);
	return err;
}
