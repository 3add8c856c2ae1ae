// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/strings.h"
#include "count/config.h"

/* The option that says which of the two is meant may be still to come. */
int count_config_add_events(struct count_config *config, const char *events)
{
	int err = string_append(&config->events, ",", events);

	return err ?: string_append(&config->event_sets, ";", events);
}

int count_config_add_metrics(struct count_config *config, const char *groups)
{
	return string_append(&config->metrics, ",", groups);
}

void count_config_free(struct count_config *config)
{
	free(config->events);
	free(config->event_sets);
	free(config->metrics);
}
