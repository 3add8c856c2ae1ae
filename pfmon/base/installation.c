// SPDX-License-Identifier: MIT
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/installation.h"

/* As seen from the build directory, from an installed pfmon, and from among the files. */
static const char *const directories[] = { "lib/pfmon", "../lib/pfmon", "../pfmon" };

char *installation_find(const char *name)
{
	char program[PATH_MAX], path[PATH_MAX + NAME_MAX];
	const char *home;
	char *found = NULL;

	if (!realpath("/proc/self/exe", program))
		return NULL;
	home = dirname(program);
	for (size_t i = 0; !found && i < ARRAY_SIZE(directories); i++) {
		snprintf(path, sizeof(path), "%s/%s/%s", home, directories[i], name);
		found = realpath(path, NULL);
	}
	return found;
}
