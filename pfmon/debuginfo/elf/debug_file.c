// SPDX-License-Identifier: MIT
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "debuginfo/elf/debug_file.h"

#define SYSTEM_DIRECTORY "/usr/lib/debug"

struct search {
	const struct debug_query *query;
	const char *root;
	const char *link; /* the name in .gnu_debuglink, or NULL */
	GElf_Word checksum;
	struct elf_file *debug;
};

/* CRC-32, which only a binary with no build id needs.  libelf does not export its own. */
static uint32_t checksum_of(int fd)
{
	uint32_t table[256], checksum = UINT32_MAX;
	unsigned char block[65536];
	ssize_t size;

	for (uint32_t byte = 0; byte < G_N_ELEMENTS(table); byte++) {
		table[byte] = byte;
		for (int bit = 0; bit < 8; bit++)
			table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
	}
	while ((size = read(fd, block, sizeof(block))) > 0)
		for (ssize_t i = 0; i < size; i++)
			checksum = checksum >> 8 ^ table[(uint8_t)checksum ^ block[i]];
	return ~checksum;
}

static bool is_same_build(const struct search *search)
{
	if (*search->query->build_id)
		return strcmp(search->query->build_id, search->debug->id.build_id) == 0;
	return checksum_of(search->debug->fd) == search->checksum;
}

/* A link may have the binary's own name, and so lead back to it. */
static bool is_the_binary(const struct search *search)
{
	const struct file_id *binary = &search->query->binary->id, *debug = &search->debug->id;

	return binary->size == debug->size && binary->mtime_ns == debug->mtime_ns;
}

static bool try_file(const struct search *search, const char *top, const char *middle,
		     const char *name)
{
	g_autofree char *path = g_strdup_printf("%s%s/%s/%s", search->root, top, middle, name);

	if (elf_file_open(search->debug, path))
		return false;
	if (!is_the_binary(search) && is_same_build(search))
		return true;
	elf_file_close(search->debug);
	return false;
}

static bool try_build_id(const struct search *search, const char *directory)
{
	const char *id = search->query->build_id;
	g_autofree char *name = NULL;

	if (strlen(id) <= 2 || id[strspn(id, "0123456789abcdef")])
		return false;
	name = g_strdup_printf("%.2s/%s.debug", id, id + 2);
	return try_file(search, directory, ".build-id", name);
}

static bool try_everywhere(const struct search *search)
{
	const char *own = secure_getenv("PFMON_DEBUG_PATH");
	g_autofree char *list = g_strjoin(":", SYSTEM_DIRECTORY, own, NULL);
	g_auto(GStrv) directories = g_strsplit(list, ":", 0);
	g_autofree char *home = g_path_get_dirname(search->query->path);

	for (char **directory = directories; *directory; directory++)
		if (try_build_id(search, *directory) ||
		    (search->link && try_file(search, *directory, home, search->link)))
			return true;
	return search->link && (try_file(search, home, ".", search->link) ||
				try_file(search, home, ".debug", search->link));
}

bool debug_file_open(struct elf_file *debug, const struct debug_query *query)
{
	struct search search = { .query = query, .root = "", .debug = debug };

	if (query->binary->elf)
		search.link = dwelf_elf_gnu_debuglink(query->binary->elf, &search.checksum);
	if (try_everywhere(&search))
		return true;
	search.root = query->root;
	return search.root && try_everywhere(&search);
}

static int open_recorded(struct elf_file *file, const char *path, const struct file_id *id)
{
	int err = elf_file_open(file, path);

	if (err || file_id_matches(id, &file->id))
		return err;
	elf_file_close(file);
	return -ESTALE;
}

int debug_file_open_dwarf(struct elf_file *file, const char *path, const struct file_id *id)
{
	struct elf_file binary = {};
	struct debug_query query = { .path = path, .build_id = id->build_id, .binary = &binary };
	int err = open_recorded(&binary, path, id);

	if (elf_file_debug_section(&binary, "line")) {
		*file = binary;
		return 0;
	}
	debug_file_open(file, &query);
	elf_file_close(&binary);
	if (elf_file_debug_section(file, "line"))
		return 0;
	return err ? err : -ENODATA;
}

/* From where it really is: the paths in .build-id are links. */
static char *path_beside(const struct elf_file *file, const char *name)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", file->fd);
	g_autofree char *path = g_file_read_link(link, NULL);
	g_autofree char *directory = g_path_get_dirname(path ?: "");

	return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(directory, name, NULL);
}

int debug_file_open_shared(struct elf_file *shared, const struct elf_file *user, const char *name,
			   const struct file_id *id)
{
	g_autofree char *path = path_beside(user, name);
	const struct elf_file none = {};
	const struct debug_query query = { .path = path,
					   .build_id = id->build_id,
					   .binary = &none };
	int err = open_recorded(shared, path, id);

	if (!err || debug_file_open(shared, &query))
		return 0;
	return err == -ENOEXEC ? -ESTALE : err;
}
