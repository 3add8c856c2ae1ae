/* SPDX-License-Identifier: MIT */
/* The code that one process has mapped. */
#ifndef PFMON_RECORD_SPACE_H
#define PFMON_RECORD_SPACE_H

#include <glib.h>

#include "debuginfo/catalog.h"

struct span {
	uint64_t start;
	uint64_t end;
	uint64_t bias;
	struct binary *binary;
	bool is_recorded;
};

struct space {
	pid_t pid;
	struct catalog *catalog;
	GArray *spans; /* in order, and apart */
};

void space_init(struct space *space, pid_t pid, struct catalog *catalog);
void space_release(struct space *space);

/* Replaces all that it has with what @parent has; with NULL, by nothing. */
void space_reset(struct space *space, const struct space *parent);

/* It takes the place of whatever was there. */
void space_map(struct space *space, const struct mapped_code *code, uint64_t offset);

/* Adds what /proc/PID/maps shows now.  With @gaps_only, what is known already stays. */
void space_load(struct space *space, bool gaps_only);

/* NULL if nothing is there.  Valid until the space changes. */
struct span *space_find(const struct space *space, uint64_t address);

#endif /* PFMON_RECORD_SPACE_H */
