// SPDX-License-Identifier: MIT
/* They are not our children, and before Linux 6.9 a thread has no pidfd, so we look in /proc. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "count/attached.h"

/* A process's first thread stays a zombie for as long as others run. */
static bool is_alive(struct attachment attachment)
{
	bool is_zombie = false;
	char path[32], line[256];
	long nr_threads = 0;
	FILE *status;

	snprintf(path, sizeof(path), "/proc/%d/status", attachment.id);
	status = fopen(path, "re");
	if (!status)
		return false;
	while (fgets(line, sizeof(line), status)) {
		is_zombie |= !strncmp(line, "State:\tZ", 8);
		if (!strncmp(line, "Threads:", 8))
			nr_threads = strtol(line + 8, NULL, 10);
	}
	fclose(status);
	return is_zombie ? attachment.is_process && nr_threads > 1 : nr_threads > 0;
}

bool attached_any_alive(const struct count_config *config)
{
	for (size_t i = 0; i < config->nr_attachments; i++)
		if (is_alive(config->attachments[i]))
			return true;
	return false;
}
