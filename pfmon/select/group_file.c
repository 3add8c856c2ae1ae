// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "base/message.h"
#include "select/group_file.h"

#define MAX_FILE_SIZE (1 << 20)

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-."

struct reading {
	GPtrArray *groups;
	struct group *group; /* it joins @groups at its end, and so cannot name itself */
	char *heading;	     /* the origin of its first line */
};

/* Cuts off the comment and returns it.  The # of "{lambda()#1}" starts none. */
static char *cut_comment(char *line)
{
	for (char *at = strchr(line, '#'); at; at = strchr(at + 1, '#')) {
		if (at == line || at[-1] != ')') {
			*at = '\0';
			return g_strstrip(at + 1);
		}
	}
	return NULL;
}

static int end_group(struct reading *reading)
{
	struct group *group = reading->group;

	if (!group)
		return 0;
	if (!group->patterns->len)
		return fail(-EINVAL,
			    "%sthe group '%s' is empty; put its patterns on the lines below",
			    reading->heading, group->name);
	group_complete(group, reading->groups);
	g_ptr_array_add(reading->groups, g_steal_pointer(&reading->group));
	return 0;
}

static int begin_group(struct reading *reading, const char *name, const char *comment,
		       const char *origin)
{
	int err = end_group(reading);

	if (err)
		return err;
	if (!*name || name[strspn(name, NAME_CHARACTERS)])
		return fail(-EINVAL,
			    "%s'%s' cannot name a group; use letters, digits, '_', '-' and '.'",
			    origin, name);
	if (groups_find(reading->groups, name))
		return fail(-EINVAL, "%sthere is a group '%s' already; choose another name", origin,
			    name);
	reading->group = group_new(name, comment && *comment ? comment : NULL);
	g_free(reading->heading);
	reading->heading = g_strdup(origin);
	return 0;
}

static int parse_line(struct reading *reading, char *line, const char *origin)
{
	const char *comment = cut_comment(line);
	char *close = strchr(g_strstrip(line), ']');

	if (!*line)
		return 0;
	/* "[gs]et_*" is a pattern. */
	if (*line == '[' && !close)
		return fail(-EINVAL, "%sthe ] is missing from '%s'", origin, line);
	if (*line == '[' && !close[1]) {
		*close = '\0';
		return begin_group(reading, g_strstrip(line + 1), comment, origin);
	}
	if (!reading->group)
		return fail(
			-EINVAL,
			"%s'%s' is in no group; put a line such as [solver] above it, or # before it",
			origin, line);
	return group_add_patterns(reading->group, reading->groups, line, origin);
}

static char **split_lines(const char *text, size_t size)
{
	g_autoptr(GString) copy = g_string_new_len(text, size);

	g_string_replace(copy, BYTE_ORDER_MARK, "", 0);
	g_string_replace(copy, NO_BREAK_SPACE, " ", 0);
	g_string_replace(copy, "\r\n", "\n", 0);
	return g_strsplit_set(copy->str, "\r\n", -1);
}

static int parse_file(GPtrArray *groups, const char *path, const char *text, size_t size)
{
	struct reading reading = { .groups = groups };
	g_auto(GStrv) lines = NULL;
	int err = 0;

	if (memchr(text, '\0', size))
		return fail(-EINVAL, "%s is UTF-16, or not text at all; save it as UTF-8", path);
	lines = split_lines(text, size);
	for (size_t i = 0; !err && lines[i]; i++) {
		g_autofree char *origin = g_strdup_printf("%s:%zu: ", path, i + 1);

		err = parse_line(&reading, lines[i], origin);
	}
	err = err ?: end_group(&reading);
	g_clear_pointer(&reading.group, group_free);
	g_free(reading.heading);
	return err;
}

static int read_file(const char *path, char *text, size_t *size)
{
	FILE *file = fopen(path, "re");
	int err;

	if (!file)
		return -errno;
	*size = fread(text, 1, MAX_FILE_SIZE + 1, file);
	err = ferror(file) ? -errno : 0;
	fclose(file);
	return *size > MAX_FILE_SIZE ? -EFBIG : err;
}

int group_file_load(GPtrArray *groups, const char *path)
{
	g_autofree char *usual = g_build_filename(g_get_user_config_dir(), "pfmon", "groups", NULL);
	g_autoptr(GString) text = g_string_sized_new(MAX_FILE_SIZE + 1);
	size_t size = 0;
	int err;

	/* The home may well be another user's, after su. */
	if (!path && !g_file_test(usual, G_FILE_TEST_EXISTS))
		return 0;
	path = path ?: usual;
	err = read_file(path, text->str, &size);
	if (err)
		return fail(err, "cannot read groups from %s: %s", path, strerror(-err));
	return parse_file(groups, path, text->str, size);
}
