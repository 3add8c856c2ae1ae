/* SPDX-License-Identifier: MIT */
#ifndef PFMON_VERB_RECORD_H
#define PFMON_VERB_RECORD_H

#include <glib.h>

#include "cmd/options.h"
#include "record/config.h"

struct record_request {
	struct request common;
	struct record_config config;
	GArray *periods;
	GPtrArray *groups, *patterns, *filters;
};

/* Each row of @table that has no function gets that of record's option of the same name. */
void record_lend_options(struct option_spec *table);

/* Takes its command line, and returns pfmon's exit status. */
int verb_record(int argc, char **argv);

/* ENLIST_VERB */
int verb_record_rank(int argc, char **argv);

#endif /* PFMON_VERB_RECORD_H */
