// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/utf8.h"

void message(const char *format, ...)
{
	int saved_errno = errno;
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);

	fputs("pfmon: ", stderr);
	utf8_print_safely(stderr, text ? text : "out of memory");
	fputc('\n', stderr);
	free(text);
	errno = saved_errno;
}

void message_lines(const char *lines)
{
	for (char *rest = lines ? strdupa(lines) : NULL; rest;)
		message("%s", strsep(&rest, "\n"));
}
