// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/message.h"
#include "base/status.h"
#include "launch/diagnose.h"

#define DEFAULT_PATH "/bin:/usr/bin" /* execvp()'s */

static bool is_file(const char *path)
{
	struct stat st;

	return !stat(path, &st) && !S_ISDIR(st.st_mode);
}

static bool is_in_path(const char *name)
{
	const char *dir = getenv("PATH") ?: DEFAULT_PATH;
	char path[PATH_MAX];

	for (;;) {
		int length = (int)strcspn(dir, ":");

		snprintf(path, sizeof(path), "%.*s%s%s", length, dir, length ? "/" : "", name);
		if (is_file(path))
			return true;
		if (!dir[length])
			return false;
		dir += length + 1;
	}
}

static int not_in_path(const char *name)
{
	if (is_file(name))
		return fail(STATUS_NOT_FOUND, "'%s': command not found in PATH; try './%s'", name,
			    name);
	return fail(STATUS_NOT_FOUND, "'%s': command not found; check its name, or give its path",
		    name);
}

static int cannot_run(const char *name, int error)
{
	const char *cause = strerror(error);

	if (error == ENOENT)
		cause = "its interpreter is missing; check its #! line or its dynamic loader";
	else if (error == EACCES)
		cause = "permission denied; it must be a file that you may execute";
	return fail(STATUS_CANNOT_RUN, "cannot run '%s': %s", name, cause);
}

/*
 * The errno alone misleads: ENOENT may be about an interpreter, and EACCES
 * about a directory in PATH that has nothing to do with the command.
 */
int diagnose_exec(const char *name, int error)
{
	if (!strchr(name, '/'))
		return is_in_path(name) ? cannot_run(name, error) : not_in_path(name);
	if ((error == ENOENT || error == ENOTDIR) && !is_file(name))
		return fail(STATUS_NOT_FOUND, "'%s': command not found; there is no such file",
			    name);
	return cannot_run(name, error);
}
