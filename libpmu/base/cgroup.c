// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/error.h"

/* A version 1 hierarchy that has the perf_event controller takes it from version 2. */
static int find_hierarchy(char *root)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char strings[2 * PATH_MAX];
	struct mntent mount;

	if (!mounts)
		return pmui_fail_system(-errno, "list the mounted file systems");
	*root = '\0';
	while (getmntent_r(mounts, &mount, strings, sizeof(strings)))
		if ((!strcmp(mount.mnt_type, "cgroup") && hasmntopt(&mount, "perf_event")) ||
		    (!strcmp(mount.mnt_type, "cgroup2") && !*root))
			snprintf(root, PATH_MAX, "%s", mount.mnt_dir);
	endmntent(mounts);

	return *root ? 0 : pmui_fail(-ENOENT, "no cgroup file system is mounted; mount cgroup2");
}

static int open_cgroup(struct pmui_cgroup *cgroup, const char *name, const char *root)
{
	size_t len = strlen(root);
	bool is_full = !strncmp(name, root, len) && (!name[len] || name[len] == '/');
	char path[2 * PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", root, name + (is_full ? len : 0));
	cgroup->name = strdup(name);
	cgroup->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (cgroup->fd < 0 && (errno == ENOENT || errno == ENOTDIR))
		return pmui_fail(-ENOENT, "there is no cgroup '%.200s' under %.200s", name, root);
	if (cgroup->fd < 0)
		return pmui_fail_system(-errno, "open a cgroup");
	return cgroup->name ? 0 : pmui_fail_memory();
}

int pmui_cgroups_open(struct pmui_cgroup **cgroups, size_t *nr, const char *const *names)
{
	char root[PATH_MAX];
	size_t count = 0;
	int err;

	while (names[count])
		count++;
	*cgroups = calloc(count + 1, sizeof(**cgroups));
	err = *cgroups ? find_hierarchy(root) : pmui_fail_memory();
	for (*nr = 0; !err && *nr < count; ++*nr)
		err = open_cgroup(&(*cgroups)[*nr], names[*nr], root);
	return err;
}

void pmui_cgroups_close(struct pmui_cgroup *cgroups, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		if (cgroups[i].fd >= 0)
			close(cgroups[i].fd);
		free(cgroups[i].name);
	}
	free(cgroups);
}
