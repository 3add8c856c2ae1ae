// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/strings.h"
#include "cmd/event_list.h"
#include "cmd/priv_levels.h"

#define BLANKS " \t\n"

/* Yields "" for an empty slot, and after the last. */
static int take_level(char **slots, const char **level)
{
	char *slot = strsep(slots, ","), *rest;
	const char *word = slot ? strtok_r(slot, BLANKS, &rest) : NULL;

	*level = word ?: "";
	if (word && (word[strspn(word, "uk")] || strtok_r(NULL, BLANKS, &rest)))
		return fail(-EINVAL, "--priv-levels takes u, k or uk for each event, not '%s'",
			    word);
	return 0;
}

/* "{name}:k" leaves the name as it was typed.  Groups do not nest, so their members get ":k". */
static void print_event(FILE *out, const char *name, int length, const char *level, bool in_group)
{
	if (!*level)
		fprintf(out, "%.*s", length, name);
	else
		fprintf(out, in_group ? "%.*s:%s" : "{%.*s}:%s", length, name, level);
}

static int print_events(FILE *out, const char *events, char *slots)
{
	const char *at = events, *level;
	bool in_group = false;
	size_t length;

	for (const char *event; *(event = event_list_next(at, &length)); at += length) {
		for (; at < event; at++) {
			in_group = *at == '{' || (in_group && *at != '}');
			fputc(*at, out);
		}
		if (take_level(&slots, &level))
			return -EINVAL;
		print_event(out, event, (int)length, level, in_group);
	}
	fputs(at, out);
	if (slots && slots[strspn(slots, "," BLANKS)])
		return fail(-EINVAL, "--priv-levels has more levels than '%s' has events", events);
	return 0;
}

static int replace_end(char **list, const char *end, const char *replacement)
{
	(*list)[strlen(*list) - strlen(end)] = '\0';
	return string_append(list, "", replacement);
}

int priv_levels_apply(struct count_config *config, const char *events, const char *levels)
{
	char *marked = NULL;
	size_t size;
	FILE *out = open_memstream(&marked, &size);
	int err;

	if (!out)
		return fail_no_memory();
	err = print_events(out, events, strdupa(levels));
	if (fclose(out))
		err = fail_no_memory();
	if (!err)
		err = replace_end(&config->events, events, marked);
	if (!err)
		err = replace_end(&config->event_sets, events, marked);
	free(marked);
	return err;
}
