// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/jit_map.h"

struct jit_map {
	char *inner_path; /* as the process sees it, while it lives */
	char *outer_path;
	uid_t owner;
	ino_t inode;
	off_t size;
	off_t position;	    /* after the last whole line */
	GTree *current;	    /* symbols that do not overlap */
	GPtrArray *symbols; /* all that there have been */
};

/* Those that overlap are equal. */
static int compare_ranges(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address + a->size <= b->address)
		return -1;
	return b->address + b->size <= a->address;
}

/* The last number of the line NSpid. */
static pid_t pid_in_own_namespace(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/status", pid), *status = NULL;
	char *line;

	if (!g_file_get_contents(path, &status, NULL, NULL))
		return pid;
	line = strstr(status, "\nNSpid:\t");
	if (!line)
		return pid;
	*strchrnul(line + 1, '\n') = '\0';
	return strtol(strrchr(line, '\t'), NULL, 10);
}

static uid_t owner_of(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d", pid);
	struct stat status;

	return stat(path, &status) ? geteuid() : status.st_uid;
}

struct jit_map *jit_map_new(pid_t pid)
{
	struct jit_map *map = g_new0(struct jit_map, 1);

	map->inner_path = g_strdup_printf("/proc/%d/root/tmp/perf-%d.map", pid,
					  pid_in_own_namespace(pid));
	map->outer_path = g_strdup_printf("/tmp/perf-%d.map", pid);
	map->owner = owner_of(pid);
	map->current = g_tree_new(compare_ranges);
	map->symbols = g_ptr_array_new_with_free_func(g_free);
	return map;
}

void jit_map_free(struct jit_map *map)
{
	if (!map)
		return;
	g_tree_unref(map->current);
	g_ptr_array_unref(map->symbols);
	g_free(map->inner_path);
	g_free(map->outer_path);
	g_free(map);
}

static void add_line(struct jit_map *map, char *line)
{
	uint64_t address = strtoull(line, &line, 16);
	uint64_t size = strtoull(line, &line, 16);
	struct symbol *symbol;

	if (address + size <= address || !g_ascii_isspace(*line) || !*g_strstrip(line))
		return;
	symbol = g_malloc(sizeof(*symbol) + strlen(line) + 1);
	*symbol = (struct symbol){ address, size, memcpy(symbol + 1, line, strlen(line) + 1) };
	g_ptr_array_add(map->symbols, symbol);
	while (g_tree_remove(map->current, symbol))
		;
	g_tree_insert(map->current, symbol, symbol);
}

/* A last line without its end may be half written, so it is read again when the file grows. */
static void add_lines(struct jit_map *map, FILE *file)
{
	g_autofree char *line = NULL;
	size_t room = 0;
	ssize_t length;

	fseeko(file, map->position, SEEK_SET);
	while ((length = getline(&line, &room, file)) > 0) {
		if (line[length - 1] == '\n')
			map->position += length;
		add_line(map, line);
	}
}

/* Anyone can put a file in /tmp. */
static bool is_trusted(const struct jit_map *map, const struct stat *status)
{
	return S_ISREG(status->st_mode) &&
	       (status->st_uid == map->owner || status->st_uid == geteuid() || !status->st_uid);
}

static int read_file(struct jit_map *map, const char *path, const struct stat *status)
{
	struct stat opened;
	int fd = open_regular(path, &opened);
	FILE *file;

	if (fd < 0)
		return fd;
	file = opened.st_ino == status->st_ino ? fdopen(fd, "r") : NULL;
	if (!file) {
		close(fd);
		return -ESTALE;
	}
	if (status->st_ino != map->inode || status->st_size < map->size) {
		g_tree_remove_all(map->current);
		map->position = 0;
	}
	map->inode = status->st_ino;
	map->size = status->st_size;
	add_lines(map, file);
	fclose(file);
	return 0;
}

static int update_from(struct jit_map *map, const char *path)
{
	struct stat status;

	if (lstat(path, &status))
		return -errno;
	if (!is_trusted(map, &status))
		return -EPERM;
	if (status.st_ino == map->inode && status.st_size == map->size)
		return 0;
	return read_file(map, path, &status);
}

int jit_map_update(struct jit_map *map)
{
	int err = update_from(map, map->inner_path);

	if (err)
		err = update_from(map, map->outer_path);
	return map->inode ? 0 : err;
}

const struct symbol *jit_map_find(const struct jit_map *map, uint64_t address)
{
	return g_tree_lookup(map->current, &(struct symbol){ .address = address, .size = 1 });
}
