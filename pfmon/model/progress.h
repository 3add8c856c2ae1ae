/* SPDX-License-Identifier: MIT */
/* One line on a terminal's standard error, for work that turns out to be long. */
#ifndef PFMON_MODEL_PROGRESS_H
#define PFMON_MODEL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
	const char *task;
	uint64_t next_ns; /* 0 unless there is a terminal */
	bool is_shown;
};

void progress_begin(struct progress *progress, const char *task);

/* Reads the clock.  With a @total of 0, it shows @done itself. */
void progress_update(struct progress *progress, uint64_t done, uint64_t total);
void progress_end(struct progress *progress);

#endif /* PFMON_MODEL_PROGRESS_H */
