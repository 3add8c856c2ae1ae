// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static bool join(char *path, const char *dir, const char *name)
{
	return snprintf(path, PATH_MAX, "%s/%s", dir, name) < PATH_MAX;
}

bool pmui_file_exists(const char *dir, const char *name)
{
	char path[PATH_MAX];

	return join(path, dir, name) && !access(path, F_OK);
}

int pmui_file_read(const char *dir, const char *name, char *text, size_t size)
{
	char path[PATH_MAX];
	ssize_t len;
	int fd, err;

	if (!join(path, dir, name))
		return -ENAMETOOLONG;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	len = read(fd, text, size - 1);
	err = len < 0 ? -errno : 0;
	close(fd);

	while (len > 0 && isspace((unsigned char)text[len - 1]))
		len--;
	text[len > 0 ? len : 0] = '\0';
	return err;
}

int pmui_file_read_int(const char *dir, const char *name, int *value)
{
	char text[32] = "", *end;
	int err;

	err = pmui_file_read(dir, name, text, sizeof(text));
	if (err)
		return err;
	*value = (int)strtol(text, &end, 10);
	return end == text || *end ? -EINVAL : 0;
}

static const char *field_value(const char *line, const char *key)
{
	if (strncmp(line, key, strlen(key)) != 0)
		return NULL;
	line += strlen(key);
	line += strspn(line, " \t");
	return *line == ':' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

/* Callers take a failure for the field's absence, so this avoids stdio, which needs memory. */
int pmui_file_read_field(const char *path, const char *key, char *value, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	const char *found = NULL;
	char text[PMUI_FILE_SIZE];
	size_t len = 0;

	if (fd < 0)
		return -errno;
	for (;;) {
		char *end = memchr(text, '\n', len);
		ssize_t more = end ? 0 : read(fd, text + len, sizeof(text) - 1 - len);

		if (more > 0) {
			len += more;
			continue;
		}
		if (more < 0 || !len)
			break;
		*(end ?: text + len) = '\0';
		found = field_value(text, key);
		if (found)
			break;
		len = end ? len - (end + 1 - text) : 0;
		if (len)
			memmove(text, end + 1, len);
	}
	close(fd);
	if (!found)
		return -ENODATA;
	snprintf(value, size, "%s", found);
	return 0;
}
