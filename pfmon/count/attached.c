// SPDX-License-Identifier: MIT
/* They are not our children, and before Linux 6.9 a thread has no pidfd, so we look in /proc. */
#include "count/attached.h"
#include "follow/proc.h"

/* A process's first thread stays a zombie for as long as others run. */
static bool is_alive(struct attachment attachment)
{
	struct proc_status status = proc_status(attachment.id);

	if (status.state == 'Z')
		return attachment.is_process && status.nr_threads > 1;
	return status.nr_threads > 0;
}

bool attached_any_alive(const struct count_config *config)
{
	for (size_t i = 0; i < config->nr_attachments; i++)
		if (is_alive(config->attachments[i]))
			return true;
	return false;
}
