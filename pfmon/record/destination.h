/* SPDX-License-Identifier: MIT */
/* Where a recording goes, without harm to what was there. */
#ifndef PFMON_RECORD_DESTINATION_H
#define PFMON_RECORD_DESTINATION_H

#include <stdbool.h>

/* Starts as all zeroes. */
struct destination {
	char *name; /* for messages */
	int fd;
	char *created; /* the path, if the file is new */
	char *kept;    /* where its predecessor is now; or NULL */
};

/*
 * @pattern is as for output_open().  Call it before the command is forked: if the
 * recording takes standard output, the command gets standard error in its place.
 */
int destination_choose(struct destination *destination, const char *pattern, bool is_named_in_full);

/* Works on a copy of @fd. */
int destination_adopt(struct destination *destination, int fd);

int destination_open(struct destination *destination);

/* For a run that never began: puts things back as they were. */
void destination_undo(struct destination *destination);

/* Some file systems report a failed write only here.  It may be repeated. */
int destination_close(struct destination *destination);

void destination_free(struct destination *destination);

#endif /* PFMON_RECORD_DESTINATION_H */
