// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/message.h"
#include "cmd/values.h"

/* About 30 years, which leaves room in the kernel's 63 bits of nanoseconds. */
#define MAX_NS 1e18

static int parse_time(const char *text, const char *unit, double unit_ns, uint64_t *ns)
{
	char *end;
	double time = strtod(text, &end);

	/* Written so that NaN fails too. */
	if (*end || !(time > 0))
		return fail(-EINVAL, "'%s' is not a positive number of %s, such as 2 or 0.5", text,
			    unit);
	if (time > MAX_NS / unit_ns)
		return fail(-ERANGE, "'%s' %s is too long; the most is %.0f", text, unit,
			    MAX_NS / unit_ns);

	/* Never round to 0, which means that none was given. */
	*ns = (uint64_t)(time * unit_ns + 0.5) ?: 1;
	return 0;
}

int value_parse_seconds(const char *text, uint64_t *ns)
{
	return parse_time(text, "seconds", NSEC_PER_SEC, ns);
}

int value_parse_milliseconds(const char *text, uint64_t *ns)
{
	return parse_time(text, "milliseconds", NSEC_PER_MSEC, ns);
}

int value_parse_delay(const char *text, uint64_t *ns)
{
	char *end;

	*ns = 0;
	if (strtod(text, &end) == 0 && end != text && !*end)
		return 0;
	return value_parse_seconds(text, ns);
}

int value_parse_whole(const char *text, const char *what, unsigned int least, unsigned int *number)
{
	unsigned long long value = strtoull(text, NULL, 10);

	if (!*text || text[strspn(text, "0123456789")] || value < least || value > INT_MAX)
		return fail(-EINVAL, "'%s' is not %s: give a whole number from %u to %d", text,
			    what, least, INT_MAX);
	*number = (unsigned int)value;
	return 0;
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

int value_parse_list(const char *text, int (*take)(void *data, const char *item), void *data)
{
	int nr = 0;

	for (char *rest = strdupa(text); rest;) {
		const char *item = trim(strsep(&rest, ","));
		int err = *item ? take(data, item) : 0;

		if (err)
			return err;
		nr += *item != '\0';
	}
	return nr;
}

int value_parse_mask(const char *text, uint64_t *mask)
{
	const char *digits = strncasecmp(text, "0x", 2) ? text : text + 2;

	/* strtoull() alone would take a sign, blanks or nothing at all. */
	if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
		return fail(-EINVAL,
			    "'%s' is not a hexadecimal mask of counters, such as 0x4 for pmc2",
			    text);
	errno = 0;
	*mask = strtoull(digits, NULL, 16);
	return errno ? fail(-ERANGE, "the mask '%s' has more than 64 bits", text) : 0;
}

int value_parse_backend(const char *text, enum pmu_backend *backend)
{
	for (enum pmu_backend each = PMU_BACKEND_AUTO; pmu_backend_name(each); each++) {
		if (!strcmp(text, pmu_backend_name(each))) {
			*backend = each;
			return 0;
		}
	}
	return fail(-EINVAL, "unknown back end '%s'; choose auto, perfmon or perf_event", text);
}

int value_parse_region_scope(const char *text, const char **scope)
{
	if (strcmp(text, "thread") != 0 && strcmp(text, "process") != 0)
		return fail(-EINVAL, "a region cannot count '%s'; choose thread or process", text);
	*scope = text;
	return 0;
}

int value_parse_format(const char *text, const struct format **format)
{
	static const struct format *const formats[] = { &format_text, &format_csv, &format_json };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(text, formats[i]->name)) {
			*format = formats[i];
			return 0;
		}
	}
	return fail(-EINVAL, "unknown format '%s'; choose text, csv or json", text);
}
