// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/message.h"
#include "follow/follow.h"
#include "follow/sweeper.h"

struct follower {
	struct tracer tracer;
	struct sweeper sweeper;
	bool traces;
};

static int check(int err)
{
	return err ? fail(err, "%s", pmu_error_message()) : 0;
}

static int name_row(struct family *family, size_t row, pid_t tid)
{
	struct member *member = roster_add(&family->roster, tid);

	return member ? roster_assign(&family->roster, row, member) : -ENOMEM;
}

/* Gives the last row that is a thread's in *@thread_row. */
static int name_rows(struct family *family, size_t *thread_row)
{
	struct pmu_snapshot *snapshot;
	const struct pmu_row *row;
	int err;

	family->cpu_rows = calloc(pmu_session_nr_rows(family->session), sizeof(size_t));
	if (!family->cpu_rows)
		return fail_no_memory();
	err = check(pmu_snapshot_take(&snapshot, family->session));
	for (size_t i = 0; !err && (row = pmu_snapshot_row(snapshot, i)); i++) {
		if (row->cpu >= 0) {
			family->cpu_rows[family->nr_cpu_rows++] = i;
			continue;
		}
		err = name_row(family, i, row->tid);
		*thread_row = i;
	}
	pmu_snapshot_free(snapshot);
	return err;
}

static int tend_command(void *data)
{
	struct tracer *tracer = data;

	return tracer_poll(tracer, tracer->launch->pid);
}

static int trace(struct follower *follower, size_t row)
{
	struct tracer *tracer = &follower->tracer;
	int err;

	if (!tracer->launch)
		return fail(-EINVAL, "triggers and exec patterns need a command that pfmon starts, "
				     "and do not work on a running process");
	err = patterns_compile(&tracer->patterns, tracer->config);
	err = err ?: triggers_init(&tracer->triggers, tracer->config);
	err = err ?: sweeper_open(&follower->sweeper, tracer);
	err = err ?: tracer_seize(tracer, row);
	if (!err)
		launch_set_tracer(tracer->launch, tend_command, tracer);
	return err;
}

int follower_open(struct follower **followerp, const struct follow_config *config,
		  struct pmu_session *session, struct launch *launch, bool counting)
{
	struct follower *follower = malloc(sizeof(*follower));
	size_t row = 0;
	int err;

	*followerp = follower;
	if (!follower)
		return fail_no_memory();
	*follower = (struct follower){
		.tracer = { .config = config,
			    .launch = launch,
			    .family = { .session = session, .is_counting = counting } },
		.traces = follow_traces(config, launch),
	};
	err = name_rows(&follower->tracer.family, &row);
	return err || !follower->traces ? err : trace(follower, row);
}

void follower_close(struct follower *follower)
{
	if (!follower)
		return;
	sweeper_close(&follower->sweeper);
	triggers_free(&follower->tracer.triggers);
	patterns_free(&follower->tracer.patterns);
	family_free(&follower->tracer.family);
	free(follower);
}

int follower_handle_child(struct follower *follower, const struct signalfd_siginfo *info)
{
	return follower->traces ? sweeper_handle(&follower->sweeper, (pid_t)info->ssi_pid) : 0;
}

int follower_set_counting(struct follower *follower, bool counting)
{
	struct family *family = &follower->tracer.family;

	family->is_counting = counting;
	if (follower->traces)
		return family_update_rows(family);
	return check(counting ? pmu_session_start(family->session) :
				pmu_session_stop(family->session));
}

const struct task *follower_task(const struct follower *follower, size_t row)
{
	return roster_task(&follower->tracer.family.roster, row);
}

const char *follower_note(const struct follower *follower)
{
	const struct tracer *tracer = &follower->tracer;

	if (tracer->has_executed && !tracer->has_counted)
		return "the exec pattern left no program to count";
	return tracer->family.loss ?: triggers_note(&tracer->triggers);
}
