// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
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

int count_config_add_cgroup(struct count_config *config, const char *path)
{
	char **cgroups;
	size_t nr = 0;

	for (; config->cgroups && config->cgroups[nr]; nr++)
		if (!strcmp(config->cgroups[nr], path))
			return 0;
	cgroups = reallocarray(config->cgroups, nr + 2, sizeof(*cgroups));
	if (!cgroups)
		return fail_no_memory();
	config->cgroups = cgroups;
	cgroups[nr + 1] = NULL;
	return string_copy(&cgroups[nr], path);
}

int count_config_attach(struct count_config *config, struct attachment attachment)
{
	for (size_t i = 0; i < config->nr_attachments; i++)
		if (config->attachments[i].id == attachment.id)
			return 0;
	if (array_make_room(&config->attachments, config->nr_attachments, sizeof(attachment)))
		return -ENOMEM;
	config->attachments[config->nr_attachments++] = attachment;
	return 0;
}

void count_config_settle(struct count_config *config)
{
	if (config->cgroups && !config->system_wide) {
		config->system_wide = true;
		config->aggregate = true;
	}
	for (size_t i = 0; i < config->nr_attachments; i++)
		config->attachments[i].is_process = !config->no_follow;
}

void count_config_free(struct count_config *config)
{
	for (size_t i = 0; config->cgroups && config->cgroups[i]; i++)
		free(config->cgroups[i]);
	free(config->cgroups);
	free(config->attachments);
	free(config->events);
	free(config->event_sets);
	free(config->metrics);
}
