// SPDX-License-Identifier: MIT
#include <stdbool.h>
#include <string.h>

#include "cmd/event_list.h"

#define PUNCTUATION ", \t\r\n;{}"

/* The slash in "mem:0x1000/8" opens no terms, but that in "mem:0x1000/name=x/" does. */
static bool gives_length(const char *event, const char *slash)
{
	return !strncasecmp(event, "mem:", 4) && slash == strchr(event, '/') &&
	       slash[1 + strcspn(slash + 1, PUNCTUATION ":/=")] != '=';
}

const char *event_list_next(const char *list, size_t *length)
{
	bool in_terms = false;
	const char *end;

	/* The levels in "{a,b}:u" are no event. */
	while (*list && strchr(PUNCTUATION, *list))
		list += 1 + (*list == '}' ? strcspn(list + 1, PUNCTUATION) : 0);
	for (end = list; *end && (in_terms || !strchr(PUNCTUATION, *end)); end++)
		in_terms ^= *end == '/' && !gives_length(list, end);
	*length = end - list;
	return list;
}

size_t event_list_count(const char *list)
{
	size_t nr = 0, length;

	for (; *(list = event_list_next(list, &length)); list += length)
		nr++;
	return nr;
}
