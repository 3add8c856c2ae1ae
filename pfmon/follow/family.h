/* SPDX-License-Identifier: MIT */
/* The traced threads that are alive, and the row that each counts in. */
#ifndef PFMON_FOLLOW_FAMILY_H
#define PFMON_FOLLOW_FAMILY_H

#include "follow/roster.h"
#include "follow/trigger.h"

struct thread {
	pid_t tid;
	pid_t pid;
	unsigned int exec_number;
	struct member *member; /* NULL while its program is not to be counted */
	size_t row;
	bool is_new;	 /* it has not stopped for the first time yet */
	bool is_running; /* its row is */
	struct trigger trigger;
	LIST_ENTRY(thread) link;
};

struct family {
	struct pmu_session *session;
	struct roster roster;
	LIST_HEAD(, thread) threads;
	void *by_tid;
	size_t nr_threads;
	size_t nr_running;

	bool is_counting;
	bool is_gated;	  /* triggers keep all threads that have none from counting */
	size_t *cpu_rows; /* for events such as energy; they run while any thread's row does */
	size_t nr_cpu_rows;
	bool cpu_rows_run;
	char *loss; /* why a thread could not be counted */
};

struct thread *family_find(const struct family *family, pid_t tid);

/* The thread has no task and no row yet.  Reports a lack of memory, and gives NULL. */
struct thread *family_add(struct family *family, pid_t tid);

/* Forgets the thread.  Its row stays as it is. */
void family_remove(struct family *family, struct thread *thread);

int family_change_tid(struct family *family, struct thread *thread, pid_t tid);

/* @member may be NULL. */
void family_join_task(struct thread *thread, struct member *member);
int family_open_row(struct family *family, struct thread *thread);

/* Closes the thread's row, which the task keeps. */
int family_leave_task(struct family *family, struct thread *thread);

/* These start or stop rows, as is_counting and the triggers now demand. */
int family_update_row(struct family *family, struct thread *thread);
int family_update_rows(struct family *family);

void family_free(struct family *family);

#endif /* PFMON_FOLLOW_FAMILY_H */
