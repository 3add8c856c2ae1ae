/* SPDX-License-Identifier: MIT */
#ifndef TESTS_UNIT_NEED_H
#define TESTS_UNIT_NEED_H

#include <glib.h>

#include "support/skip.h"

/* Skips the running test unless the program that begins @command is installed. */
static inline void need(const char *command)
{
	g_autofree char *program = g_strndup(command, strcspn(command, " "));
	g_autofree char *path = g_find_program_in_path(program);

	if (!path)
		skip_because("there is no %s", program);
}

#endif /* TESTS_UNIT_NEED_H */
