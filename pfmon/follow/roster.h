/* SPDX-License-Identifier: MIT */
/* The tasks there have been, and which of the session's rows count for each. */
#ifndef PFMON_FOLLOW_ROSTER_H
#define PFMON_FOLLOW_ROSTER_H

#include <sys/queue.h>

#include "follow/follow.h"

#define NO_ROW ((size_t)-1)

struct member {
	struct task task;
	size_t nr_threads; /* that are alive */
	SLIST_ENTRY(member) link;
};

struct roster {
	SLIST_HEAD(, member) members;
	size_t nr_members;
	struct member **by_row;
	size_t capacity;
};

/* A new task, which is the thread as it is now.  Reports a lack of memory, and gives NULL. */
struct member *roster_add(struct roster *roster, pid_t tid);

/* Takes the name that the thread has now, if it is still there. */
int member_rename(struct member *member, pid_t tid);

/* A NULL @member hides the row. */
int roster_assign(struct roster *roster, size_t row, struct member *member);

const struct task *roster_task(const struct roster *roster, size_t row);
void roster_free(struct roster *roster);

#endif /* PFMON_FOLLOW_ROSTER_H */
