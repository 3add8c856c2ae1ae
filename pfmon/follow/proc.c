// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "follow/proc.h"

FILE *proc_open(pid_t tid, const char *file)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", tid, file);
	return fopen(path, "re");
}

struct proc_status proc_status(pid_t tid)
{
	struct proc_status status = { .pid = tid, .ppid = -1 };
	FILE *file = proc_open(tid, "status");
	char line[128];

	while (file && status.ppid < 0 && fgets(line, sizeof(line), file)) {
		line[strcspn(line, "\n")] = '\0';
		if (!strncmp(line, "Name:\t", 6))
			snprintf(status.name, sizeof(status.name), "%.63s", line + 6);
		else if (!strncmp(line, "State:\t", 7))
			status.is_zombie = line[7] == 'Z';
		else if (!strncmp(line, "Tgid:", 5))
			status.pid = (pid_t)strtol(line + 5, NULL, 10);
		else if (!strncmp(line, "PPid:", 5))
			status.ppid = (pid_t)strtol(line + 5, NULL, 10);
	}
	if (file)
		fclose(file);
	return status;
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
