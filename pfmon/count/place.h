/* SPDX-License-Identifier: MIT */
/* Where a count was made. */
#ifndef PFMON_COUNT_PLACE_H
#define PFMON_COUNT_PLACE_H

#include <sys/types.h>

/* A number is -1, and a name NULL, for whatever the count is summed over or not limited to. */
struct place {
	int cpu;
	int socket;
	int die;
	int core;
	int nr_cpus; /* in a core or a socket */
	pid_t pid;
	pid_t tid;
	pid_t ppid;
	int exec_number;
	char *command;
	char *cgroup;
};

extern const struct place place_everywhere;

/* The copy owns its names. */
int place_copy(struct place *copy, const struct place *place);
void place_free(struct place *place);

#endif /* PFMON_COUNT_PLACE_H */
