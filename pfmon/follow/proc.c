// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "follow/proc.h"

FILE *proc_open(pid_t tid, const char *file)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", tid, file);
	return fopen(path, "re");
}

pid_t proc_thread_with_memory(pid_t pid)
{
	pid_t *tids = proc_status(pid).has_memory ? NULL : proc_threads(pid);
	pid_t found = pid;

	for (size_t i = 0; found == pid && tids && tids[i]; i++) {
		if (proc_status(tids[i]).has_memory)
			found = tids[i];
	}
	free(tids);
	return found;
}

FILE *proc_open_maps(pid_t pid)
{
	pid_t *tids = proc_threads(pid);
	FILE *maps = NULL;

	for (size_t i = 0; !maps && tids && tids[i]; i++) {
		maps = proc_open(tids[i], "maps");
		if (maps && ungetc(getc(maps), maps) == EOF) {
			fclose(maps);
			maps = NULL;
		}
	}
	free(tids);
	return maps;
}

static void take_field(struct proc_status *status, const char *key, const char *value)
{
	if (!strcmp(key, "Name:"))
		snprintf(status->name, sizeof(status->name), "%.63s", value);
	else if (!strcmp(key, "State:"))
		status->state = *value;
	else if (!strcmp(key, "Tgid:"))
		status->pid = (pid_t)strtol(value, NULL, 10);
	else if (!strcmp(key, "PPid:"))
		status->ppid = (pid_t)strtol(value, NULL, 10);
	else if (!strcmp(key, "TracerPid:"))
		status->tracer = (pid_t)strtol(value, NULL, 10);
	else if (!strcmp(key, "VmSize:"))
		status->has_memory = true;
	else if (!strcmp(key, "Threads:"))
		status->nr_threads = (int)strtol(value, NULL, 10);
	else if (!strcmp(key, "SigPnd:"))
		status->pending = strtoull(value, NULL, 16);
	else if (!strcmp(key, "ShdPnd:"))
		status->pending_for_process = strtoull(value, NULL, 16);
	else if (!strcmp(key, "SigIgn:"))
		status->ignored = strtoull(value, NULL, 16);
}

struct proc_status proc_status(pid_t tid)
{
	struct proc_status status = { .pid = tid, .ppid = -1 };
	FILE *file = proc_open(tid, "status");
	char line[128];

	if (!file)
		return status;
	while (fgets(line, sizeof(line), file)) {
		char *value = line;

		line[strcspn(line, "\n")] = '\0';
		strsep(&value, "\t");
		if (value)
			take_field(&status, line, value);
	}
	fclose(file);
	return status;
}

static pid_t *list_ids(const char *path)
{
	DIR *directory = opendir(path);
	pid_t *ids = NULL;
	size_t nr = 0;

	if (!directory)
		return NULL;
	for (const struct dirent *entry; (entry = readdir(directory));) {
		pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);

		if (!id)
			continue;
		/* Twice the room, to have some for the 0. */
		if (array_make_room(&ids, nr, 2 * sizeof(*ids)))
			break;
		ids[nr++] = id;
		ids[nr] = 0;
	}
	closedir(directory);
	return ids;
}

pid_t *proc_processes(void)
{
	return list_ids("/proc");
}

pid_t *proc_threads(pid_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	return list_ids(path);
}

char *proc_command_line(pid_t tid)
{
	FILE *file = proc_open(tid, "cmdline");
	char *line = NULL;
	ssize_t length;
	size_t size;

	if (!file)
		return NULL;
	/* No text has this byte, so all of the file is read. */
	length = getdelim(&line, &size, 0xff, file);
	fclose(file);
	if (length <= 0) {
		free(line);
		return NULL;
	}
	for (ssize_t i = 0; i < length - 1; i++)
		if (!line[i])
			line[i] = ' ';
	return line;
}

unsigned long proc_auxiliary_value(pid_t tid, unsigned long type)
{
	FILE *file = proc_open(tid, "auxv");
	unsigned long pair[2], value = 0;

	if (!file)
		return 0;
	while (!value && fread(pair, sizeof(pair), 1, file) == 1)
		value = pair[0] == type ? pair[1] : 0;
	fclose(file);
	return value;
}
