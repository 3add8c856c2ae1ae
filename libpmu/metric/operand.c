// SPDX-License-Identifier: MIT
/* Event names have '-' and '/' in them, so the work here is to find where one ends. */
#include <locale.h>
#include <stdlib.h>

#include "event/list.h"
#include "metric/operand.h"

#define LEVEL_LETTERS "ukhUKH"

int pmui_operand_read_number(struct pmui_line *line, double *number)
{
	locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
	bool is_in_range;
	char *end;

	if (!c_locale)
		return pmui_fail_memory();
	errno = 0;
	*number = strtod_l(line->at, &end, c_locale);
	is_in_range = !errno;
	freelocale(c_locale);

	if (*end == ',' && pmui_is_one_of(end[1], PMUI_DIGITS))
		return pmui_line_fail(line,
				      "a number has a comma in it; use a decimal point, as in "
				      "1.5, and no thousands separator");
	if (pmui_is_one_of(*end, PMUI_LETTERS "."))
		return pmui_line_fail(line, "'%.*s' is not a number; if it is an event, quote it",
				      (int)strspn(line->at, PMUI_WORD_CHARS ":"), line->at);
	if (!is_in_range)
		return pmui_line_fail(line, "the number is out of range");
	line->at = end;
	return 0;
}

/* As in "L1-dcache-loads:u" or "UOPS_ISSUED.ANY:c=1".  A '-' at the end is a minus. */
static const char *skip_word(const char *at)
{
	at += strspn(at, PMUI_WORD_CHARS);
	if (*at == ':')
		at += strspn(at, PMUI_WORD_CHARS ":=");
	while (at[-1] == '-')
		at--;
	return at;
}

/*
 * Skips the "/terms/" after a PMU's name, if that is what @at is.  "a/b/c" is two
 * divisions, unless b could not be an operand, or c is missing or is a level.
 */
static const char *skip_terms(const char *at)
{
	const char *close, *end;

	if (*at != '/' || !pmui_is_one_of(at[1], PMUI_LETTERS))
		return at;
	close = at + 1 + strspn(at + 1, PMUI_WORD_CHARS ",=");
	if (*close != '/')
		return at;

	end = close + 1 + strspn(close + 1, PMUI_LETTERS ":");
	if (at + strcspn(at, ",=") < close)
		return end;
	if (end != close + 1 + strspn(close + 1, LEVEL_LETTERS ":"))
		return at;
	return pmui_is_one_of(*end, PMUI_DIGITS ".(\"'") ? at : end;
}

int pmui_operand_read_event(struct pmui_line *line, const char **name, size_t *len)
{
	bool is_quoted = pmui_is_one_of(*line->at, "\"'");
	const char *end;

	*name = line->at + is_quoted;
	end = is_quoted ? strchr(*name, *line->at) : skip_terms(skip_word(*name));
	if (!end)
		return pmui_line_fail(line, "this quote is never closed");
	*len = end - *name;
	if (!*len)
		return pmui_line_fail(line, "there is no event between the quotes");
	if (*len > PMUI_MAX_NAME)
		return pmui_line_fail(line, "an event's name has at most %d characters",
				      PMUI_MAX_NAME);
	line->at = end + is_quoted;
	return 0;
}
