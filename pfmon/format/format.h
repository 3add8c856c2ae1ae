/* SPDX-License-Identifier: MIT */
/* The ways to print a result.  Write errors are left in the stream, for output_close(). */
#ifndef PFMON_FORMAT_FORMAT_H
#define PFMON_FORMAT_FORMAT_H

#include <stdbool.h>
#include <stdio.h>

#include "count/result.h"

enum number_style {
	NUMBERS_PLAIN,
	NUMBERS_US, /* 1,024.5 */
	NUMBERS_EU, /* 1.024,5 */
	NUMBERS_HEX
};

/* How the user wants a format to look. */
struct style {
	bool header;
	bool show_time;
	bool continues;	 /* the output already holds earlier results */
	bool shows_rank; /* other ranks write to the same place */
	int rank;
	enum number_style numbers;
	const char *separator; /* of the fields, in perf's format for programs */
};

struct format {
	const char *name;
	bool shows_host;      /* it needs result_describe_host() */
	bool is_for_programs; /* nothing else may be written to its stream */
	bool omits_note;      /* it has no place for one */
	void (*print)(FILE *out, const struct result *result, const struct style *style);
	/* Prints a line of @print's with the rank added.  NULL if @print shows that itself. */
	void (*put_rank)(FILE *out, const char *line, const struct style *style);
	void (*print_plan)(FILE *out, const struct plan *plan);
};

extern const struct format format_text;
extern const struct format format_csv;
extern const struct format format_json;

#endif /* PFMON_FORMAT_FORMAT_H */
