// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>

#include <pmu/record.h>

#include "record/error.h"

static __thread char message[256];

const char *pmu_record_error_message(void)
{
	return message;
}

void pmui_record_error_set(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
}
