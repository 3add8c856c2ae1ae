// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "event/list.h"
#include "event/source.h"
#include "event/suggest.h"

#define MAX_SUGGESTIONS	  3
/* A name that contains what was typed is as near as one with this many slips. */
#define FRAGMENT_DISTANCE 2
#define MIN_FRAGMENT	  4

static int fold(char c)
{
	return c == '_' ? '-' : tolower((unsigned char)c);
}

/* Levenshtein's distance, a row at a time. */
static size_t edit_distance(const char *typed, const char *known)
{
	size_t len = strnlen(typed, PMUI_MAX_NAME), row[PMUI_MAX_NAME + 1];

	for (size_t i = 0; i <= len; i++)
		row[i] = i;
	for (; *known; known++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= len; i++) {
			size_t replace = diagonal + (fold(typed[i - 1]) != fold(*known));
			size_t skip = MIN(row[i], row[i - 1]) + 1;

			diagonal = row[i];
			row[i] = MIN(replace, skip);
		}
	}
	return row[len];
}

/* Most of a CPU's thousands of names are too far by their length alone. */
static size_t distance_within(const char *typed, const char *known, size_t limit)
{
	size_t len = strlen(typed), known_len = strlen(known);
	size_t least = MAX(len, known_len) - MIN(len, known_len);

	return least > limit ? least : edit_distance(typed, known);
}

struct pmui_nearest pmui_nearest_to(const char *typed)
{
	return (struct pmui_nearest){ .typed = typed, .distance = (strlen(typed) + 2) / 3 };
}

static bool has_already(const struct pmui_nearest *search, const char *name)
{
	char quoted[PMUI_MAX_NAME + 3];

	snprintf(quoted, sizeof(quoted), "'%s'", name);
	return search->nr && strstr(search->names, quoted);
}

int pmui_nearest_consider(const char *name, void *data)
{
	struct pmui_nearest *search = data;
	size_t distance = distance_within(search->typed, name, search->distance), len;

	if (strlen(search->typed) >= MIN_FRAGMENT && strcasestr(name, search->typed))
		distance = MIN(distance, FRAGMENT_DISTANCE);
	if (distance < search->distance) {
		search->distance = distance;
		search->nr = 0;
	}
	if (distance > search->distance || search->nr == MAX_SUGGESTIONS ||
	    has_already(search, name))
		return 0;
	len = search->nr++ ? strlen(search->names) : 0;
	snprintf(search->names + len, sizeof(search->names) - len, "%s'%s'", len ? " or " : "",
		 name);
	return 0;
}

int pmui_fail_unknown_tracepoint(const char *name, const struct pmui_topology *topology)
{
	struct pmui_nearest search = pmui_nearest_to(name);
	const struct pmui_name_visitor visitor = { .visit = pmui_nearest_consider,
						   .data = &search };
	int len = (int)strcspn(name, ":");
	char prefixed[2 * PMUI_MAX_NAME];

	pmui_event_walk_tracepoints(topology, &visitor);
	if (!search.nr) {
		/* Most repeat their subsystem's name, which is easily left out. */
		snprintf(prefixed, sizeof(prefixed), "%.*s:%.*s_%s", len, name, len, name,
			 name + len + 1);
		search.typed = prefixed;
		pmui_event_walk_tracepoints(topology, &visitor);
	}
	if (search.nr)
		return pmui_fail(-ENOENT, "unknown tracepoint '%s'; did you mean %s?", name,
				 search.names);
	return pmui_fail(-ENOENT, "unknown tracepoint '%s'; 'pfmon -l^%.*s:' lists its subsystem's",
			 name, len, name);
}

int pmui_fail_unknown_event(const char *name, const struct pmui_topology *topology)
{
	struct pmui_nearest search = pmui_nearest_to(name);
	const struct pmui_name_visitor visitor = { pmui_nearest_consider, &search,
						   .aliases = true };

	pmui_event_walk_names(topology, &visitor);
	if (!topology->pretended)
		pmui_event_walk_tracepoints(topology, &visitor);
	if (search.nr)
		return pmui_fail(-ENOENT, "unknown event '%s'; did you mean %s?", name,
				 search.names);
	if (topology->pretended)
		return pmui_fail(-ENOENT, "unknown event '%s'; %s model %s", name,
				 pmui_libpfm_has_names(topology) ?
					 "it is not an event of" :
					 "give its code, since the libpfm4 here has no names for",
				 topology->pretended);
	if (pmui_tracepoint_check_tracefs(name, topology))
		return pmui_fail(-ENOENT, "unknown event '%s'; if it is a tracepoint: %s", name,
				 pmu_error_message());
	if (!pmui_libpfm_has_names(topology))
		return pmui_fail(-ENOENT,
				 "unknown event '%s'; install libpfm4 for a CPU's own names", name);
	return pmui_fail(-ENOENT, "unknown event '%s'; 'pfmon -l' lists this machine's", name);
}
