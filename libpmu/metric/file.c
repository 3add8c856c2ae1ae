// SPDX-License-Identifier: MIT
/* Gets a group's text from a file. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "metric/group.h"

#define UTF8_MARK "\xef\xbb\xbf"

size_t pmui_group_stem_length(const char *file)
{
	const char *dot = strrchr(file, '.');

	if (dot && dot != file && !strcasecmp(dot, PMUI_GROUP_EXTENSION))
		return dot - file;
	return strlen(file);
}

static int fail_to_read(const char *path, int err)
{
	if (err == -EISDIR)
		return pmui_fail(-EINVAL,
				 "%s: this is a directory; name a file in it, or add it to "
				 "PMU_METRICS_PATH and name a group",
				 path);
	return pmui_fail(err, "cannot read the metrics in %s: %s", path, strerror(-err));
}

static unsigned int last_line_of(const char *text)
{
	unsigned int number = 1;

	for (; *text; text++)
		number += *text == '\n';
	return number;
}

static int check_text(const char *path, const char *text, size_t size)
{
	if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
		return pmui_fail(-EINVAL, "%s:1: the file is UTF-16; save it as UTF-8", path);
	if (strlen(text) < size)
		return pmui_fail(-EINVAL,
				 "%s:%u: a NUL byte, so the file is binary or UTF-16; "
				 "save it as UTF-8 text",
				 path, last_line_of(text));
	if (size > PMUI_MAX_GROUP_SIZE)
		return pmui_fail(-EINVAL, "%s: a file of metrics has at most %d bytes", path,
				 PMUI_MAX_GROUP_SIZE);
	return 0;
}

/* Asks for a byte too many instead of the size, which a pipe does not have. */
static int read_text(const char *path, char *text)
{
	FILE *file = fopen(path, "re");
	size_t size;
	int err;

	if (!file)
		return fail_to_read(path, -errno);
	size = fread(text, 1, PMUI_MAX_GROUP_SIZE + 1, file);
	text[size] = '\0';
	err = ferror(file) ? fail_to_read(path, -errno) : check_text(path, text, size);
	fclose(file);
	return err;
}

int pmui_group_add_file(struct pmui_metrics *metrics, const char *path)
{
	char name[NAME_MAX + 1], *text = calloc(1, PMUI_MAX_GROUP_SIZE + 2);
	struct pmui_group group = { name, path, text };
	const char *file = basename(path);
	int err;

	if (!text)
		return pmui_fail_memory();
	snprintf(name, sizeof(name), "%.*s", (int)pmui_group_stem_length(file), file);
	err = read_text(path, text);
	if (!strncmp(text, UTF8_MARK, strlen(UTF8_MARK)))
		group.text += strlen(UTF8_MARK);
	if (!err)
		err = pmui_group_add(metrics, &group, NULL);
	free(text);
	return err;
}
