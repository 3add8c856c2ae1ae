/* SPDX-License-Identifier: MIT */
/* Chooses, by their command lines, the programs that are counted. */
#ifndef PFMON_FOLLOW_PATTERN_H
#define PFMON_FOLLOW_PATTERN_H

#include <regex.h>
#include <sys/types.h>

#include "follow/config.h"

struct pattern {
	regex_t regex;
	bool is_set;
};

struct patterns {
	struct pattern wanted, unwanted;
};

/* Free them even after a failure. */
int patterns_compile(struct patterns *patterns, const struct follow_config *config);
void patterns_free(struct patterns *patterns);

bool patterns_accept(const struct patterns *patterns, pid_t pid);

#endif /* PFMON_FOLLOW_PATTERN_H */
