// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "checkup/sysctl.h"

long sysctl_read(const char *name, long otherwise)
{
	char path[128], text[32];
	long value = otherwise;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);
	file = fopen(path, "re");
	if (!file)
		return otherwise;
	if (fgets(text, sizeof(text), file))
		value = strtol(text, NULL, 10);
	fclose(file);
	return value;
}
