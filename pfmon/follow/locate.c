// SPDX-License-Identifier: MIT
#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/message.h"
#include "follow/locate.h"
#include "follow/maps.h"
#include "follow/proc.h"
#include "symbol/symbol.h"

static void read_program(pid_t pid, char path[PATH_MAX])
{
	char link[32];
	ssize_t length;

	snprintf(link, sizeof(link), "/proc/%d/exe", pid);
	length = readlink(link, path, PATH_MAX - 1);
	path[length < 0 ? 0 : length] = '\0';
}

static bool is_code_of_file(const struct maps_line *mapping)
{
	return mapping->is_code && *mapping->path == '/';
}

static int search_mapping(const struct maps_line *mapping, const char *name, unsigned long *address)
{
	uint64_t offset;
	int result = symbol_find(mapping->path, name, &offset);

	if (result != SYMBOL_FOUND)
		return result;
	if (offset < mapping->offset || offset - mapping->offset >= mapping->end - mapping->start)
		return SYMBOL_UNKNOWN;
	*address = mapping->start + offset - mapping->offset;
	return SYMBOL_FOUND;
}

/* Searches either the program's mappings or all the others. */
static int search(pid_t pid, bool in_program, const char *name, unsigned long *address)
{
	int result = in_program ? SYMBOL_UNREADABLE : SYMBOL_UNKNOWN;
	char program[PATH_MAX], line[PATH_MAX + 128];
	FILE *maps = proc_open(pid, "maps");
	struct maps_line mapping;

	if (!maps)
		return result;
	read_program(pid, program);
	while (fgets(line, sizeof(line), maps)) {
		if (!maps_line_parse(&mapping, line) || !is_code_of_file(&mapping) ||
		    in_program != !strcmp(mapping.path, program))
			continue;
		result = search_mapping(&mapping, name, address);
		if (!symbol_may_be_elsewhere(result))
			break;
	}
	fclose(maps);
	return result;
}

int locate(pid_t pid, const char *name, unsigned long *address)
{
	int result = search(pid, true, name, address), in_libraries;

	if (symbol_is_address(name) || !symbol_may_be_elsewhere(result))
		return result;
	in_libraries = search(pid, false, name, address);
	return symbol_may_be_elsewhere(in_libraries) ? result : in_libraries;
}

int locate_explain(pid_t pid, const char *name, int result)
{
	char program[PATH_MAX];

	read_program(pid, program);
	return fail(-ENOENT, "cannot trigger at '%s' in %s: %s", name,
		    *program ? program : "the command", symbol_explain(result));
}

static bool is_script(const char *path)
{
	FILE *file = fopen(path, "re");
	bool found = file && fgetc(file) == '#' && fgetc(file) == '!';

	if (file)
		fclose(file);
	return found;
}

int locate_refuse_script(pid_t pid)
{
	off_t address = (off_t)proc_auxiliary_value(pid, AT_EXECFN);
	FILE *memory = proc_open(pid, "mem");
	char path[PATH_MAX] = "";
	ssize_t length;

	if (!memory)
		return 0;
	length = pread(fileno(memory), path, sizeof(path) - 1, address);
	fclose(memory);
	if (length <= 0 || !is_script(path))
		return 0;
	return fail(-ENOEXEC,
		    "cannot trigger in %s: it is a script; run the program itself, or choose it "
		    "with --follow-exec=PATTERN",
		    path);
}
