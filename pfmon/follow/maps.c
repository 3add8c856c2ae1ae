// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "follow/maps.h"

/* A line reads "START-END rwxp OFFSET DEVICE INODE PATH". */
bool maps_line_parse(struct maps_line *mapping, char *line)
{
	char permissions[5] = "";
	int path;

	line[strcspn(line, "\n")] = '\0';
	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64 " %n",
		   &mapping->start, &mapping->end, permissions, &mapping->offset, &mapping->inode,
		   &path) != 5)
		return false;
	mapping->is_readable = permissions[0] == 'r';
	mapping->is_code = permissions[2] == 'x';
	mapping->path = line + path;
	return true;
}
