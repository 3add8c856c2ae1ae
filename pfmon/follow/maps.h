/* SPDX-License-Identifier: MIT */
/* The lines of /proc/PID/maps, which also head the entries of smaps. */
#ifndef PFMON_FOLLOW_MAPS_H
#define PFMON_FOLLOW_MAPS_H

#include <stdbool.h>
#include <stdint.h>

struct maps_line {
	uint64_t start, end;
	uint64_t offset, inode;
	bool is_readable, is_code;
	const char *path; /* points into the line; empty for anonymous memory */
};

/* Cuts off the newline.  False if @line is no mapping's. */
bool maps_line_parse(struct maps_line *mapping, char *line);

#endif /* PFMON_FOLLOW_MAPS_H */
