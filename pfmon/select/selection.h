/* SPDX-License-Identifier: MIT */
/* Which functions to trace: the groups and the patterns that the user named. */
#ifndef PFMON_SELECT_SELECTION_H
#define PFMON_SELECT_SELECTION_H

#include <stdbool.h>
#include <stdio.h>

/* With no group and no pattern that includes anything, the group "program" is meant. */
struct selection_request {
	const char *const *groups;   /* ends with NULL; may be NULL.  Each is NAME[,NAME]... */
	const char *const *patterns; /* likewise.  Each is [!]FUNCTION[@MODULE] */
	const char *group_file;	     /* NULL for pfmon/groups in XDG_CONFIG_HOME, if it is there */
};

struct selection_module {
	const char *path;
	bool is_program; /* and not a library */
};

struct candidate {
	struct selection_module module;
	const char *symbol; /* as in the symbol table */
	/*
	 * Whether its calls have an instance.  Called only for the group "methods".  If NULL, as
	 * without debug information, any C++ function in a class or a namespace is a method.
	 */
	bool (*has_instance)(void *data);
	void *data;
};

struct selection;

/* Reports an unknown group, a bad pattern or a bad file. */
int selection_new(struct selection **selection, const struct selection_request *request);
void selection_free(struct selection *selection);

/* False if nothing in @module can be chosen, so that its symbols need not be read. */
bool selection_covers(const struct selection *selection, const struct selection_module *module);

/* Also remembers which groups and patterns have matched. */
bool selection_chooses(struct selection *selection, const struct candidate *candidate);

/*
 * For each group or pattern of the request that has matched nothing so far, a sentence that says
 * so and what to do.  Ends with NULL; for g_strfreev().
 */
char **selection_explain_misses(const struct selection *selection);

/* For -h: a line for each group, the user's included.  Reports a bad file. */
int selection_list_groups(FILE *out, const char *group_file);

#endif /* PFMON_SELECT_SELECTION_H */
