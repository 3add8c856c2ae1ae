/* SPDX-License-Identifier: MIT */
#ifndef PMUI_BASE_CGROUP_H
#define PMUI_BASE_CGROUP_H

#include <stddef.h>

struct pmui_cgroup {
	char *name;
	int fd;
};

/*
 * Each of @names, which end with NULL, is a cgroup's directory, or its path in
 * the hierarchy as /proc/PID/cgroup shows it.  Close them whatever the result.
 */
int pmui_cgroups_open(struct pmui_cgroup **cgroups, size_t *nr, const char *const *names);
void pmui_cgroups_close(struct pmui_cgroup *cgroups, size_t nr);

#endif
