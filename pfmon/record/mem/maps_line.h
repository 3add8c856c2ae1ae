/* SPDX-License-Identifier: MIT */
/* The lines of /proc/PID/maps, which also head the entries of smaps. */
#ifndef PFMON_RECORD_MEM_MAPS_LINE_H
#define PFMON_RECORD_MEM_MAPS_LINE_H

#include <stdint.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct maps_line {
	uint64_t start, end;
	char permissions[5];
	const char *path; /* points into the line; empty for anonymous memory */
};

/* Cuts off the newline. */
static inline bool maps_line_parse(struct maps_line *mapping, char *line)
{
	char *rest;
	int path = 0;

	line[strcspn(line, "\n")] = '\0';
	mapping->start = strtoull(line, &rest, 16);
	if (*rest != '-')
		return false;
	mapping->end = strtoull(rest + 1, &rest, 16);
	if (sscanf(rest, "%4s %*s %*s %*s %n", mapping->permissions, &path) != 1 || !path)
		return false;
	mapping->path = rest + path;
	return true;
}

#endif /* PFMON_RECORD_MEM_MAPS_LINE_H */
