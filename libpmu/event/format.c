// SPDX-License-Identifier: MIT
/* A PMU's format files say where each term goes: "config:0-7,32-35". */
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "event/source.h"
#include "event/suggest.h"

static const char *const config_names[PMUI_NR_CONFIGS] = { "config", "config1", "config2" };

struct field {
	size_t word;
	uint64_t mask;
};

static bool find_word(const char *name, size_t *word)
{
	for (*word = 0; *word < ARRAY_SIZE(config_names); ++*word)
		if (!strcmp(name, config_names[*word]))
			return true;
	return false;
}

static bool read_field(const struct pmui_core_type *type, const char *term, struct field *field)
{
	char file[PATH_MAX], format[128], *ranges = format;
	struct pmui_cpus bits; /* bit ranges are written as CPU lists are */

	field->mask = UINT64_MAX;
	if (find_word(term, &field->word))
		return true;

	snprintf(file, sizeof(file), "format/%s", term);
	if (pmui_files_read(type, file, format, sizeof(format)) ||
	    !find_word(strsep(&ranges, ":"), &field->word) || !ranges ||
	    pmui_cpus_parse(&bits, ranges))
		return false;
	field->mask = 0;
	for (int bit = 0; bit < 64; bit++)
		field->mask |= (uint64_t)pmui_cpus_has(&bits, bit) << bit;
	return true;
}

/* Spreads @value over the bits of @mask, lowest first.  False if it does not fit. */
static bool deposit(uint64_t *word, uint64_t mask, uint64_t value)
{
	*word &= ~mask;
	for (; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			*word |= mask & -mask;
	return !value;
}

static bool parse_value(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

static int fail_unknown_term(const struct pmui_core_type *type, const char *name)
{
	struct pmui_nearest nearest = pmui_nearest_to(name);

	pmui_files_walk_events(type, pmui_nearest_consider, &nearest);
	pmui_files_walk_terms(type, pmui_nearest_consider, &nearest);
	if (nearest.nr)
		return pmui_fail(-ENOENT, "PMU %s has no event or term '%s'; did you mean %s?",
				 type->name, name, nearest.names);
	if (!type->dir)
		return pmui_fail(-ENOENT, "this model's PMU %s has no event or term '%s'",
				 type->name, name);
	return pmui_fail(-ENOENT, "PMU %s has no event or term '%s'; see %s/{events,format}",
			 type->name, name, type->dir);
}

int pmui_format_apply(const struct pmui_core_type *type, char *term, uint64_t *config)
{
	const char *name = strsep(&term, "=");
	struct field field;
	uint64_t value = 1;

	if (!read_field(type, name, &field))
		return fail_unknown_term(type, name);
	if (term && !parse_value(term, &value))
		return pmui_fail(-EINVAL, "term '%s' needs a number, not '%s'", name, term);
	if (!deposit(&config[field.word], field.mask, value))
		return pmui_fail(-EINVAL, "%s is too large for term '%s', which has %d bits", term,
				 name, __builtin_popcountll(field.mask));
	return 0;
}
