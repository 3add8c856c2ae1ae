/* SPDX-License-Identifier: MIT */
/* What pfmon 3's sampling options ask for.  Zero is every field's default. */
#ifndef PFMON_CMD_SMPL_REQUEST_H
#define PFMON_CMD_SMPL_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SMPL_MAX_EVENTS 64

enum smpl_module {
	SMPL_INST_HIST,
	SMPL_COMPACT,
	SMPL_DETAILED,
	NR_SMPL_MODULES
};

/* A number for each event, by its place in the list; 0 where none was given. */
struct smpl_numbers {
	uint64_t of[SMPL_MAX_EVENTS];
	size_t nr; /* up to the last that is not 0 */
};

struct smpl_request {
	const char *option; /* the latest that was given, for messages; NULL if there is none */
	const char *histogram_option; /* likewise, of those that only inst-hist has */

	struct smpl_numbers long_periods;
	struct smpl_numbers short_periods;
	struct smpl_numbers random_masks;
	unsigned int nr_entries;
	bool blocks;
	bool saturates;

	enum smpl_module module;
	const char *outfile;
	bool resolves;
	bool per_function;
	unsigned int nr_top;
	double threshold; /* in percent */
	bool prints_counts;
	bool resets_companions;
};

/* The long period followed a full buffer.  A ring needs no restart, so the short one wins. */
static inline uint64_t smpl_period(const struct smpl_request *smpl, size_t event)
{
	return smpl->short_periods.of[event] ?: smpl->long_periods.of[event];
}

static inline size_t smpl_nr_periods(const struct smpl_request *smpl)
{
	return smpl->short_periods.nr > smpl->long_periods.nr ? smpl->short_periods.nr :
								smpl->long_periods.nr;
}

#endif /* PFMON_CMD_SMPL_REQUEST_H */
