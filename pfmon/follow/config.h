/* SPDX-License-Identifier: MIT */
/* Which tasks are counted apart, and what starts and stops each.  Zero is every field's default. */
#ifndef PFMON_FOLLOW_CONFIG_H
#define PFMON_FOLLOW_CONFIG_H

#include <stdbool.h>

/* These begin a task of their own.  Whatever else is born is counted with its creator. */
#define FOLLOW_FORK   (1U << 0)
#define FOLLOW_VFORK  (1U << 1)
#define FOLLOW_THREAD (1U << 2)
#define FOLLOW_EXEC   (1U << 3) /* only the program's name changes, unless split_exec */

struct follow_config {
	unsigned int kinds;
	bool first_only;	  /* nothing that is born is counted at all */
	bool split_exec;	  /* a task before an exec and another after it */
	const char *exec_pattern; /* count only programs whose command line matches */
	const char *exec_exclude; /* count only those whose command line does not */

	/* A symbol or an address.  The same one for both means "until this function returns". */
	const char *start_trigger;
	const char *stop_trigger;
	bool repeat_triggers; /* instead of once */
	bool follow_triggers; /* each thread obeys its own, instead of all the first one's */
};

/* Whether the tasks must be traced, each with a row of its own, and so must inherit nothing. */
static inline bool follow_traces(const struct follow_config *config, bool launched)
{
	if (config->start_trigger || config->stop_trigger || config->exec_pattern ||
	    config->exec_exclude)
		return true;
	return launched && config->kinds;
}

#endif /* PFMON_FOLLOW_CONFIG_H */
