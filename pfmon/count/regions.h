/* SPDX-License-Identifier: MIT */
/* The command's own regions: turning them on, and putting them into a result. */
#ifndef PFMON_COUNT_REGIONS_H
#define PFMON_COUNT_REGIONS_H

#include "collect/regions.h"
#include "count/result.h"

/* Starts as all zeroes. */
struct regions {
	struct region_collection collection;
	struct rings *rings; /* NULL unless it is open */
};

/* Sets the environment that the command will inherit. */
int regions_open(struct regions *regions, const struct count_config *config);

/* For a program that has turned its regions on by itself. */
int regions_adopt(struct regions *regions, int socket_fd, uint64_t key);

/* Ends the collecting. */
int regions_read(struct regions *regions, const struct count_config *config, struct result *result);

void regions_close(struct regions *regions);

#endif /* PFMON_COUNT_REGIONS_H */
