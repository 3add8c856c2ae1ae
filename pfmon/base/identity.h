/* SPDX-License-Identifier: MIT */
/* What tells one pfmon from the others of a parallel job. */
#ifndef PFMON_BASE_IDENTITY_H
#define PFMON_BASE_IDENTITY_H

#include <sys/utsname.h>

struct identity {
	struct utsname system; /* the host is its nodename */
	int rank;	       /* -1 outside an MPI job */
};

void identity_get(struct identity *identity);

#endif /* PFMON_BASE_IDENTITY_H */
