/* SPDX-License-Identifier: MIT */
/* Work whose counts are known in advance. */
#ifndef PFMON_CHECKUP_WORK_H
#define PFMON_CHECKUP_WORK_H

#include <stdint.h>

struct known_work {
	const char *event;
	/* Causes @amount events, plus a number that does not depend on it.  Returns 0 or -errno. */
	int (*perform)(uint64_t amount);
	uint64_t amount;
	uint64_t tolerance; /* how far off a sound machine may be */
};

extern const struct known_work known_loop;
extern const struct known_work known_faults;

#endif /* PFMON_CHECKUP_WORK_H */
