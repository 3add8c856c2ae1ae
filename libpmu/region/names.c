// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "region/names.h"

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct pmui_name *)a)->text, ((const struct pmui_name *)b)->text);
}

static struct pmui_name *add(struct pmui_names *names, const char *text)
{
	size_t size = strlen(text) + 1;
	struct pmui_name *name = calloc(1, sizeof(*name) + size);

	if (!name)
		return NULL;
	name->text = memcpy(name + 1, text, size);
	if (tsearch(name, &names->tree, compare))
		return name;
	free(name);
	return NULL;
}

struct pmui_name *pmui_names_get(struct pmui_names *names, const char *text)
{
	struct pmui_name **found = tfind(&(struct pmui_name){ .text = text }, &names->tree,
					 compare);

	return found ? *found : add(names, text);
}

void pmui_names_release(struct pmui_names *names)
{
	tdestroy(names->tree, free);
}
