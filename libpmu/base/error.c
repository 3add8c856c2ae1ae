// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include <pmu/pmu.h>

#include "base/error.h"

static __thread char message[PMUI_MESSAGE_SIZE];

const char *pmu_error_message(void)
{
	return message;
}

void pmui_error_set(const char *format, ...)
{
	char text[PMUI_MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	memcpy(message, text, strlen(text) + 1);
}

void pmui_error_set_system(int err, const char *action)
{
	struct rlimit limit;

	if (err == -EMFILE && !getrlimit(RLIMIT_NOFILE, &limit))
		pmui_error_set("cannot %s: the limit of %llu open files is reached; "
			       "raise it with 'ulimit -n', or count fewer events or CPUs",
			       action, (unsigned long long)limit.rlim_cur);
	else
		pmui_error_set("cannot %s: %s", action, strerror(-err));
}
