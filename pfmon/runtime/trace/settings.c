// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/trace/settings.h"

struct plan_settings trace_settings;

void settings_read(void)
{
	const char *text = trace_settings.flags ? NULL : getenv(PLAN_VARIABLE);
	struct plan_settings found;
	int saved_errno = errno;

	if (text && sscanf(text, PLAN_FORMAT, &found.flags, &found.max_depth) == 2)
		trace_settings = found;
	errno = saved_errno;
}
