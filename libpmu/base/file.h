/* SPDX-License-Identifier: MIT */
/* Small text files, as in sysfs and procfs.  These calls leave the error message alone. */
#ifndef PMUI_BASE_FILE_H
#define PMUI_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* The most that a sysfs file holds. */
#define PMUI_FILE_SIZE 4096

bool pmui_file_exists(const char *dir, const char *name);

/* The contents, less trailing white space. */
int pmui_file_read(const char *dir, const char *name, char *text, size_t size);
int pmui_file_read_int(const char *dir, const char *name, int *value);

/* The value in the first line of the form "@key: value". */
int pmui_file_read_field(const char *path, const char *key, char *value, size_t size);

#endif
