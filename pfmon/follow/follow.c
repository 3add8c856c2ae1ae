// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/strings.h"
#include "follow/follow.h"

struct follower {
	struct pmu_session *session;
	size_t nr_rows;
	struct task tasks[]; /* by row */
};

static int check(int err)
{
	return err ? fail(err, "%s", pmu_error_message()) : 0;
}

static int name_task(struct task *task, const struct pmu_row *row, size_t number)
{
	char path[32], line[128];
	FILE *status;
	int err = 0;

	*task = (struct task){ .number = number, .pid = row->pid, .tid = row->tid, .ppid = -1 };
	snprintf(path, sizeof(path), "/proc/%d/status", row->tid);
	status = fopen(path, "re");
	while (!err && status && fgets(line, sizeof(line), status)) {
		line[strcspn(line, "\n")] = '\0';
		if (!strncmp(line, "Name:\t", 6))
			err = string_copy(&task->command, line + 6);
		else if (!strncmp(line, "PPid:", 5))
			task->ppid = (pid_t)strtol(line + 5, NULL, 10);
	}
	if (status)
		fclose(status);
	return err;
}

int follower_open(struct follower **followerp, const struct follow_config *config,
		  struct pmu_session *session, struct launch *launch, bool counting)
{
	size_t nr_rows = pmu_session_nr_rows(session);
	struct follower *follower = calloc(1, sizeof(*follower) + nr_rows * sizeof(struct task));
	struct pmu_snapshot *snapshot;
	int err;

	*followerp = follower;
	if (!follower)
		return fail_no_memory();
	follower->session = session;
	follower->nr_rows = nr_rows;
	err = check(pmu_snapshot_take(&snapshot, session));
	for (size_t row = 0; !err && row < nr_rows; row++)
		err = name_task(&follower->tasks[row], pmu_snapshot_row(snapshot, row), row);
	pmu_snapshot_free(snapshot);
	return err;
}

void follower_close(struct follower *follower)
{
	for (size_t row = 0; follower && row < follower->nr_rows; row++)
		free(follower->tasks[row].command);
	free(follower);
}

int follower_handle_child(struct follower *follower, const struct signalfd_siginfo *info)
{
	return 0;
}

int follower_set_counting(struct follower *follower, bool counting)
{
	return check(counting ? pmu_session_start(follower->session) :
				pmu_session_stop(follower->session));
}

const struct task *follower_task(const struct follower *follower, size_t row)
{
	return row < follower->nr_rows && follower->tasks[row].tid > 0 ? &follower->tasks[row] :
									 NULL;
}

const char *follower_note(const struct follower *follower)
{
	return NULL;
}
