// SPDX-License-Identifier: MIT
/* Any text can be a JIT's perf map, /proc/kallsyms or /proc/PID/maps. */
#include <assert.h>
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "debuginfo/jit_map.h"
#include "debuginfo/kallsyms.h"
#include "follow/maps.h"
#include "fuzz/fuzzer.h"

/* A symbol holds the address that finds it. */
static void check(const struct symbol *symbol, uint64_t address)
{
	assert(!symbol || (address >= symbol->address && address - symbol->address < symbol->size));
	assert(!symbol || !strchr(symbol->name, '\n'));
}

static void append(int fd, const uint8_t *data, size_t size, struct jit_map *map)
{
	if (write(fd, data, size) != (ssize_t)size)
		err(1, "cannot write a perf map");
	jit_map_update(map);
}

/* It is read while it is half written, too. */
static struct jit_map *read_as_jit_map(const uint8_t *data, size_t size)
{
	g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
	struct jit_map *map = jit_map_new(getpid());

	append(fd, data, size / 2, map);
	append(fd, data + size / 2, size - size / 2, map);
	close(fd);
	remove(path);
	return map;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_auto(GStrv) lines = input_lines(data, size, 1);
	struct jit_map *map = read_as_jit_map(data, size);
	g_autofree char *problem = NULL;
	struct symtab *kernel;

	feed_stdin(data, size);
	kernel = kallsyms_read("/proc/self/fd/0", &problem);
	for (char **line = lines; *line; line++) {
		uint64_t address = strtoull(*line, NULL, 16) + strlen(*line) % 3 - 1;
		const struct symtab_entry *entry = symtab_find(kernel, address);
		struct maps_line mapping;

		check(jit_map_find(map, address), address);
		check(entry ? &entry->symbol : NULL, address);
		if (maps_line_parse(&mapping, *line))
			assert(g_str_has_suffix(*line, mapping.path));
	}
	symtab_free(kernel);
	jit_map_free(map);
	return 0;
}
