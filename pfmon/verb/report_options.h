/* SPDX-License-Identifier: MIT */
/* The command line of pfmon report. */
#ifndef PFMON_VERB_REPORT_OPTIONS_H
#define PFMON_VERB_REPORT_OPTIONS_H

#include "cmd/request.h"
#include "export/export.h"

struct report_request {
	struct request common; /* first, for the table of options */
	GPtrArray *paths;
	GPtrArray *views; /* those that may be shown; none for a format that takes no view */
	const struct exporter *exporter;
	struct view_options options;
	struct filter filter;
	unsigned int top;
	bool is_strict;
};

/* Ends with NULL. */
extern const struct exporter *const exporters[];

/* @request is to be released even after a failure. */
int report_options_parse(struct report_request *request, int argc, char **argv);
void report_request_release(struct report_request *request);

void report_options_print_help(FILE *out);

#endif /* PFMON_VERB_REPORT_OPTIONS_H */
