// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/message.h"
#include "cmd/values.h"

/* About 30 years, which leaves room in the kernel's 63 bits of nanoseconds. */
#define MAX_SECONDS 1e9

int value_parse_seconds(const char *text, uint64_t *ns)
{
	char *end;
	double seconds = strtod(text, &end);

	/* Written so that NaN fails too. */
	if (*end || !(seconds > 0))
		return fail(-EINVAL, "'%s' is not a positive number of seconds, such as 2 or 0.5",
			    text);
	if (seconds > MAX_SECONDS)
		return fail(-ERANGE, "'%s' seconds is too long; the most is %.0f", text,
			    MAX_SECONDS);

	/* Never round to 0, which means no time-out. */
	*ns = (uint64_t)(seconds * NSEC_PER_SEC + 0.5) ?: 1;
	return 0;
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

int value_parse_format(const char *text, const struct format **format)
{
	static const struct format *const formats[] = { &format_text, &format_json };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(text, formats[i]->name)) {
			*format = formats[i];
			return 0;
		}
	}
	return fail(-EINVAL, "unknown format '%s'; choose text or json", text);
}
