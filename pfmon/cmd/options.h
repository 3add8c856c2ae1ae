/* SPDX-License-Identifier: MIT */
/* Parsing and help, both from one table of options. */
#ifndef PFMON_CMD_OPTIONS_H
#define PFMON_CMD_OPTIONS_H

#include <stdio.h>

#include "cmd/request.h"

/*
 * Only abbreviable options take part in matching abbreviations, so adding any
 * other cannot make a script's abbreviation ambiguous.
 */
enum spelling {
	IN_FULL,
	ABBREVIABLE,
	PREFERRED /* abbreviable, and what is meant by a beginning that it shares */
};

/* A table ends with a row that has no name. */
struct option_spec {
	const char *name;
	const char *letters; /* its short forms; "" if it has none */
	const char *value;   /* for the help: "=WHAT", "[=WHAT]" if optional, "" if it takes none */
	enum spelling spelling;
	int (*apply)(struct request *request, const char *value);
	const char *help;
};

/* Applies options up to the first word that is none.  Returns its index, or -errno. */
int options_parse(const struct option_spec *table, int argc, char **argv, struct request *request);

/*
 * Knows options that are not in the table.  @option is "-x" or "--name", from @word on
 * the command line.  Reports it and returns -errno, or returns 0 if it has nothing to say.
 */
typedef int option_advisor(const char *option, const char *word);

int options_parse_with_advice(const struct option_spec *table, option_advisor *advise, int argc,
			      char **argv, struct request *request);

/* Each row of @table that has no function gets that of @lender's row of the same name. */
void options_borrow(struct option_spec *table, const struct option_spec *lender);

void options_print_help(FILE *out, const struct option_spec *table);

/* A verb's whole help, on standard output.  Returns pfmon's exit status. */
int options_show_help(const char *usage, const struct option_spec *table, const char *examples);

#endif /* PFMON_CMD_OPTIONS_H */
