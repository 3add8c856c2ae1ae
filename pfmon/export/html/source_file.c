// SPDX-License-Identifier: MIT
#include <errno.h>
#include <unistd.h>

#include "debuginfo/elf/elf_file.h"
#include "export/html/source_file.h"

#define MAX_SIZE (1 << 20)
#define BOM	 "\xef\xbb\xbf"

/* For /a/b/c.c, it tries DIR/a/b/c.c, DIR/b/c.c and DIR/c.c.  Returns a descriptor or -errno. */
static int open_moved(const char *path, const GPtrArray *dirs, struct stat *status)
{
	for (const char *tail = path; dirs && tail; tail = strchr(tail + 1, '/')) {
		for (guint i = 0; i < dirs->len; i++) {
			g_autofree char *moved = g_build_filename(dirs->pdata[i], tail, NULL);
			int fd = open_regular(moved, status);

			if (fd >= 0)
				return fd;
		}
	}
	return -ENOENT;
}

static bool is_newer(const struct stat *status, uint64_t built_ns)
{
	return built_ns && mtime_ns(status) > built_ns;
}

/* What is in its place and unchanged is the very file, and one in @dirs may be a namesake. */
static int open_source(const char *path, const GPtrArray *dirs, uint64_t built_ns,
		       struct stat *status)
{
	int fd = open_regular(path, status);

	if (fd >= 0 && !is_newer(status, built_ns))
		return fd;
	if (fd >= 0)
		close(fd);
	fd = open_moved(path, dirs, status);
	return fd >= 0 ? fd : open_regular(path, status);
}

/* Compilers end a line at a lone CR too. */
static char *plain_text(const char *bytes, size_t size)
{
	const char *end = bytes + size;
	char *text = g_malloc(size + 1), *to = text;

	if (size >= strlen(BOM) && !memcmp(bytes, BOM, strlen(BOM)))
		bytes += strlen(BOM);
	for (; bytes < end; bytes++) {
		if (*bytes != '\r')
			*to++ = *bytes;
		else if (bytes + 1 == end || bytes[1] != '\n')
			*to++ = '\n';
	}
	*to = '\0';
	return text;
}

static char *read_text(int fd, size_t size, const char **problem)
{
	g_autofree char *bytes = size <= MAX_SIZE ? g_malloc(size + 1) : NULL;

	if (!bytes)
		*problem = "This file is larger than 1 MiB, and is left out.";
	else if (read(fd, bytes, size) != (ssize_t)size)
		*problem = "This file could not be read to its end.";
	else if (memchr(bytes, '\0', size))
		*problem = "This file is not text.";
	else
		return plain_text(bytes, size);
	return NULL;
}

char *source_file_read(const char *path, const GPtrArray *dirs, uint64_t built_ns,
		       const char **problem)
{
	struct stat status;
	int fd = open_source(path, dirs, built_ns, &status);
	char *text;

	*problem = NULL;
	if (fd < 0) {
		*problem =
			fd == -EACCES ?
				"Permission to read this file was denied." :
				"This file was not found. If it has moved, give --source-dir=DIR.";
		return NULL;
	}
	if (is_newer(&status, built_ns))
		*problem = "This file is newer than the program, so its lines may have moved.";
	text = read_text(fd, status.st_size, problem);
	close(fd);
	return text;
}
