// SPDX-License-Identifier: MIT
#include <regex.h>

#include <pmu/pmu.h>

#include "base/message.h"
#include "base/utf8.h"
#include "cmd/list.h"
#include "count/session.h"

struct listing {
	FILE *out;
	regex_t regex;
	size_t nr_listed;
};

static int list_event(const struct pmu_event *event, void *data)
{
	struct listing *listing = data;

	if (regexec(&listing->regex, event->name, 0, NULL, 0))
		return 0;
	utf8_print_safely(listing->out, event->name);
	fputc('\n', listing->out);
	listing->nr_listed++;
	return 0;
}

static int compile(regex_t *regex, const char *pattern)
{
	int code = regcomp(regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
	char cause[128];

	if (!code)
		return 0;
	regerror(code, regex, cause, sizeof(cause));
	return fail(-EINVAL, "'%s' is not a regular expression: %s", pattern, cause);
}

int list_events(FILE *out, const char *pattern)
{
	struct listing listing = { .out = out };
	int err;

	err = compile(&listing.regex, pattern ?: "^");
	if (err)
		return err;
	err = session_check(pmu_event_for_each(list_event, &listing));
	regfree(&listing.regex);
	if (err || listing.nr_listed)
		return err;
	if (pattern)
		return fail(-ENOENT, "no event that can be counted here matches '%s'", pattern);
	return fail(-ENOENT, "no event can be counted here; pfmon -I says why");
}
