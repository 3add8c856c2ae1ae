/* SPDX-License-Identifier: MIT */
/* The command's own regions: turning them on, and putting them into a result. */
#ifndef PFMON_COUNT_REGIONS_H
#define PFMON_COUNT_REGIONS_H

#include "collect/regions.h"
#include "count/observer.h"

/* Starts as all zeroes. */
struct regions {
	const struct count_config *config;
	struct region_collection collection;
	struct rings *rings; /* NULL unless it is open */
};

/* Sets the environment that the command will inherit, so that its regions come to @reader. */
int regions_turn_on(struct rings **rings, const struct ring_reader *reader,
		    const struct count_config *config);

/* The same, with a table as the reader. */
int regions_open(struct regions *regions, const struct count_config *config);

/* Puts them into a run's result, if they are open. */
struct observer regions_observer(struct regions *regions);

/* For a program that has turned its regions on by itself. */
int regions_adopt(struct regions *regions, int socket_fd, uint64_t key);

/* Ends the collecting. */
int regions_read(struct regions *regions, const struct count_config *config, struct result *result);

void regions_close(struct regions *regions);

#endif /* PFMON_COUNT_REGIONS_H */
