/* SPDX-License-Identifier: MIT */
/* How near a misspelt option is to a real one. */
#ifndef PFMON_CMD_SPELLING_H
#define PFMON_CMD_SPELLING_H

#include <stddef.h>

/* Roughly the number of slips that turn @name into @typed. */
size_t spelling_distance(const char *typed, const char *name);

/* The greatest distance at which a name is still worth suggesting. */
size_t spelling_tolerance(const char *typed);

#endif /* PFMON_CMD_SPELLING_H */
