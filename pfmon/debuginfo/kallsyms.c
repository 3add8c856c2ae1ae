// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "debuginfo/kallsyms.h"

/* The file has no sizes.  This keeps a module's last function from claiming all that follows. */
#define MAX_FUNCTION_SIZE (128 * 1024)

static bool is_end_of_text(const char *name)
{
	return strcmp(name, "_etext") == 0 || strcmp(name, "_einittext") == 0;
}

/* Such as __sched_text_start, which shares its address with a function. */
static bool is_section_mark(const char *name)
{
	return *name == '_' &&
	       (g_str_has_suffix(name, "text_start") || g_str_has_suffix(name, "text_end") ||
		strcmp(name, "_stext") == 0 || strcmp(name, "_text") == 0);
}

/* "ADDRESS TYPE NAME", and then perhaps a tab and "[MODULE]". */
static bool parse_line(char *line, struct symtab_entry *entry)
{
	uint64_t address = strtoull(line, &line, 16);
	char *name, *module;

	if (!address || line[0] != ' ' || !line[1] || !strchr("tTwW", line[1]) || line[2] != ' ')
		return false;
	module = g_strchomp(line + 3);
	name = strsep(&module, "\t");
	*entry = (struct symtab_entry){
		.symbol = { .address = address, .name = name },
		.limit = address + MIN(MAX_FUNCTION_SIZE, UINT64_MAX - address),
		.module = module,
		.binding = is_section_mark(name) ? BINDING_OBSOLETE : BINDING_EXPORTED,
	};
	if (is_end_of_text(name)) {
		entry->limit = address;
		entry->binding = BINDING_OBSOLETE;
	}
	return *name != '$';
}

static size_t add_lines(struct symtab *symtab, FILE *file)
{
	g_autofree char *line = NULL;
	struct symtab_entry entry;
	size_t room = 0, nr = 0;

	while (getline(&line, &room, file) > 0) {
		if (parse_line(line, &entry)) {
			symtab_add(symtab, &entry);
			nr++;
		}
	}
	return nr;
}

struct symtab *kallsyms_read(const char *path, char **problem)
{
	struct symtab *symtab = symtab_new();
	FILE *file = fopen(path, "re");

	if (!file) {
		*problem = g_strdup_printf("%s: %s", path, strerror(errno));
		return symtab;
	}
	if (!add_lines(symtab, file))
		*problem =
			g_strdup_printf("%s hides its addresses; record as root, with the sysctl "
					"kernel.kptr_restrict below 2",
					path);
	fclose(file);
	symtab_sort(symtab);
	return symtab;
}
