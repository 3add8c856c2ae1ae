// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "cmd/spelling.h"

#define MAX_NAME	 63
/* Anything shorter is near to a part of almost any name. */
#define MIN_FRAGMENT	 5
/* A part of a name loses to a whole one with as many slips. */
#define FRAGMENT_PENALTY 1

/* Sets @row[n] to Levenshtein's distance from @typed to the first n letters of @name. */
static void measure_beginnings(size_t *row, const char *typed, const char *name, size_t length)
{
	for (size_t n = 0; n <= length; n++)
		row[n] = n;
	for (; *typed; typed++) {
		size_t diagonal = row[0]++;

		for (size_t n = 1; n <= length; n++) {
			size_t replaced = diagonal +
					  (tolower((unsigned char)*typed) != name[n - 1]);

			diagonal = row[n];
			row[n] = MIN(replaced, MIN(row[n], row[n - 1]) + 1);
		}
	}
}

size_t spelling_distance(const char *typed, const char *name)
{
	size_t row[MAX_NAME + 1], length = strnlen(name, MAX_NAME), distance;

	measure_beginnings(row, typed, name, length);
	distance = row[length];
	if (strlen(typed) < MIN_FRAGMENT)
		return distance;

	/* People leave out whole words: --timeout, or a misspelt --aggregate. */
	if (strstr(name, typed))
		return MIN(distance, FRAGMENT_PENALTY);
	for (size_t n = 0; n < length; n++)
		if (name[n] == '-')
			distance = MIN(distance, row[n] + FRAGMENT_PENALTY);
	return distance;
}

size_t spelling_tolerance(const char *typed)
{
	return MIN(strlen(typed) / 4 + 1, 4);
}
