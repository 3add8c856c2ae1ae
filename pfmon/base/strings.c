// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/strings.h"

int string_copy(char **copy, const char *text)
{
	*copy = text ? strdup(text) : NULL;
	return text && !*copy ? fail_no_memory() : 0;
}

int string_append(char **list, const char *separator, const char *text)
{
	char *longer;

	if (asprintf(&longer, "%s%s%s", *list ?: "", *list ? separator : "", text) < 0)
		return fail_no_memory();
	free(*list);
	*list = longer;
	return 0;
}
