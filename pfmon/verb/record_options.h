/* SPDX-License-Identifier: MIT */
/* The command line of pfmon record, on which those of pfmon trace and pfmon mem build. */
#ifndef PFMON_VERB_RECORD_OPTIONS_H
#define PFMON_VERB_RECORD_OPTIONS_H

#include <glib.h>

#include "cmd/options.h"
#include "record/config.h"

struct record_request {
	struct request common;
	struct record_config config;
	GArray *periods;
	GPtrArray *groups, *patterns, *filters;
};

void record_request_init(struct record_request *request);
void record_request_release(struct record_request *request);

int record_options_parse(struct record_request *request, int argc, char **argv);

/*
 * With another verb's @options, in which a row with no function does what record's option of
 * that name does.  The caller checks the request, which may lack a command.
 */
int record_options_parse_with(struct record_request *request, struct option_spec *options, int argc,
			      char **argv);

/* The verb and its options, from the @argv that @request was parsed from.  It has a command. */
GStrv record_copy_options(const struct record_request *request, char **argv);

/* Returns pfmon's exit status. */
int record_options_show_help(void);

#endif /* PFMON_VERB_RECORD_OPTIONS_H */
