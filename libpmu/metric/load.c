// SPDX-License-Identifier: MIT
/* Works out what each item in a list of groups stands for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "metric/group.h"
#include "metric/search.h"

#define SPACES " \t\r\n"
/* Each way to look up a name yields this, 0 to leave it to the next way, or an error. */
#define FOUND  1

struct request {
	struct pmui_metrics *metrics;
	const char *name;
};

static int found_unless(int err)
{
	return err ? err : FOUND;
}

static int try_file(const char *name, const char *path, void *data)
{
	const struct request *request = data;

	if (strcasecmp(name, request->name) != 0)
		return 0;
	return found_unless(pmui_group_add_file(request->metrics, path));
}

static int try_builtin_group(const struct request *request)
{
	for (const struct pmui_group *group = pmui_builtin_groups; group->name; group++)
		if (!strcasecmp(group->name, request->name))
			return found_unless(pmui_group_add(request->metrics, group, NULL));
	return 0;
}

static int try_builtin_metric(const struct request *request)
{
	const char *const names[] = { request->name, NULL };
	const struct pmui_selection selection = { .names = names };

	for (const struct pmui_group *group = pmui_builtin_groups; group->name; group++) {
		int err = pmui_group_add(request->metrics, group, &selection);

		if (err)
			return err;
	}
	for (size_t i = 0; i < request->metrics->nr; i++)
		if (!strcasecmp(request->metrics->all[i].info.name, request->name))
			return FOUND;
	return 0;
}

/* A list of the form " a, b,". */
struct known {
	char names[PMUI_MESSAGE_SIZE / 2];
};

static int note_known(const char *name, const char *path, void *data)
{
	struct known *known = data;
	size_t len = strlen(known->names);
	char item[sizeof(known->names)];

	snprintf(item, sizeof(item), " %s,", name);
	if (strcasestr(known->names, item))
		return 0;
	if (len + strlen(item) + sizeof(" ...,") > sizeof(known->names)) {
		memcpy(known->names + len, " ...,", sizeof(" ...,"));
		return FOUND;
	}
	memcpy(known->names + len, item, strlen(item) + 1);
	return 0;
}

static int fail_unknown(const char *name)
{
	struct known known = { "" };

	for (const struct pmui_group *group = pmui_builtin_groups; group->name; group++)
		note_known(group->name, NULL, &known);
	pmui_search_groups(note_known, &known);
	return pmui_fail(-ENOENT,
			 "unknown group of metrics '%.100s'; choose from%s or give a path, such "
			 "as ./mine" PMUI_GROUP_EXTENSION,
			 name, known.names);
}

static bool is_path(const char *item)
{
	return strchr(item, '/') || (item[pmui_group_stem_length(item)] && !access(item, F_OK));
}

static int load_item(struct pmui_metrics *metrics, char *item)
{
	struct request request = { metrics, item };
	int ret;

	if (is_path(item))
		return pmui_group_add_file(metrics, item);
	item[pmui_group_stem_length(item)] = '\0';
	ret = pmui_search_groups(try_file, &request);
	if (!ret)
		ret = try_builtin_group(&request);
	if (!ret)
		ret = try_builtin_metric(&request);
	if (!ret)
		return fail_unknown(item);
	return ret == FOUND ? 0 : ret;
}

static char *trim(char *text)
{
	size_t len = strlen(text);

	while (len && strchr(SPACES, text[len - 1]))
		text[--len] = '\0';
	return text + strspn(text, SPACES);
}

/* White space separates items too, except in the path of a file that exists. */
static int load_between_commas(struct pmui_metrics *metrics, char *text)
{
	int err = 0;

	if (is_path(text) && !access(text, F_OK))
		return pmui_group_add_file(metrics, text);
	for (char *item; !err && (item = strsep(&text, SPACES));)
		if (*item)
			err = load_item(metrics, item);
	return err;
}

int pmui_metrics_load(struct pmui_metrics *metrics, const char *groups)
{
	char *copy, *rest;
	int err = 0;

	if (!groups[strspn(groups, "," SPACES)])
		return pmui_fail(-EINVAL,
				 "the list of metrics is empty; name a group, such as 'ipc'");
	rest = copy = strdup(groups);
	if (!copy)
		return pmui_fail_memory();
	while (!err && rest)
		err = load_between_commas(metrics, trim(strsep(&rest, ",")));
	free(copy);
	return err;
}
