/* SPDX-License-Identifier: MIT */
/* Moves a thread's breakpoint from trigger to trigger, and knows whether it is between them. */
#ifndef PFMON_FOLLOW_TRIGGER_H
#define PFMON_FOLLOW_TRIGGER_H

#include <sys/stat.h>

#include "follow/breakpoint.h"
#include "follow/config.h"

/* What all threads share. */
struct triggers {
	const struct follow_config *config;
	struct stat program; /* the first, which addresses refer to */
	bool has_program;
	bool has_started, has_stopped;
	char *never_started, *never_stopped;
};

enum trigger_phase {
	TRIGGER_BEFORE,
	TRIGGER_BETWEEN,
	TRIGGER_AFTER,
};

/* One thread's.  All zeroes for a thread that has no triggers. */
struct trigger {
	bool is_used;
	enum trigger_phase phase;
	unsigned long start, stop; /* 0 if the program has no such place */
	unsigned long entry;	   /* set while the libraries are still to be loaded */
	bool must_exist;
	struct frame frame; /* of the function whose return is the stop */
	bool is_stepping;   /* over the breakpoint, which is lifted meanwhile */
};

int triggers_init(struct triggers *triggers, const struct follow_config *config);
void triggers_free(struct triggers *triggers);
const char *triggers_note(const struct triggers *triggers);

/* The state of a thread that has met no trigger yet. */
struct trigger trigger_initial(const struct triggers *triggers);

/* The state of a new thread, or of a new process, which has a copy of its creator's stack. */
struct trigger trigger_inherit(const struct triggers *triggers, const struct trigger *creator,
			       bool is_process);

/* The rest need the thread to be stopped.  That it was killed meanwhile is no failure. */
int trigger_arm(const struct trigger *trigger, pid_t tid);
int trigger_on_exec(struct triggers *triggers, struct trigger *trigger, pid_t tid);

/* Sets *@signal to 0 if it was a trigger's doing. */
int trigger_on_signal(struct triggers *triggers, struct trigger *trigger, pid_t tid, int *signal);

/* False if a trap of ours is still on its way, so that the thread must stay traced. */
bool trigger_disarm(const struct trigger *trigger, pid_t tid);

#endif /* PFMON_FOLLOW_TRIGGER_H */
