/* SPDX-License-Identifier: MIT */
/* The command line of pfmon trace. */
#ifndef PFMON_VERB_TRACE_OPTIONS_H
#define PFMON_VERB_TRACE_OPTIONS_H

#include "verb/record_options.h"
#include "view/view.h"

struct trace_request {
	struct record_request record; /* first, for the options that it shares */
	struct view_options options;
	GArray *ranks; /* of unsigned int; NULL for all */
};

/* @request is to be released even after a failure. */
int trace_options_parse(struct trace_request *request, int argc, char **argv);
void trace_request_release(struct trace_request *request);

/* Fails if the user's groups cannot be read. */
int trace_options_print_help(FILE *out, const struct trace_request *request);

#endif /* PFMON_VERB_TRACE_OPTIONS_H */
