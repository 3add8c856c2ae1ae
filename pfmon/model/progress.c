// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "model/progress.h"

#define FIRST_NS   (500 * NSEC_PER_MSEC)
#define REFRESH_NS (100 * NSEC_PER_MSEC)
#define CLEAR_LINE "\r\033[K"

void progress_begin(struct progress *progress, const char *task)
{
	*progress = (struct progress){ .task = task };
	if (isatty(STDERR_FILENO))
		progress->next_ns = clock_now_ns() + FIRST_NS;
}

void progress_update(struct progress *progress, uint64_t done, uint64_t total)
{
	if (!progress->next_ns || clock_now_ns() < progress->next_ns)
		return;
	fprintf(stderr, CLEAR_LINE "pfmon: %s: %" PRIu64 "%s", progress->task,
		total ? done * 100 / (done > total ? done : total) : done, total ? "%" : "");
	fflush(stderr);
	progress->next_ns = clock_now_ns() + REFRESH_NS;
	progress->is_shown = true;
}

void progress_end(struct progress *progress)
{
	if (progress->is_shown)
		fputs(CLEAR_LINE, stderr);
	fflush(stderr);
	progress->is_shown = false;
}
