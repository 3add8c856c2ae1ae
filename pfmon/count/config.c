// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "base/message.h"
#include "count/config.h"

int count_config_add_events(struct count_config *config, const char *events)
{
	char *pool;

	if (asprintf(&pool, "%s%s%s", config->events ?: "", config->events ? "," : "", events) < 0)
		return fail_no_memory();
	free(config->events);
	config->events = pool;
	return 0;
}

void count_config_free(struct count_config *config)
{
	free(config->events);
}
