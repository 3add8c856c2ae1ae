/* SPDX-License-Identifier: MIT */
#ifndef PMUI_BASE_DIRECTORY_H
#define PMUI_BASE_DIRECTORY_H

/*
 * Visits the names in @dir that are not hidden, with "a2" before "a10", until a result is not 0.
 * An absent directory is empty.  @doing is for the message of any other failure.
 */
int pmui_directory_walk(const char *dir, const char *doing,
			int (*visit)(const char *dir, const char *name, void *data), void *data);

#endif
