// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "metric/group.h"
#include "metric/search.h"

#define SUBDIRECTORY "/perfmon/metrics"

struct visitor {
	pmui_search_fn *visit;
	void *data;
};

static int is_group(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && entry->d_name[pmui_group_stem_length(entry->d_name)];
}

static int visit_file(const struct visitor *visitor, const char *dir, char *file)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", dir, file) >= PATH_MAX)
		return 0;
	file[pmui_group_stem_length(file)] = '\0';
	return visitor->visit(file, path, visitor->data);
}

/* As in $PATH, a directory that cannot be read is passed over. */
static int search_directory(const struct visitor *visitor, const char *base, size_t len,
			    const char *suffix)
{
	struct dirent **entries;
	char dir[PATH_MAX];
	int nr, ret = 0;

	if (!len || snprintf(dir, sizeof(dir), "%.*s%s", (int)len, base, suffix) >= PATH_MAX)
		return 0;
	nr = scandir(dir, &entries, is_group, alphasort);
	if (nr < 0)
		return errno == ENOMEM ? pmui_fail_memory() : 0;
	for (int i = 0; i < nr; i++) {
		if (!ret)
			ret = visit_file(visitor, dir, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return ret;
}

static int search_path(const struct visitor *visitor)
{
	const char *at = secure_getenv("PMU_METRICS_PATH");
	int ret = 0;

	while (!ret && at && *at) {
		size_t len = strcspn(at, ":");

		ret = search_directory(visitor, at, len, "");
		at += len + (at[len] == ':');
	}
	return ret;
}

static int search_home(const struct visitor *visitor)
{
	const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");

	if (config && *config)
		return search_directory(visitor, config, strlen(config), SUBDIRECTORY);
	return home ? search_directory(visitor, home, strlen(home), "/.config" SUBDIRECTORY) : 0;
}

int pmui_search_groups(pmui_search_fn *visit, void *data)
{
	const struct visitor visitor = { visit, data };
	int ret = search_path(&visitor);

	if (!ret)
		ret = search_home(&visitor);
	return ret ? ret : search_directory(&visitor, "/etc", strlen("/etc"), SUBDIRECTORY);
}
