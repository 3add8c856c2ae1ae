// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <stdio.h>

#include "base/installation.h"
#include "base/message.h"
#include "record/mem/exact_flags.h"

/*
 * -Wp, gets the flag past the driver, which would link the sanitizer itself.  Link-time
 * optimisation would lose it.  Headers must not think that the sanitizer is there.
 */
#define COMMON_FLAGS "-Wp,-fsanitize=thread -fno-lto -U__SANITIZE_THREAD__ "

/* Clang would leave out a read that a write follows.  The specs have gcc ignore these. */
#define CLANG_FLAGS                                                                            \
	"-mllvm -tsan-instrument-read-before-write -mllvm -tsan-instrument-func-entry-exit=0 " \
	"-Wno-unused-command-line-argument "

#define SHELL_CHARACTERS " \t\n\"'\\$`;&|<>()"

static int print_with_path(const char *flags, const char *name)
{
	g_autofree char *path = installation_find(name);
	g_autofree char *quoted = path ? g_shell_quote(path) : NULL;

	if (!path)
		return fail(-ENOENT,
			    "this pfmon has no hooks for exact counts: %s is only built for "
			    "x86-64 and arm64",
			    name);
	if (printf("%s%s\n", flags, strpbrk(path, SHELL_CHARACTERS) ? quoted : path) < 0 ||
	    fflush(stdout))
		return fail_errno("cannot print the flags");
	return 0;
}

int exact_print_cflags(void)
{
	return print_with_path(COMMON_FLAGS CLANG_FLAGS "-specs=", "exact.specs");
}

/* An object, unlike a library, may stand anywhere on the command line. */
int exact_print_libs(void)
{
	return print_with_path("", "exact.o");
}
