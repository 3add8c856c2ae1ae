// SPDX-License-Identifier: MIT
#include <stdarg.h>

#include "base/utf8.h"
#include "checkup/findings.h"

static const char *const verdict_names[] = {
	[VERDICT_OK] = "ok",
	[VERDICT_NOTE] = "note",
	[VERDICT_WRONG] = "WRONG",
};

void findings_add(struct findings *findings, enum verdict verdict, const char *topic,
		  const char *format, ...)
{
	char text[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	fprintf(findings->out, "%-5s  %-13s  ", verdict_names[verdict], topic);
	utf8_print_safely(findings->out, text);
	fputc('\n', findings->out);
	findings->nr_wrong += verdict == VERDICT_WRONG;
}
