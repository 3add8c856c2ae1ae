// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/installation.h"
#include "base/message.h"
#include "record/mem/exact_flags.h"

/*
 * -Wp, gets the flag past the driver, which would link the sanitizer itself.  Link-time
 * optimisation would lose it.  Headers must not think that the sanitizer is there.
 */
#define COMMON_FLAGS "-Wp,-fsanitize=thread -fno-lto -U__SANITIZE_THREAD__"

/* These are for gcc, and the last two keep clang quiet about them. */
#define GCC_FLAGS                                              \
	"--param=tsan-instrument-func-entry-exit=0 -Wno-tsan " \
	"-Wno-unknown-warning-option -Wno-unused-command-line-argument"

/* Clang leaves out a read that a write follows, unless it is told this, which gcc refuses. */
#define CLANG_FLAGS                                                  \
	"-Xclang -mllvm -Xclang -tsan-instrument-read-before-write " \
	"-Xclang -mllvm -Xclang -tsan-instrument-func-entry-exit=0"

static bool is_for_clang(void)
{
	return strstr(getenv("CC") ?: getenv("CXX") ?: "", "clang");
}

static int print_line(const char *line)
{
	return puts(line) < 0 || fflush(stdout) ? fail_errno("cannot print the flags") : 0;
}

int exact_print_cflags(void)
{
	return print_line(is_for_clang() ? COMMON_FLAGS " " CLANG_FLAGS :
					   COMMON_FLAGS " " GCC_FLAGS);
}

/* An object, unlike a library, may stand anywhere on the command line. */
int exact_print_libs(void)
{
	g_autofree char *path = installation_find("exact.o");
	g_autofree char *quoted = path ? g_shell_quote(path) : NULL;

	if (!path)
		return fail(-ENOENT, "this pfmon has no hooks for exact counts: exact.o is only "
				     "built for x86-64 and arm64");
	return print_line(strpbrk(path, " \t\n\"'\\$`;&|<>()") ? quoted : path);
}
