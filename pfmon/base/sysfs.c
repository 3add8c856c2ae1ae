// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "base/sysfs.h"

long sysfs_read(const char *path, long otherwise)
{
	FILE *file = fopen(path, "re");
	long value = otherwise;
	char text[32];

	if (!file)
		return otherwise;
	if (fgets(text, sizeof(text), file))
		value = strtol(text, NULL, 10);
	fclose(file);
	return value;
}

long sysctl_read(const char *name, long otherwise)
{
	char path[128];

	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);
	return sysfs_read(path, otherwise);
}
