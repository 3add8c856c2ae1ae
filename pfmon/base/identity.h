/* SPDX-License-Identifier: MIT */
/* What tells one pfmon from the others of a parallel job. */
#ifndef PFMON_BASE_IDENTITY_H
#define PFMON_BASE_IDENTITY_H

#include <stdbool.h>
#include <sys/utsname.h>

struct identity {
	struct utsname system; /* the host is its nodename */
	int rank;	       /* -1 outside an MPI job */
	int nr_ranks;	       /* -1 if the launcher does not tell */
	bool is_slurm_task;    /* it may be no rank, but a shell that goes on to launch some */
	char label[64];	       /* differs between a rank and whatever launched it */
};

void identity_get(struct identity *identity);

/* Whether others may be running the same command line. */
static inline bool identity_has_peers(const struct identity *identity)
{
	return identity->rank >= 0 && identity->nr_ranks != 1;
}

/* Whether @program only starts ranks, even if it has been given a rank's environment. */
bool identity_is_launcher(const char *program);

#endif /* PFMON_BASE_IDENTITY_H */
