/* SPDX-License-Identifier: MIT */
/* Named sets of patterns: those that are built in, and the user's. */
#ifndef PFMON_SELECT_GROUP_H
#define PFMON_SELECT_GROUP_H

#include <glib.h>
#include <stdbool.h>

/* In a group, with those of the groups that it names.  This bounds the depth of matching too. */
#define GROUP_MAX_PATTERNS 10000

enum group_kind {
	GROUP_OF_PATTERNS,
	GROUP_PROGRAM,
	GROUP_METHODS,
	GROUP_LIFETIME,
	GROUP_ALL,
};

/* [!]FUNCTION[@MODULE], or [!]+GROUP[@MODULE] */
struct pattern {
	char *text;
	char *origin; /* "FILE:LINE: ", or empty for the command line */
	bool excludes;
	char *function; /* NULL if it names a group */
	struct group *group;
	char *module; /* NULL if it names none */
	bool has_matched;
};

struct group {
	enum group_kind kind;
	char *name;
	char *description; /* may be NULL */
	GArray *patterns;
	size_t weight; /* towards GROUP_MAX_PATTERNS */
};

/* Returns the built-in groups, in an array that owns its groups. */
GPtrArray *groups_new(void);
struct group *groups_find(const GPtrArray *groups, const char *name);

struct group *group_new(const char *name, const char *description);
void group_free(struct group *group);

/* Adds each of a list with commas, which may name any of @groups.  Reports a bad one. */
int group_add_patterns(struct group *group, const GPtrArray *groups, const char *list,
		       const char *origin);

/* A group that only excludes starts from the program's functions. */
void group_complete(struct group *group, const GPtrArray *groups);

static inline struct pattern *group_pattern(const struct group *group, size_t index)
{
	return &g_array_index(group->patterns, struct pattern, index);
}

#endif /* PFMON_SELECT_GROUP_H */
