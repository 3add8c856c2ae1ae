// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"

static int read_status(pid_t tid, const char *key, char *value, size_t size)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/status", tid);
	return pmui_file_read_field(path, key, value, size);
}

pid_t pmui_process_of(pid_t tid)
{
	char tgid[16];

	return read_status(tid, "Tgid", tgid, sizeof(tgid)) ? tid : (pid_t)strtol(tgid, NULL, 10);
}

int pmui_thread_check(pid_t tid)
{
	char state[32];

	if (kill(tid, 0) && errno == ESRCH)
		return pmui_fail(-ESRCH, "thread %d does not exist", tid);
	if (!read_status(tid, "State", state, sizeof(state)) && (*state == 'Z' || *state == 'X'))
		return pmui_fail(-ESRCH, "thread %d has exited", tid);
	return 0;
}

static int is_thread(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

int pmui_threads_list(struct pmui_threads *threads, pid_t tid)
{
	struct dirent **entries;
	char path[32];
	int nr;

	*threads = (struct pmui_threads){ 0 };
	snprintf(path, sizeof(path), "/proc/%d/task", tid);
	nr = scandir(path, &entries, is_thread, versionsort);
	if (nr < 0 && errno == ENOENT)
		return pmui_fail(-ESRCH, "process %d does not exist", tid);
	if (nr < 0)
		return pmui_fail_system(-errno, "list a process's threads");

	threads->tids = calloc(nr + 1, sizeof(*threads->tids));
	for (int i = 0; i < nr; i++) {
		if (threads->tids)
			threads->tids[threads->nr++] = (pid_t)strtol(entries[i]->d_name, NULL, 10);
		free(entries[i]);
	}
	free(entries);
	return threads->tids ? 0 : pmui_fail_memory();
}

bool pmui_threads_include(const struct pmui_threads *all, const struct pmui_threads *some)
{
	size_t found = 0;

	for (size_t i = 0; i < all->nr && found < some->nr; i++)
		found += all->tids[i] == some->tids[found];
	return found == some->nr;
}
