// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <stdlib.h>

#include "base/directory.h"
#include "base/error.h"

int pmui_directory_walk(const char *dir, const char *doing,
			int (*visit)(const char *dir, const char *name, void *data), void *data)
{
	struct dirent **entries;
	int ret = 0, nr = scandir(dir, &entries, NULL, versionsort);

	if (nr < 0)
		return errno == ENOENT ? 0 : pmui_fail_system(-errno, doing);
	for (int i = 0; i < nr; i++) {
		if (!ret && entries[i]->d_name[0] != '.')
			ret = visit(dir, entries[i]->d_name, data);
		free(entries[i]);
	}
	free(entries);
	return ret;
}
