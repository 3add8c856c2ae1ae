/* SPDX-License-Identifier: MIT */
/*
 * The processes and threads that a recording has met.  What the kernel has not told
 * of them comes from /proc.  They stay valid until the next tasks_end_round().
 */
#ifndef PFMON_RECORD_TASKS_H
#define PFMON_RECORD_TASKS_H

#include <pmu/sample.h>

#include "record/code.h"
#include "record/space.h"

struct process {
	struct space space;
	unsigned int loaded_in; /* the round in which /proc was last read */
	bool is_whole;		/* it has been loaded, or seen from its start */
	bool was_gone;		/* at the last roll call */
};

struct task {
	pid_t pid;
	pid_t tid;
	char *name;
	struct journal_track samples;
	struct journal_track accesses;
	struct journal_track touches; /* of whole pages */
	bool is_recorded;
	bool was_gone;
};

struct tasks;

/* @are_told: the kernel's entries will come, and know better than /proc what was where. */
struct tasks *tasks_new(struct journal *journal, struct code *code, struct catalog *catalog,
			bool are_told);
void tasks_free(struct tasks *tasks);

/* Any entry but a sample or a loss. */
void tasks_hear(struct tasks *tasks, const struct pmu_entry *entry);

/* Reads up on a running process, given any of its threads, while it is still there. */
void tasks_attach(struct tasks *tasks, pid_t tid);

/* All that was waiting has been read.  Now and then, this forgets those that have gone. */
void tasks_end_round(struct tasks *tasks);

/* This puts the thread's name on record. */
struct task *tasks_thread(struct tasks *tasks, pid_t pid, pid_t tid);

struct process *tasks_process(struct tasks *tasks, pid_t pid);

/* What @process has at @address, or NULL.  A miss reads /proc again, once a round. */
struct span *tasks_find(struct tasks *tasks, struct process *process, uint64_t address);

/* The id of the location of an instruction that @process has run. */
uint32_t tasks_locate(struct tasks *tasks, struct process *process, uint64_t address);

#endif /* PFMON_RECORD_TASKS_H */
