/* SPDX-License-Identifier: MIT */
/* Choosing what to do by the first word of the command line. */
#ifndef PFMON_BASE_VERB_H
#define PFMON_BASE_VERB_H

struct verb {
	const char *word; /* NULL in a table's last row, which takes every other command line */
	int (*run)(int argc, char **argv);
};

/* Returns pfmon's exit status.  A verb gets the command line from its own word on. */
int verb_dispatch(const struct verb *table, int argc, char **argv);

/* For a message: "pfmon", and the verb that was dispatched, if any. */
const char *verb_command(void);

#endif /* PFMON_BASE_VERB_H */
