/* SPDX-License-Identifier: MIT */
/* A place in one line of a file of metrics. */
#ifndef PMUI_METRIC_LINE_H
#define PMUI_METRIC_LINE_H

#include <stdbool.h>
#include <string.h>

#include "base/error.h"

/* Spelt out, because <ctype.h> follows the caller's locale. */
#define PMUI_DIGITS	"0123456789"
#define PMUI_LETTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define PMUI_WORD_CHARS PMUI_LETTERS PMUI_DIGITS ".-"

struct pmui_line {
	const char *file;
	unsigned int number;
	const char *text; /* its only white space is ' ' */
	const char *at;
};

static inline bool pmui_is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

/* Moves past any spaces, and returns what follows them. */
static inline char pmui_line_peek(struct pmui_line *line)
{
	line->at += strspn(line->at, " ");
	return *line->at;
}

static inline bool pmui_line_accept(struct pmui_line *line, char c)
{
	if (pmui_line_peek(line) != c)
		return false;
	line->at++;
	return true;
}

/* Yields -EINVAL, with a message that opens with FILE:LINE:COLUMN. */
#define pmui_line_fail(line, format, ...)                                      \
	pmui_fail(-EINVAL, "%s:%u:%td: " format, (line)->file, (line)->number, \
		  (line)->at - (line)->text + 1, ##__VA_ARGS__)

static inline int pmui_line_fail_expected(struct pmui_line *line, const char *what)
{
	if (!pmui_line_peek(line))
		return pmui_line_fail(line, "expected %s, but the line ends", what);
	if (*line->at & 0x80)
		return pmui_line_fail(line, "expected %s, not a non-ASCII character; retype it",
				      what);
	return pmui_line_fail(line, "expected %s, not '%.*s'", what, (int)strcspn(line->at, " "),
			      line->at);
}

#endif
